package window

import (
	"cmp"
	"slices"
	"sort"

	"fuseline/engine/errs"
	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/sorting"
	"fuseline/engine/store"
	"fuseline/engine/vector"
)

// piece is a stretch of the order, sorted. Its starts count from its own first row, which is among them all.
type piece struct {
	shelf                       store.Shelf
	partitionStarts, peerStarts vector.Bits
}

// sortOnDisk merges the runs onto the shelf. Only the two bits that say what each row starts stay in memory.
func (w *window) sortOnDisk() error {
	defer w.runs.Close()
	stretches, err := w.runs.Stretches()
	if err != nil {
		return err
	}

	pieces := make([]piece, len(stretches))
	if err := w.rt.Parallel(len(pieces), func(i int) error { return w.sortPiece(&pieces[i], stretches[i]) }); err != nil {
		return err
	}
	for i := range pieces {
		w.shelf.Extend(&pieces[i].shelf)
	}
	if w.shelf.Len() > store.MaxRows {
		return errs.LimitExceeded.New("A window can hold at most %d rows.", store.MaxRows)
	}

	if err := w.joinStarts(pieces); err != nil {
		return err
	}
	w.cutSections(w.shelf.Len(), w.sectionRows)
	return nil
}

func (w *window) sortPiece(p *piece, stretch sorting.Stretch) error {
	account := w.rt.Budget().Open("window")
	defer account.Close()

	table, err := stretch.Load(account)
	if err != nil {
		return err
	}
	rows, steps, err := sorting.Groups(operator.OneThread(w.rt), account, table, w.partitionKeys, w.orderKeys)
	if err != nil {
		return err
	}

	if p.partitionStarts, err = w.findStarts(steps, sorting.NewGroup); err != nil {
		return err
	}
	if p.peerStarts, err = w.findStarts(steps, sorting.NewKey); err != nil {
		return err
	}
	shelver := store.Shelver{File: w.file, Err: w.rt.Err}
	return shelver.PutRows(&p.shelf, table, rows)
}

// joinStarts makes the window's starts of those of the pieces.
func (w *window) joinStarts(pieces []piece) (err error) {
	words := vector.Words(w.shelf.Len() + 1)
	if w.partitionStarts, err = memory.Make[uint64](w.account, words); err != nil {
		return err
	}
	if w.peerStarts, err = memory.Make[uint64](w.account, words); err != nil {
		return err
	}

	pager, first := w.newPager(), 0
	for i := range pieces {
		p := &pieces[i]
		for row := range p.partitionStarts.Rows() {
			w.partitionStarts.Set(first + row)
		}
		for row := range p.peerStarts.Rows() {
			w.peerStarts.Set(first + row)
		}
		memory.Free(w.account, p.partitionStarts)
		memory.Free(w.account, p.peerStarts)

		if i > 0 && pager.continues(first, w.partitionKeys) {
			if w.partitionStarts.Clear(first); pager.continues(first, w.orderKeys) {
				w.peerStarts.Clear(first)
			}
		}
		if first += p.shelf.Len(); pager.err != nil {
			return pager.err
		}
	}
	return nil
}

// pagesPerMeasure is how many blocks a job may be at: those of its rows, their frames' ends, and its pivot.
const pagesPerMeasure = 4

// pager is the storage of rows that are on the shelf. It keeps the blocks that were used last. After an error it gives
// NULLs, so a job need not ask for one at every turn.
type pager struct {
	window *window
	pages  []*page // the latest first
	within []int32
	err    error
}

type page struct {
	*store.Fetcher
	rows run
}

func (w *window) newPager() *pager { return &pager{window: w} }

// find returns the page of a row.
func (p *pager) find(row int32) *page {
	i := slices.IndexFunc(p.pages, func(page *page) bool { return page.rows.start <= row && row < page.rows.end })
	if i < 0 {
		i = p.load(row)
	}

	found := p.pages[i]
	copy(p.pages[1:i+1], p.pages)
	p.pages[0] = found
	return found
}

// load puts the block of a row in the last page, and returns its index.
func (p *pager) load(row int32) int {
	w := p.window
	if len(p.pages) < 2+pagesPerMeasure*len(w.measures) {
		p.pages = append(p.pages, &page{Fetcher: store.NewFetcher(w.shares.Types)})
	}

	block := sort.Search(w.shelf.Blocks(), func(i int) bool { return w.shelf.Start(i+1) > int(row) })
	last := p.pages[len(p.pages)-1]
	last.rows = run{int32(w.shelf.Start(block)), int32(w.shelf.Start(block + 1))}
	if p.err = cmp.Or(p.err, w.rt.Err()); p.err == nil {
		p.err = last.Open(&w.shelf, block)
	}
	return len(p.pages) - 1
}

// column returns nil after an error.
func (p *pager) column(page *page, column int) (values *vector.Vector) {
	if p.err == nil {
		values, p.err = page.Column(column)
	}
	return values
}

// Gather implements storage. The values are copies, since their page may be gone before they are used.
func (p *pager) Gather(out *vector.Vector, column int, rows []int32) {
	for out.Reset(0); out.Len < len(rows); {
		var values *vector.Vector
		if rest := rows[out.Len:]; rest[0] >= 0 {
			page := p.find(rest[0])
			values, p.within = p.column(page, column), p.within[:0]
			for _, row := range rest {
				if row < page.rows.start || row >= page.rows.end {
					break
				}
				p.within = append(p.within, row-page.rows.start)
			}
		}

		if values == nil {
			out.AppendNull()
		} else {
			out.AppendRows(values, p.within)
		}
	}
}

// IsNull implements storage.
func (p *pager) IsNull(column, row int) bool {
	page := p.find(int32(row))
	values := p.column(page, column)
	return values == nil || values.IsNull(row-int(page.rows.start))
}

// continues reports whether a row has the same keys as the one before it.
func (p *pager) continues(row int, keys []sorting.Key) bool {
	return !slices.ContainsFunc(keys, func(key sorting.Key) bool {
		pair := vector.New(p.window.shares.Types[key.Column])
		p.Gather(pair, key.Column, []int32{int32(row - 1), int32(row)})
		return vector.Compare(pair, 0, pair, 1) != 0
	})
}
