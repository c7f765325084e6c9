package kernel

import (
	"math/rand/v2"
	"testing"

	"fuseline/engine/decimal"
)

// BenchmarkKernels times the hot kernels on a tile that is in cache, routine and twin.
func BenchmarkKernels(b *testing.B) {
	const n = 1024
	var (
		longs, results = make([]int64, n), make([]int64, n)
		ints, indexes  = make([]int32, n), make([]int32, n)
		doubles, wide  = make([]float64, n), make([]decimal.Int128, n)
		bools, hashes  = make([]bool, n), make([]uint64, n)
		half, mask     = maskOf(n, func(int) bool { return rand.N(2) == 0 }), make([]uint64, n/block)
		groups, sums   = make([]int32, n), make([]Tallies[int64], 4)
		packed         = make([]byte, 2*n)
	)
	for i := range n {
		longs[i], indexes[i], groups[i] = rand.Int64N(1e6), rand.Int32N(n), rand.Int32N(4)
	}

	for _, kernel := range []struct {
		name string
		run  func()
	}{
		{"compare32", func() { CompareTo(Less, mask, indexes, n/2) }},
		{"compare64", func() { CompareTo(Less, mask, longs, 5e5) }},
		{"toBools", func() { BitsToBools(bools, half) }},
		{"toBits", func() { BoolsToBits(mask, bools) }},
		{"select", func() { Select(ints, half) }},
		{"gather32", func() { Gather(ints, indexes, indexes) }},
		{"gather64", func() { Gather(results, longs, indexes) }},
		{"blend", func() { Blend(results, longs, half) }},
		{"add", func() { Add(results, longs, []int64{100}) }},
		{"multiply", func() { Multiply(results, longs, longs) }},
		{"multiplyLarge", func() { Multiply(results, longs, []int64{1 << 40}) }},
		{"remainder", func() { Remainders(results, longs, 10) }},
		{"toDouble", func() { Convert(doubles, longs) }},
		{"narrow", func() { Narrow(results, wide) }},
		{"sum", func() { Sum(longs, half) }},
		{"sumFloats", func() { SumFloats(doubles, half) }},
		{"tally", func() { Tally(sums, groups, &[TallyColumns][]int64{longs, results, longs, results}) }},
		{"minMax", func() { MinMax(longs, half) }},
		{"hash", func() { Hash(hashes, longs) }},
		{"unpack", func() { Unpack(ints, packed, 12) }},
	} {
		measure := func(b *testing.B) {
			for b.Loop() {
				kernel.run()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/n, "ns/lane")
		}
		b.Run(kernel.name+"/routine", measure)

		restore := Disable()
		b.Run(kernel.name+"/twin", measure)
		restore()
	}
}
