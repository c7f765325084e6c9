package aggregate

import (
	_ "embed"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/sparkhash"
	"fuseline/engine/strictmath"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var cardinalityFunctions = []Function{{
	Name:    "approx_count_distinct",
	Doc:     "About how many different values there are, by HyperLogLog++. The relative error is 0.05 unless given.",
	Example: function.Example{SQL: "approx_count_distinct(x) FROM VALUES (5), (NULL), (7), (5) t(x)", Result: "2"},
	resolve: resolveCardinality, bind: bindCardinality, buffer: cardinalityBuffer,
}}

const (
	defaultDeviation           = 0.05
	minPrecision, maxPrecision = 4, 18
)

func resolveCardinality(r *function.Resolver, m *plan.Measure) error {
	call := &m.Call
	if err := function.Count(call, 1, 2); err != nil {
		return err
	}
	if call.T = types.BigInt; len(call.Args) == 1 {
		return nil
	}

	switch t := call.Args[1].Type(); {
	case !isLiteral(call.Args[1]) || t.ID != types.DoubleID && t.ID != types.DecimalID:
		return function.WrongType(call, 1, "a literal DOUBLE")
	case t.ID == types.DecimalID:
		call.Args[1] = r.Cast(call.Args[1], types.Double)
		if _, err := r.Constant(call, 1); err != nil {
			return err
		}
	}

	switch precision := precisionOf(m); {
	case precision > maxPrecision:
		return errs.UnsupportedFeature.New("`approx_count_distinct` cannot keep its error below 0.0022. " +
			"count(DISTINCT ...) is exact.")
	case precision >= minPrecision:
		return nil
	default:
		return errs.TypeMismatch.Sub("VALUE_OUT_OF_RANGE").New("The relative error of `approx_count_distinct` is "+
			"from 0.0022 to 0.39, not %v.", constant[float64](m, 1))
	}
}

// precisionOf returns how many bits of a hash must choose a register, for a measure's relative error.
func precisionOf(m *plan.Measure) float64 {
	deviation := defaultDeviation
	if len(m.Call.Args) == 2 {
		deviation = constant[float64](m, 1)
	}
	return math.Ceil(2 * strictmath.Log(1.106/deviation) / math.Ln2)
}

// sketcher keeps HyperLogLog's registers, packed into words as Spark packs them. A register holds the latest place of
// the first set bit among the hashes that chose it.
type sketcher struct{ precision int }

const (
	registerBits     = 6
	registerMask     = 1<<registerBits - 1
	registersPerWord = 64 / registerBits
)

func bindCardinality(m *plan.Measure) recipe {
	k := sketcher{int(precisionOf(m))}
	return recipe{accumulator: k, inputs: firstArg, finish: finishWords(k, k.estimate)}
}

// finishWords returns the finisher that makes a bigint of the words of each state.
func finishWords(a accumulator, result func(state []uint64) int64) finisher {
	return func(out *vector.Vector, s states, n int, live vector.Bits, _ *workspace) error {
		out.Reset(n)
		for row := range live.Rows() {
			vector.Values[int64](out)[row] = result(s.from(row).words[:a.words()])
		}
		return nil
	}
}

func cardinalityBuffer(m *plan.Measure) buffer {
	k := sketcher{int(precisionOf(m))}

	b := buffer{read: func(s states, in *rows, row int) error {
		state := s.from(int(in.groups[row])).words
		for i, column := range in.args {
			state[i] = greaterRegisters(state[i], uint64(vector.At[int64](column, row)))
		}
		return nil
	}}
	for i := range k.words() {
		word := finishWords(k, func(state []uint64) int64 { return int64(state[i]) })
		b.parts = append(b.parts, newPart(fmt.Sprintf("MS[%d]", i), types.BigInt, word))
	}
	return b
}

func (k sketcher) words() int { return 1<<k.precision/registersPerWord + 1 }

func (k sketcher) update(s states, in *rows) error {
	in.hashes = slices.Grow(in.hashes[:0], len(in.groups))[:len(in.groups)]
	for row := range in.hashes {
		in.hashes[row] = sparkhash.Seed
	}
	sparkhash.XXHash64(in.hashes, in.args[0], in.live)

	for row := range in.live.Rows() {
		hash := uint64(in.hashes[row])
		register := hash >> (64 - k.precision)
		place := uint64(bits.LeadingZeros64(hash<<k.precision|1<<(k.precision-1)) + 1)

		word := &s.words[int(in.groups[row])*s.stride+int(register/registersPerWord)]
		if shift := register % registersPerWord * registerBits; place > *word>>shift&registerMask {
			*word = *word&^(registerMask<<shift) | place<<shift
		}
	}
	return nil
}

func (k sketcher) merge(dst states, to []int32, src states, from []int32, _ *workspace) error {
	for i, group := range to {
		state := dst.from(int(group)).words
		for j, other := range src.from(int(from[i])).words[:k.words()] {
			if other != 0 {
				state[j] = greaterRegisters(state[j], other)
			}
		}
	}
	return nil
}

func greaterRegisters(a, b uint64) (greater uint64) {
	for i := range registersPerWord {
		mask := uint64(registerMask) << (i * registerBits)
		greater |= max(a&mask, b&mask)
	}
	return greater
}

func (k sketcher) estimate(state []uint64) int64 {
	var sum, empty float64
	for i := range 1 << k.precision {
		place := state[i/registersPerWord] >> (i % registersPerWord * registerBits) & registerMask
		if sum += 1 / float64(uint64(1)<<place); place == 0 {
			empty++
		}
	}

	count, known := float64(int(1)<<k.precision), biasTables()[k.precision-minPrecision]
	raw := k.alpha() * count * count / sum

	if empty > 0 {
		if linear := count * strictmath.Log(count/empty); linear <= known.linearUpTo || raw <= 2.5*count {
			return int64(math.Round(linear))
		}
	}
	if raw < 5*count {
		raw -= known.biasAt(raw)
	}
	return int64(math.Round(raw))
}

// alpha is the factor by which Flajolet and others correct the harmonic mean of the registers.
func (k sketcher) alpha() float64 {
	if small := []float64{0.673, 0.697, 0.709}; k.precision-minPrecision < len(small) {
		return small[k.precision-minPrecision]
	}
	return 0.7213 / (1 + 1.079/float64(int(1)<<k.precision))
}

// biasTable is what has been measured for one precision.
type biasTable struct {
	linearUpTo        float64
	estimates, biases []float64
}

//go:embed biases.txt
var biasText string

var biasTables = sync.OnceValue(func() (tables []biasTable) {
	var lines [][]float64
	for line := range strings.Lines(biasText) {
		if line[0] == '#' {
			continue
		}

		var numbers []float64
		for field := range strings.FieldsSeq(line) {
			number, _ := strconv.ParseFloat(field, 64)
			numbers = append(numbers, number)
		}
		lines = append(lines, numbers)
	}

	for table := range slices.Chunk(lines, 3) {
		tables = append(tables, biasTable{table[0][0], table[1], table[2]})
	}
	return tables
})

// biasAt returns the mean bias of the estimates that are nearest to a raw one.
func (t biasTable) biasAt(raw float64) float64 {
	const neighbours = 6

	// The estimates are not quite in order, so it matters that the search halves them just as Java's does.
	next, last := 0, len(t.estimates)-1
	for next <= last {
		if middle := (next + last) / 2; t.estimates[middle] < raw {
			next = middle + 1
		} else {
			last = middle - 1
		}
	}

	first := max(next-neighbours+1, 0)
	for first+neighbours < len(t.estimates) &&
		math.Abs(raw-t.estimates[first+neighbours]) < math.Abs(raw-t.estimates[first]) {
		first++
	}

	nearest, sum := t.biases[first:min(first+neighbours, len(t.estimates))], 0.0
	for _, bias := range nearest {
		sum += bias
	}
	return sum / float64(len(nearest))
}
