package join

import (
	"fuseline/engine/memory"
	"fuseline/engine/vector"
)

// noNumber stands for the key of a build row that can match nothing.
const noNumber = -1

// groups lists the build rows of each key, in their order. Those of a number are at a run of positions.
type groups struct {
	starts []int32 // the first position of each number, and the end; nil if keys are unique, and a number is a position
	rows   []int32 // the row at each position; nil if a position is a row
}

func (g *groups) areUnique() bool { return g.starts == nil }

func (g *groups) positions(number int32) (start, end int32) {
	if g.starts == nil {
		return number, number + 1
	}
	return g.starts[number], g.starts[number+1]
}

func (g *groups) row(position int32) int32 {
	if g.rows == nil {
		return position
	}
	return g.rows[position]
}

// groupUniqueRows makes the groups of rows that all have different numbers, each less than count.
func (t *Table) groupUniqueRows(numbers []int32, count int) (err error) {
	if isIdentity(numbers) || count == 0 {
		return nil
	}

	rows, err := memory.Make[int32](t.account, count)
	if err != nil {
		return err
	}
	t.groups.rows = rows

	tasks := t.tasks()
	return t.parallel(tasks, func(task int) error {
		end := len(numbers) * (task + 1) / tasks
		for first := len(numbers) * task / tasks; first < end && t.rt.Err() == nil; first += vector.TileRows {
			for i, number := range numbers[first:min(first+vector.TileRows, end)] {
				if number != noNumber {
					rows[number] = int32(first + i)
				}
			}
		}
		return t.rt.Err()
	})
}

func isIdentity(numbers []int32) bool {
	for row, number := range numbers {
		if int(number) != row {
			return false
		}
	}
	return true
}

// groupRows makes the groups of rows by a counting sort of their numbers, each less than count.
func (t *Table) groupRows(numbers []int32, count int) error {
	// The size of a group is counted two places on. Summing makes the place between its start, and filling the group
	// moves that on to the start of the next.
	starts, err := memory.Make[int32](t.account, count+2)
	if err != nil {
		return err
	}

	err = t.shareNumbers(numbers, count, func(owned []int32) {
		for _, row := range owned {
			starts[numbers[row]+2]++
		}
	})
	if err != nil {
		return err
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}

	rows, err := memory.Make[int32](t.account, int(starts[count+1]))
	if err != nil {
		return err
	}
	t.groups = groups{starts, rows}

	return t.shareNumbers(numbers, count, func(owned []int32) {
		for _, row := range owned {
			next := &starts[numbers[row]+1]
			rows[*next] = row
			*next++
		}
	})
}

// shareNumbers gives each task a range of numbers, and has it visit the rows with those, in order and a few at a time.
func (t *Table) shareNumbers(numbers []int32, count int, visit func(owned []int32)) error {
	tasks := max(1, min(t.tasks(), count/t.taskRows))

	return t.parallel(tasks, func(task int) error {
		least := int32(count * task / tasks)
		size := uint32(count*(task+1)/tasks) - uint32(least)
		owned := make([]int32, min(len(numbers), vector.TileRows))

		for first := 0; first < len(numbers) && t.rt.Err() == nil; first += vector.TileRows {
			n := 0
			for i, number := range numbers[first:min(first+vector.TileRows, len(numbers))] {
				owned[n] = int32(first + i)
				n += oneIf(uint32(number-least) < size)
			}
			visit(owned[:n])
		}
		return t.rt.Err()
	})
}
