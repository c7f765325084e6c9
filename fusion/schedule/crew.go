package schedule

import (
	"sync"

	"fuseline/detour"
)

// crew is how the workers of a run wait for each other. One lock guards all that they share, since they take it only
// once for each morsel or batch. Helpers sleep on a condition. The caller cannot: it must serve the queue meanwhile.
type crew struct {
	mu      sync.Mutex
	changed sync.Cond
	wake    chan struct{} // the caller's share of changed
	queue   *detour.Queue
	helpers int
}

func (c *crew) init(threads int) {
	c.changed.L, c.wake, c.queue = &c.mu, make(chan struct{}, 1), detour.NewQueue(threads)
}

// announce makes a change under the lock, and wakes all who wait.
func (c *crew) announce(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()

	change()
	c.changed.Broadcast()
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// await waits until ready, which runs under the lock and may act on what it finds, returns true.
func (c *crew) await(isCaller bool, ready func() bool) {
	c.mu.Lock()
	defer c.mu.Unlock()

	for !ready() {
		if !isCaller {
			c.changed.Wait()
			continue
		}
		c.mu.Unlock()
		c.queue.ServeUntil(c.wake)
		c.mu.Lock()
	}
}

// start runs a job, which does not panic, on a new helper.
func (c *crew) start(job func()) {
	c.announce(func() { c.helpers++ })
	go func() {
		defer c.announce(func() { c.helpers-- })
		job()
	}()
}

// dismiss has the caller wait until the helpers have gone.
func (c *crew) dismiss() { c.await(true, func() bool { return c.helpers == 0 }) }
