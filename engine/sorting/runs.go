package sorting

import (
	"slices"
	"sort"
	"sync"

	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/spill"
	"fuseline/engine/store"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// fewestBlocks is how many blocks a stretch has, and how many runs are merged at once, however little memory there is.
const fewestBlocks = 8

// Runs is the rows that a sort has spilled, as sorted runs.
//
// Nothing merges them row by row. The keys of each block's first row, its fence, stay in memory. Sorting the fences
// cuts the order into stretches that each fit in memory, and the rows of a stretch are picked from all the runs and
// sorted by radix, as any others are. So merging is as quick as sorting, and runs on every thread.
//
// Equal keys are in the order of their runs, so a stretch may end among them, and one writer's sort is still stable.
type Runs struct {
	rt     operator.Runtime
	owner  string
	types  []*types.Type
	keys   []Key
	perRow int // the bytes that sorting a row takes, beside its own

	file    *spill.File
	account *memory.Account // of the fences

	mu      sync.Mutex
	shelves []*store.Shelf
	fences  *store.Table // by run, and then by block
	runOf   []int32      // for each fence
	weight  int64        // about what all the rows would take in memory
}

// NewRuns returns no runs yet, of rows of the given types. Errors name the owner.
func NewRuns(rt operator.Runtime, owner string, columns []*types.Type, keys []Key) *Runs {
	r := &Runs{
		rt: rt, owner: owner, types: columns, keys: keys,
		file: rt.Folder().NewFile(owner), account: rt.Budget().Open(owner),
	}

	keyTypes, keyBytes := make([]*types.Type, len(keys)), 0
	for i, key := range keys {
		keyTypes[i] = columns[key.Column]
		if kind := vector.KindOf(keyTypes[i]); kind.IsFixed() {
			keyBytes += kind.Width()
		} else {
			keyBytes += maxTextBytes
		}
	}

	const rowAndEntries = 4 + 2*8
	r.fences, r.perRow = store.NewTable(r.account, keyTypes), rowAndEntries+min(keyBytes, maxFormatBits/8+maxTextBytes)
	return r
}

// Len returns the number of runs, once no worker is adding one.
func (r *Runs) Len() int { return len(r.shelves) }

// Crowds reports whether a worker's table should become a run.
func (r *Runs) Crowds(table *store.Table) bool { return table.Crowds(r.perRow, r.rt.Threads()) }

// Add makes a run of the first limit rows of a table, in order, and clears the table. It is safe for concurrent use.
func (r *Runs) Add(table *store.Table, limit int) error {
	if table.Len() == 0 {
		return nil
	}
	defer table.Clear()
	return r.write(table, limit, true)
}

// AddAll adds what the workers still hold, if any has added a run. Only Finish may call it.
func (r *Runs) AddAll(shares *store.Shares, limit int) error {
	if r.Len() == 0 {
		return nil
	}
	tables := shares.All()
	return r.rt.Parallel(len(tables), func(i int) error { return r.Add(tables[i], limit) })
}

// write sorts a table, and makes its first rows a new run or the next part of the last.
func (r *Runs) write(table *store.Table, limit int, isNew bool) error {
	rows, err := order(r.rt, table.Account(), table, r.keys, 1)
	defer memory.Free(table.Account(), rows)
	if err != nil {
		return err
	}

	var shelf store.Shelf
	shelver := store.Shelver{File: r.file, Err: r.rt.Err}
	if err := shelver.PutRows(&shelf, table, rows[:min(len(rows), limit)]); err != nil {
		return err
	}

	firsts, fences := make([]int32, shelf.Blocks()), vector.Tile{}
	for block := range firsts {
		firsts[block] = rows[shelf.Start(block)]
	}
	fences.Fill(len(firsts))
	for i, key := range r.keys {
		fences.Columns = append(fences.Columns, vector.New(r.types[key.Column]))
		table.Gather(fences.Columns[i], key.Column, firsts)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if isNew {
		r.shelves = append(r.shelves, &store.Shelf{})
	}
	r.shelves[r.Len()-1].Extend(&shelf)
	r.runOf = append(r.runOf, slices.Repeat([]int32{int32(r.Len() - 1)}, len(firsts))...)
	r.weight += r.weightOf(&shelf, table)
	return r.fences.Append(&fences)
}

// weightOf allows for columns that the table keeps in a cheaper form than they will come back in.
func (r *Runs) weightOf(shelf *store.Shelf, table *store.Table) int64 {
	width := 0
	for _, t := range r.types {
		width += vector.KindOf(t).Width()
	}
	rows := int64(shelf.Len())
	return max(int64(table.Bytes()/table.Len())*rows, shelf.Bytes()+int64(width)*rows) + int64(r.perRow)*rows
}

// stretchBlocks returns how many fences a stretch has. It may hold a part of one more block for each run.
func (r *Runs) stretchBlocks() int {
	workspace := r.rt.Budget().Workspace(r.rt.Threads())
	return int(max(workspace*int64(len(r.runOf))/max(r.weight, 1), fewestBlocks))
}

// Stretches cuts the order into stretches. Only Finish may call it.
func (r *Runs) Stretches() ([]Stretch, error) {
	for r.Len() > r.stretchBlocks() {
		if err := r.lengthen(store.MaxRows); err != nil {
			return nil, err
		}
	}
	return r.cut(0, r.Len())
}

// First returns the first rows of the order, at most limit. Only Finish may call it.
func (r *Runs) First(limit int) (*store.Shelf, error) {
	for r.Len() > 1 {
		if err := r.lengthen(limit); err != nil {
			return nil, err
		}
	}
	return r.shelves[0], nil
}

// lengthen merges the runs into fewer, in a file of their own. Each keeps its first limit rows, or with MaxRows all.
func (r *Runs) lengthen(limit int) error {
	longer := NewRuns(r.rt, r.owner, r.types, r.keys)
	defer longer.Close()

	for first, width := 0, r.stretchBlocks(); first < r.Len(); first += width {
		stretches, err := r.cut(first, min(first+width, r.Len()))
		if err != nil {
			return err
		}
		if err := longer.addStretches(stretches, limit); err != nil {
			return err
		}
	}

	r.file, r.account, longer.file, longer.account = longer.file, longer.account, r.file, r.account
	r.shelves, r.fences, r.runOf, r.weight = longer.shelves, longer.fences, longer.runOf, longer.weight
	return nil
}

func (r *Runs) addStretches(stretches []Stretch, limit int) error {
	account := r.rt.Budget().Open(r.owner)
	defer account.Close()

	for i, left := 0, limit; i < len(stretches) && left > 0; i++ {
		table, err := stretches[i].Load(account)
		if err == nil {
			err = r.write(table, left, i == 0)
		}
		if err != nil {
			return err
		}
		if limit < store.MaxRows {
			left -= table.Len()
		}
		table.Free()
	}
	return nil
}

// Close frees the runs.
func (r *Runs) Close() {
	r.account.Close()
	r.file.Close()
}

// Stretch is a part of the order of some runs. It is never empty.
type Stretch struct {
	runs     *Runs
	firstRun int
	from, to *splitter // from is nil at the start of the order
}

// splitter is the place in the order just before the row of one fence.
type splitter struct {
	fence  int
	blocks []int32 // for each run, how many of its blocks start before the place, or at it
}

// cut returns the stretches of the runs from first up to end.
func (r *Runs) cut(first, end int) ([]Stretch, error) {
	keys := slices.Clone(r.keys)
	for i := range keys {
		keys[i].Column = i
	}
	fences, err := order(r.rt, r.account, r.fences, keys, 1)
	defer memory.Free(r.account, fences)
	if err != nil {
		return nil, err
	}

	stretches, blocks := []Stretch{{runs: r, firstRun: first}}, make([]int32, end-first)
	seen, each := 0, r.stretchBlocks()
	for _, fence := range fences {
		run := int(r.runOf[fence])
		if run < first || run >= end {
			continue
		}
		if blocks[run-first]++; seen > 0 && seen%each == 0 {
			place := &splitter{int(fence), slices.Clone(blocks)}
			stretches[len(stretches)-1].to = place
			stretches = append(stretches, Stretch{runs: r, firstRun: first, from: place})
		}
		seen++
	}
	stretches[len(stretches)-1].to = &splitter{fence: noFence, blocks: blocks}
	return stretches, nil
}

// noFence is that of the splitter after the last row.
const noFence = -1

// Load returns the rows of the stretch, in memory from account. A stable sort puts them in order.
func (s Stretch) Load(account *memory.Account) (*store.Table, error) {
	table, fetcher := store.NewTable(account, s.runs.types), store.NewFetcher(s.runs.types)

	for i, end := range s.to.blocks {
		run, first := s.firstRun+i, int32(-1)
		if s.from != nil {
			first = s.from.blocks[i] - 1
		}

		for block := max(first, 0); block < end; block++ {
			tile, err := fetcher.Fetch(s.runs.shelves[run], int(block))
			if err != nil {
				return nil, err
			}
			if block == end-1 && s.to.fence != noFence {
				tile.Live.ClearFrom(s.runs.rowsBefore(s.to, run, tile))
			}
			if block == first {
				for row := range s.runs.rowsBefore(s.from, run, tile) {
					tile.Live.Clear(row)
				}
			}
			if err := table.Append(tile); err != nil {
				return nil, err
			}
		}
		if err := s.runs.rt.Err(); err != nil {
			return nil, err
		}
	}
	return table, nil
}

// rowsBefore returns how many rows come before a splitter, in the last block of a run that does not start after it.
func (r *Runs) rowsBefore(place *splitter, run int, block *vector.Tile) int {
	own := int(r.runOf[place.fence])
	if run == own {
		return 0
	}

	fence := make([]*vector.Vector, len(r.keys))
	for i := range fence {
		fence[i] = vector.New(r.fences.Type(i))
		r.fences.Read(fence[i], i, place.fence, 1)
	}

	return sort.Search(block.Len, func(row int) bool {
		for i, key := range r.keys {
			if order := key.Compare(block.Columns[key.Column], row, fence[i], 0); order != 0 {
				return order > 0
			}
		}
		return run > own
	})
}
