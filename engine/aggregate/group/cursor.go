package group

import (
	"fuseline/engine/aggregate/arena"
	"fuseline/engine/memory"
	"fuseline/engine/spill"
)

const (
	// morselGroups is the most groups in a morsel that is in memory.
	morselGroups = 32 << 10

	// maxDepth is how often a partition may be cut again. The bits of the hash above those are the tables'.
	maxDepth = 3

	// leastCutBytes is the size from which even a few groups are worth parting.
	leastCutBytes = 1 << 20
)

// Morsel is some of the groups of a set that has finished: records, or a partition that is yet to be merged, from
// backlogs or from a pile. Reading changes none of these.
type Morsel struct {
	set     *Set
	records Records

	backlogs  []*backlog
	partition int

	pile *pile
}

func (s *Set) cutIntoMorsels(all ...Records) (morsels []Morsel) {
	for _, records := range all {
		for from := 0; from < records.count; from += morselGroups {
			morsels = append(morsels, Morsel{set: s, records: records.Slice(from, min(from+morselGroups, records.count))})
		}
	}
	return morsels
}

// Cursor reads a morsel. Only one may be open on it at a time.
type Cursor struct {
	Morsel
	rest Records

	pending []*pile // the last comes next
	files   []*spill.File
	account *memory.Account
	merger  *merger
	loader  loader
}

// Open returns a cursor, which the caller closes.
func (m Morsel) Open() *Cursor {
	s := m.set
	c := &Cursor{Morsel: m, rest: m.records}
	if m.pile != nil {
		c.pending, c.account = []*pile{m.pile}, s.rt.Budget().Open(s.owner)
		c.merger = s.newMerger(c.account)
		c.loader = loader{Records: s.newTable(nil).Records, account: c.account, buffers: arena.Writer{Arena: s.arena}}
	}
	return c
}

// Next returns the next groups, at most limit, which are good until the next call. There are none at the end.
func (c *Cursor) Next(limit int) (Records, error) {
	if c.backlogs != nil && c.merger == nil {
		c.merger = c.set.takeMerger()
		if err := c.merger.mergePartition(&c.merger.scratch, c.partition, c.backlogs...); err != nil {
			return Records{}, err
		}
		c.rest = c.merger.scratch.contents()
	}

	for c.rest.count == 0 && len(c.pending) > 0 {
		next := c.pending[len(c.pending)-1]
		c.pending = c.pending[:len(c.pending)-1]
		if err := c.merge(next); err != nil {
			return Records{}, err
		}
	}

	n := min(limit, c.rest.count)
	next := c.rest.Slice(0, n)
	c.rest = c.rest.Slice(n, c.rest.count)
	return next, nil
}

// merge makes the groups of a pile the rest, or if they do not fit, adds smaller piles to those that are pending.
func (c *Cursor) merge(p *pile) error {
	m := c.merger
	m.free()

	for i := range p.blocks {
		held := m.scratch.bytes() + m.buffers.Size()
		isLarge := m.scratch.count > c.set.limits.CachedTable || m.scratch.count > 1 && held > leastCutBytes
		if isLarge && p.depth < maxDepth && !c.account.Fits(int64(held)) {
			m.free()
			return c.cut(p)
		}

		if err := c.load(p, i); err != nil {
			return err
		}
		if err := m.merge(&m.scratch, c.loader.Records); err != nil {
			return err
		}
		c.loader.buffers.Free()
	}

	m.scratch.freeSlots()
	c.rest = m.scratch.contents()
	return nil
}

func (c *Cursor) load(p *pile, block int) error {
	if err := c.set.rt.Err(); err != nil {
		return err
	}
	return c.loader.load(p.file, &p.blocks[block])
}

// cut deals the records of a pile out by the next bits of their hashes.
func (c *Cursor) cut(p *pile) error {
	file := c.set.rt.Folder().NewFile(c.set.owner)
	c.files = append(c.files, file)
	piles, waiting := newPiles(file, p.depth+1), backlog{slab: memory.Slabs{Account: c.account}, depth: p.depth + 1}

	for i := range p.blocks {
		if err := c.load(p, i); err != nil {
			return err
		}
		c.merger.hashes = sized(c.merger.hashes, c.loader.count)
		if err := waiting.add(&c.loader.Records, c.merger.hashes); err != nil {
			return err
		}

		held := int64(waiting.slab.Bytes() + c.loader.buffers.Size())
		if i+1 < len(p.blocks) && (held < leastCutBytes || c.account.Fits(held)) {
			continue
		}
		blocks, err := c.merger.saveBacklog(file, &waiting)
		if err != nil {
			return err
		}
		c.loader.buffers.Free()
		addBlocks(piles, blocks)
	}

	for i := range piles {
		if len(piles[i].blocks) > 0 {
			c.pending = append(c.pending, &piles[i])
		}
	}
	return nil
}

// Close frees what the cursor has merged.
func (c *Cursor) Close() {
	if c.backlogs != nil && c.merger != nil {
		c.merger.empty()
		c.set.returnMerger(c.merger)
	}
	if c.account == nil {
		return
	}
	c.merger.buffers.Free()
	c.loader.buffers.Free()
	c.account.Close()
	for _, file := range c.files {
		file.Close()
	}
}
