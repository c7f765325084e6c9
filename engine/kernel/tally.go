package kernel

// TallyColumns is how many columns Tally adds up in one pass.
const TallyColumns = 4

// Tallies is one group's running sums: a set for every fourth lane, so that neighbours in the same group do not wait
// for each other. The sum of a column is that of its four.
type Tallies[T int64 | float64] [4][TallyColumns]T

// Tally adds each lane of some columns to the tallies of the lane's group, wrapping. A group out of range panics.
func Tally[T int64 | float64](tallies []Tallies[T], groups []int32, columns *[TallyColumns][]T) {
	n := len(groups)
	a, b, c, d := columns[0][:n], columns[1][:n], columns[2][:n], columns[3][:n]

	done := covered[T](tallyRoutines, n)
	if !areIndexes(groups[:done], len(tallies)) {
		done = 0
	}
	run[T](tallyRoutines, done, start(tallies), start(groups), start(columns[:]), 0)

	for lane := done; lane < n; lane++ {
		sums := &tallies[groups[lane]][lane&3]
		sums[0] += a[lane]
		sums[1] += b[lane]
		sums[2] += c[lane]
		sums[3] += d[lane]
	}
}
