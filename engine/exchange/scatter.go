// Package exchange is the engine's two ends of a shuffle or a broadcast. The host moves the bytes between them.
//
// A Scatter sorts a stage's rows into partitions and gives them as blocks. Table reads such blocks as rows again.
package exchange

import (
	"sort"

	"fuseline/engine/block"
	"fuseline/engine/errs"
	"fuseline/engine/kernel"
	"fuseline/engine/memory"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/store"
	"fuseline/engine/vector"
)

// A scatter holds rows back until its blocks can be full ones, but no longer than its rows stay near the cache.
const (
	fewestHeldRows  = store.MorselRows - vector.TileRows + 1 // which stay in one chunk, the quickest to gather from
	mostHeldRows    = 512 << 10
	mostHeldBytes   = 32 << 20
	fewestHeldBytes = 2 << 20 // however short memory is
)

// Scatter is the operator.Step of a plan.Exchange, for one worker. Its input is the node's and then a column for each of
// the node's expressions. It holds a bounded number of rows, so it never needs to spill: Rest gives the last of them.
//
// The rows of a partition keep their order.
type Scatter struct {
	node    *plan.Exchange
	account *memory.Account
	bounds  []*vector.Vector // for each key

	held    *store.Table
	targets []int32 // the partition of each held row
	live    []int32
	err     error

	// While the held rows are being given, order lists them by partition, and those of partition p end at ends[p].
	giving          bool
	order, ends     []int32
	partition, next int32

	encoder   block.Encoder
	rows, out vector.Tile
}

// NewScatter returns a scatter that holds no rows.
func NewScatter(budget *memory.Budget, node *plan.Exchange) *Scatter {
	s := &Scatter{node: node, account: budget.Open("exchange")}
	s.held = store.NewTable(s.account, plan.Types(node.Input.Output()))
	s.rows.Columns, s.out.Columns = newVectors(node.Input.Output()), newVectors(node.Columns)

	for i, key := range node.Keys {
		values := make([]any, len(node.Bounds))
		for row, bound := range node.Bounds {
			values[row] = bound[i].(*plan.Literal).Value
		}
		s.bounds = append(s.bounds, vector.Of(key.Expr.Type(), values...))
	}
	return s
}

func newVectors(columns []*plan.Column) []*vector.Vector {
	vectors := make([]*vector.Vector, len(columns))
	for i, column := range columns {
		vectors[i] = vector.New(column.T)
	}
	return vectors
}

// Close frees the rows that the scatter holds.
func (s *Scatter) Close() { s.account.Close() }

// Push implements operator.Step.
func (s *Scatter) Push(in *vector.Tile) {
	if s.err = s.aim(in.Columns[len(s.rows.Columns):], in.Live); s.err == nil {
		s.err = s.held.Append(in)
	}

	enough := min(max(s.node.Partitions*vector.TileRows, fewestHeldRows), mostHeldRows)
	isCrowded := s.held.Bytes() >= fewestHeldBytes && s.held.Crowds(0, 1)
	if s.err == nil && (s.held.Len() >= enough || s.held.Bytes() >= mostHeldBytes || isCrowded) {
		s.arrange()
	}
}

// aim notes the partition of each live row.
func (s *Scatter) aim(columns []*vector.Vector, live vector.Bits) error {
	if s.node.Partitions == 1 && s.node.Target == nil {
		s.targets = append(s.targets, make([]int32, live.Count())...)
		return nil
	}
	if s.node.Target == nil {
		for row := range live.Rows() {
			s.targets = append(s.targets, s.rangeOf(columns, row))
		}
		return nil
	}

	column := columns[0].Decoded()
	targets, stride := vector.Values[int32](column), column.Stride()
	if column.Form == vector.Flat && column.Nulls == nil {
		start, n := len(s.targets), live.Count()
		if s.targets = append(s.targets, targets[:n]...); n < column.Len {
			s.live = live.Select(s.live)
			kernel.Gather(s.targets[start:], targets, s.live)
		}
		if kernel.Within(s.targets[start:], 0, int32(s.node.Partitions-1)) {
			return nil
		}
		s.targets = s.targets[:start]
	}

	for row := range live.Rows() {
		target := targets[row&stride]
		if column.IsNull(row) || uint(target) >= uint(s.node.Partitions) {
			return errs.InvalidPlan.New("An exchange has %d partitions, but a row's target is %v.",
				s.node.Partitions, column.Get(row))
		}
		s.targets = append(s.targets, target)
	}
	return nil
}

