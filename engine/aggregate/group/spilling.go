package group

import (
	"unsafe"

	"fuseline/engine/aggregate/arena"
	"fuseline/engine/memory"
	"fuseline/engine/spill"
)

// block is some records on disk, each key once, with the chunks of the arena that their states refer to.
type block struct {
	count               int
	words, spans, tails spill.Extent
	chunks              []savedChunk
}

type savedChunk struct {
	number uint32
	extent spill.Extent
}

// pile is the blocks of one partition, oldest first.
type pile struct {
	file   *spill.File
	depth  int // how many times its records have been cut before
	blocks []block
}

func newPiles(file *spill.File, depth int) []pile {
	piles := make([]pile, partitions)
	for p := range piles {
		piles[p] = pile{file: file, depth: depth}
	}
	return piles
}

// isCrowded reports whether the finder should spill. The end of a set takes as much again as it holds, and so does a
// table that doubles.
func (f *Finder) isCrowded() bool {
	s := f.set
	if !s.isSpilled.Load() {
		return !s.account.Fits(s.account.Used())
	}

	own := int64(f.table.bytes() + 4*cap(f.direct.entries) + f.backlog.slab.Bytes() + f.buffers.Size())
	return s.account.Crowds(own, own, s.rt.Threads())
}

// Spill moves the finder's groups to disk, and starts it anew.
func (f *Finder) Spill() error {
	if f.isEmpty() {
		return nil
	}

	s := f.set
	m := s.takeMerger()
	defer s.returnMerger(m)
	if err := s.startSpilling(m); err != nil {
		return err
	}

	if err := f.flush(); err != nil {
		return err
	}
	f.table.free()
	f.direct.free()
	f.restart()

	blocks, err := m.saveBacklog(s.file, &f.backlog)
	f.buffers.Free()
	s.keep(blocks)
	return err
}

// startSpilling moves the groups that have been merged to disk, ahead of all later ones. No more are merged after that.
func (s *Set) startSpilling(m *merger) error {
	if s.isSpilled.Load() {
		return nil
	}
	s.draining.Lock()
	defer s.draining.Unlock()
	if s.piles != nil {
		return nil
	}

	s.piles = newPiles(s.file, 0)
	defer s.isSpilled.Store(true)
	blocks := make([]block, len(s.parts))
	for p := range s.parts {
		err := m.merge(&m.scratch, s.parts[p].contents())
		if err == nil {
			blocks[p], err = m.save(s.file)
		}
		if s.parts[p].free(); err != nil {
			return err
		}
	}
	s.keep(blocks)

	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.finders {
		f.merger.buffers.Free()
	}
	return nil
}

// keep adds a block for each partition to the piles.
func (s *Set) keep(blocks []block) {
	s.mu.Lock()
	defer s.mu.Unlock()
	addBlocks(s.piles, blocks)
}

func addBlocks(piles []pile, blocks []block) {
	for p, b := range blocks {
		if b.count > 0 {
			piles[p].blocks = append(piles[p].blocks, b)
		}
	}
}

// saveBacklog empties a backlog into a block for each partition.
//
// Each is merged first. That drops repeated keys, and since a merge shares nothing with its source, it also gathers all
// that the partition's states hold in the arena into chunks of their own, whichever accumulators they are of.
func (m *merger) saveBacklog(file *spill.File, b *backlog) ([]block, error) {
	defer b.free()
	defer m.scratch.free()

	blocks := make([]block, partitions)
	for p := range blocks {
		err := m.set.rt.Err()
		if err == nil {
			err = m.mergePartition(&m.scratch, p, b)
		}
		if err == nil {
			blocks[p], err = m.save(file)
		}
		if err != nil {
			return nil, err
		}
	}
	return blocks, nil
}

// save moves what is in scratch to a file.
func (m *merger) save(file *spill.File) (b block, err error) {
	records := m.scratch.contents()
	if b.count = records.count; b.count == 0 {
		return b, nil
	}

	write := func(data []byte) (extent spill.Extent) {
		if err == nil {
			extent, err = file.Append(data)
		}
		return extent
	}
	b.words, b.spans, b.tails = write(bytesOf(records.words)), write(bytesOf(records.spans)), write(records.tails)
	for number, chunk := range m.buffers.Chunks() {
		b.chunks = append(b.chunks, savedChunk{number, write(chunk)})
	}

	m.empty()
	return b, err
}

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T))))
}

// loader reads blocks back, one at a time.
type loader struct {
	Records
	account *memory.Account
	buffers arena.Writer // has the chunks of every block since it was last freed
}

func (l *loader) load(file *spill.File, b *block) (err error) {
	l.count = b.count
	if l.words, err = readInto(l.account, l.words, file, b.words); err != nil {
		return err
	}
	if l.spans, err = readInto(l.account, l.spans, file, b.spans); err != nil {
		return err
	}
	if l.tails, err = readInto(l.account, l.tails, file, b.tails); err != nil {
		return err
	}

	for _, saved := range b.chunks {
		chunk, err := l.buffers.Restore(saved.number, saved.extent.Size())
		if err == nil {
			err = file.Read(chunk, saved.extent)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readInto[T any](account *memory.Account, values []T, file *spill.File, extent spill.Extent) ([]T, error) {
	values, err := memory.Grow(account, values[:0], extent.Size()/int(unsafe.Sizeof(*new(T))))
	if err != nil {
		return values, err
	}
	return values, file.Read(bytesOf(values), extent)
}
