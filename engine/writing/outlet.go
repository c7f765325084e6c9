package writing

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/source"
)

// outlet is one run of a Target.
type outlet struct {
	*Target
	rt      operator.Runtime
	account *memory.Account
	limits  limits
	to      *destination

	mu       sync.Mutex
	phase    phase
	folders  map[string]*block // what each has gathered for its next block
	unsent   []*block          // in the order in which they are to be written
	unopened []*block          // those of them that no worker is encoding yet
	sending  bool
	idle     []*blockEncoder

	// The bytes of the pieces that wait for their turn, of those that folders have gathered, and of those in unsent.
	early, gathered, backlog int
}

type phase uint8

const (
	unchecked phase = iota
	checking        // whether the save mode lets the write go ahead
	accepting
	ending
)

// block is pieces of one folder, and then what they were encoded as.
type block struct {
	folder     string
	pieces     [][]byte
	rows, size int
	endsFile   bool

	isEncoded bool
	data      []byte // of the account
	note      any
}

type blockEncoder struct {
	encoder
	scratch []byte
}

// limits are the sizes at which rows move on, in bytes unless they say otherwise.
type limits struct {
	parcel, sorted           int // for each worker
	blockRows, block         int
	early, gathered, backlog int
}

func (t *Target) limitsFor(rt operator.Runtime) limits {
	const usual, least = 512 << 20, 64 << 10

	// The operators below may be holding two thirds of the limit.
	share := int(rt.Budget().Portion(3, least, usual))

	l := limits{early: share / 8, gathered: share / 2, backlog: share / 4, sorted: share / 16 / rt.Threads()}
	l.parcel = min(l.sorted, 1<<20)
	l.blockRows, l.block = t.format.blockSize()
	l.block = min(l.block, share/8)
	return l
}

// Open returns the operator.Outlet of one run.
func (t *Target) Open(rt operator.Runtime) operator.Sink {
	return &outlet{
		Target: t, rt: rt, account: rt.Budget().Open("writer of files"), limits: t.limitsFor(rt),
		to: newDestination(t, rt.Err), folders: map[string]*block{},
	}
}

func (o *outlet) HasRoom(isNext bool) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.phase == accepting && o.backlog < o.limits.backlog && (isNext || o.early < o.limits.early)
}

func (o *outlet) Accept(parcel operator.Parcel) {
	o.mu.Lock()
	defer o.mu.Unlock()

	for _, p := range parcel.([]piece) {
		b := o.folders[p.folder]
		if b == nil {
			b = &block{folder: p.folder}
			o.folders[p.folder] = b
		}

		b.pieces, b.rows, b.size, b.endsFile = append(b.pieces, p.data), b.rows+p.rows, b.size+p.size(), p.endsFile
		o.early, o.gathered = o.early-p.size(), o.gathered+p.size()
		if b.endsFile || b.rows >= o.limits.blockRows || b.size >= o.limits.block {
			o.queue(b)
		}
	}

	if o.gathered > o.limits.gathered {
		o.queueLargest(o.limits.gathered / 2)
	}
}

func (o *outlet) End() {
	o.mu.Lock()
	defer o.mu.Unlock()

	for _, b := range o.folders {
		b.endsFile = true
	}
	o.queueLargest(0)
	o.phase = ending
}

// queueLargest ends the blocks of the folders that have gathered most, until no more than so many bytes are left.
func (o *outlet) queueLargest(left int) {
	largestFirst := func(a, b *block) int { return cmp.Or(b.size-a.size, cmp.Compare(a.folder, b.folder)) }
	for _, b := range slices.SortedFunc(maps.Values(o.folders), largestFirst) {
		if o.gathered > left {
			o.queue(b)
		}
	}
}

func (o *outlet) queue(b *block) {
	delete(o.folders, b.folder)
	o.unsent, o.unopened = append(o.unsent, b), append(o.unopened, b)
	o.gathered, o.backlog = o.gathered-b.size, o.backlog+b.size
}

func (o *outlet) Job() func(source.Host) error {
	o.mu.Lock()
	defer o.mu.Unlock()

	switch {
	case o.phase == unchecked:
		o.phase = checking
		return o.check
	case !o.sending && len(o.unsent) > 0 && o.unsent[0].isEncoded:
		b := o.unsent[0]
		o.sending = true
		return func(host source.Host) error { return o.send(host, b) }
	case len(o.unopened) > 0:
		b, e := o.unopened[0], o.idleEncoder()
		o.unopened = o.unopened[1:]
		return func(source.Host) error { return o.encode(e, b) }
	default:
		return nil
	}
}

func (o *outlet) idleEncoder() *blockEncoder {
	if len(o.idle) == 0 {
		return &blockEncoder{}
	}
	e := o.idle[len(o.idle)-1]
	o.idle = o.idle[:len(o.idle)-1]
	return e
}

func (o *outlet) check(host source.Host) error {
	if err := o.to.through(host, o.to.begin); err != nil {
		return err
	}

	o.mu.Lock()
	defer o.mu.Unlock()
	if o.phase = accepting; o.to.isIgnored {
		o.phase = ending
	}
	return nil
}

func (o *outlet) encode(e *blockEncoder, b *block) (err error) {
	if e.encoder == nil {
		e.encoder = o.format.newEncoder(o.rt.Err)
	}
	if e.scratch, b.note, err = e.Encode(e.scratch, b.pieces, b.rows); err != nil {
		return err
	}

	for _, data := range b.pieces {
		memory.Free(o.account, data)
	}
	if b.data, err = keep(o.account, e.scratch); err != nil {
		return err
	}

	o.mu.Lock()
	defer o.mu.Unlock()
	b.pieces, b.isEncoded, o.idle = nil, true, append(o.idle, e)
	return nil
}

func (o *outlet) send(host source.Host, b *block) error {
	if err := o.to.through(host, func() error { return o.to.add(b) }); err != nil {
		return err
	}
	memory.Free(o.account, b.data)
	b.data = nil

	o.mu.Lock()
	defer o.mu.Unlock()
	o.unsent, o.sending, o.backlog = o.unsent[1:], false, o.backlog-b.size
	return nil
}

func (o *outlet) IsDone() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.phase == ending && len(o.unsent) == 0
}

// Finish puts the files in place, unless the run is canceled first.
func (o *outlet) Finish() error {
	if o.to.isIgnored {
		return nil
	}

	return o.to.through(source.Direct{}, func() error {
		if err := cmp.Or(o.to.endFiles(), o.rt.Err()); err != nil {
			return err
		}
		return o.to.commit()
	})
}

func (o *outlet) Close() {
	o.to.cleanUp()
	o.account.Close()
}