// rangeOf returns how many bounds come before a row.
func (s *Scatter) rangeOf(keys []*vector.Vector, row int) int32 {
	return int32(sort.Search(len(s.node.Bounds), func(bound int) bool {
		for i, key := range s.node.Keys {
			order := vector.Compare(keys[i], row, s.bounds[i], bound)
			hasNull := keys[i].IsNull(row) || s.bounds[i].IsNull(bound)
			if order != 0 {
				return order < 0 == (hasNull && key.NullsFirst || !hasNull && !key.Descending)
			}
		}
		return true
	}))
}

// arrange sorts the held rows by partition, and starts to give them.
func (s *Scatter) arrange() {
	// Neighbours often share a partition, and would then wait for each other's counter. So the rows are cut into
	// stretches, each with counters of its own, and the stretches take turns.
	const stretches = 4
	targets, length := s.targets, len(s.targets)/stretches
	counters := make([][stretches]int32, s.node.Partitions)

	for i := range length {
		counters[targets[i]][0]++
		counters[targets[length+i]][1]++
		counters[targets[2*length+i]][2]++
		counters[targets[3*length+i]][3]++
	}
	for _, target := range targets[stretches*length:] {
		counters[target][3]++
	}

	start := int32(0)
	s.ends = s.ends[:0]
	for partition := range counters {
		for stretch, count := range counters[partition] {
			counters[partition][stretch], start = start, start+count
		}
		s.ends = append(s.ends, start)
	}

	order := append(s.order[:0], targets...)
	place := func(row, stretch int) {
		counter := &counters[targets[row]][stretch]
		order[*counter] = int32(row)
		*counter++
	}
	for i := range length {
		place(i, 0)
		place(length+i, 1)
		place(2*length+i, 2)
		place(3*length+i, 3)
	}
	for row := stretches * length; row < len(targets); row++ {
		place(row, 3)
	}

	s.order = order
	s.giving, s.partition, s.next = true, 0, 0
}

// Next implements operator.Step. Each tile is one block.
func (s *Scatter) Next() (*vector.Tile, error) {
	if s.err != nil || !s.giving {
		return nil, s.err
	}
	if int(s.next) == len(s.order) {
		s.held.Recycle()
		s.targets, s.giving = s.targets[:0], false
		return nil, nil
	}

	for s.next == s.ends[s.partition] {
		s.partition++
	}
	rows := s.order[s.next:min(s.next+vector.TileRows, s.ends[s.partition])]
	s.next += int32(len(rows))

	s.rows.Fill(len(rows))
	for i, column := range s.rows.Columns {
		s.held.Gather(column, i, rows)
	}

	s.out.Fill(1)
	for _, column := range s.out.Columns {
		column.Reset(1)
	}
	partition, count, bytes := s.out.Columns[0], s.out.Columns[1], s.out.Columns[2]
	encoded, err := s.encoder.Append(bytes.Scratch(0), &s.rows)
	if err != nil {
		return nil, err
	}

	vector.Values[int32](partition)[0], vector.Values[int32](count)[0] = s.partition, int32(len(rows))
	vector.Values[string](bytes)[0] = bytes.Keep(encoded)
	return &s.out, nil
}

// Rest returns the blocks of the rows that are still held, after the last Push.
func (s *Scatter) Rest() source.Scan {
	return store.Morsels(1, func(_, _ int) source.Reader {
		s.arrange()
		return rest{s}
	})
}

type rest struct{ *Scatter }

func (r rest) Next(int) (int, error) {
	tile, err := r.Scatter.Next()
	if tile == nil {
		return 0, err
	}
	return tile.Len, nil
}

func (r rest) Column(i int, _ vector.Bits) (*vector.Vector, error) { return r.out.Columns[i], nil }
func (rest) Close()                                                {}
