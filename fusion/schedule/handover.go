package schedule

import (
	"fuseline/engine/source"
	"fuseline/engine/vector"
	"fuseline/fusion/stage"
)

// handOver is the reader above an unfused union. It drives the branch's own stage, and takes over its live rows.
type handOver struct {
	below     *lane
	compactor vector.Compactor
	tile      *vector.Tile
}

func (w *worker) handOver(t *task) source.Reader {
	s := t.from.stage
	if w.handOvers[s] == nil {
		if w.handOvers == nil {
			w.handOvers = map[*stage.Stage]*lane{}
		}
		w.handOvers[s] = w.newLane(s)
	}

	w.handOvers[s].begin(t)
	return &handOver{below: w.handOvers[s]}
}

func (h *handOver) Next(int) (int, error) {
	tile, err := h.below.next()
	if tile == nil {
		return 0, err
	}
	h.tile = h.compactor.Compact(tile)
	return h.tile.Len, nil
}

func (h *handOver) Column(i int, _ vector.Bits) (*vector.Vector, error) {
	return h.tile.Columns[i], nil
}

func (h *handOver) Close() { h.below.end() }
