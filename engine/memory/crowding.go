package memory

// An account that holds no more than one part in smallShare of the limit, and at most mostSmall, is not worth spilling.
const (
	smallShare = 64
	mostSmall  = 2 << 20
)

// IsSmall reports whether so many bytes are too few to be worth spilling.
func (b *Budget) IsSmall(bytes int64) bool { return bytes <= b.Portion(smallShare, 0, mostSmall) }

// Fits reports whether the account may keep what it holds and take extra bytes more. It may have two thirds of what the
// others leave. The last third is for the buffer that doubles before the next question, and for whoever comes next.
func (a *Account) Fits(extra int64) bool {
	held := a.Used()
	wanted := (held + extra) * 3 / 2
	return a.budget.IsSmall(held+extra) || a.budget.allows(held, wanted, wanted)
}

// Crowds reports whether one of some workers that share the account should spill its own bytes, for which it would
// need extra more at the end. One that holds far less than its share leaves it to the others, or it would spill crumbs.
func (a *Account) Crowds(own, extra int64, workers int) bool {
	held := a.Used()
	if own == 0 || 2*own*int64(workers) < held {
		return false
	}
	return !a.Fits(int64(float64(extra) * float64(held) / float64(own)))
}

// Workspace returns how much each of some workers should take at a time when it reads back what was spilled.
func (b *Budget) Workspace(workers int) int64 {
	const parts, most = 8, 32 << 20

	bytes := b.Portion(parts*int64(workers), 0, most)
	if b.loan != nil {
		bytes = min(bytes, max(b.loan.granted.Load(), loanStep)/parts)
	}
	return bytes
}

// Charge counts memory that its owner gets elsewhere, such as the buffers of a file's reader. It serves one goroutine.
type Charge struct {
	Budget *Budget
	Owner  string

	bytes int64
}

// NewCharge returns a charge to the account's budget, in its owner's name. It must be closed by itself.
func (a *Account) NewCharge() Charge { return Charge{Budget: a.budget, Owner: a.owner} }

// Set says how many bytes the owner holds now.
func (c *Charge) Set(bytes int64) error {
	switch {
	case bytes == c.bytes:
	case bytes < c.bytes:
		c.Budget.release(c.bytes - bytes)
	default:
		if err := c.Budget.reserve(bytes-c.bytes, c.Owner); err != nil {
			return err
		}
	}
	c.bytes = bytes
	return nil
}

// Close says that the owner holds nothing any more.
func (c *Charge) Close() {
	c.Budget.release(c.bytes)
	c.bytes = 0
}
