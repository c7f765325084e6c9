package sql

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"fuseline/engine/arrowio"
	"fuseline/engine/function/cast"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
	"fuseline/fusion"
)

// Answer is the result of a query, as text.
type Answer struct {
	Fields []types.Field
	Rows   [][]string
}

// Ask runs a statement to its end. If it fails, the rows before the failure come with the error.
func Ask(connection *fusion.Connection, statement string) (Answer, error) {
	query, err := connection.PrepareSQL(statement, nil)
	if err != nil {
		return Answer{}, err
	}
	run, err := query.Start(fusion.Bindings{})
	if err != nil {
		return Answer{}, err
	}
	return Collect(query, run)
}

// Collect reads a run to its end, and closes it.
func Collect(query *fusion.Query, run *fusion.Run) (Answer, error) {
	defer run.Close()

	answer := Answer{Fields: query.Schema()}
	for {
		batch, err := run.Next()
		if batch == nil {
			return answer, err
		}

		err = answer.add(batch, query.Env())
		batch.Release()
		if err != nil {
			return answer, err
		}
	}
}

func (a *Answer) add(batch arrow.RecordBatch, env plan.Env) error {
	rows := make([][]string, batch.NumRows())
	for i, field := range a.Fields {
		column, err := ReadColumn(batch.Column(i), field.Type)
		if err != nil {
			return err
		}

		format := cast.NewFormatter(column.Type, env)
		for row := range rows {
			rows[row] = append(rows[row], cell(column, row, format))
		}
	}
	a.Rows = append(a.Rows, rows...)
	return nil
}

// ReadColumn returns a column of a result as a vector of its type in the query's schema.
func ReadColumn(array arrow.Array, t *types.Type) (*vector.Vector, error) {
	read, err := arrowio.NewReader(array.DataType()).Read(array, 0, array.Len())
	if err != nil {
		return nil, err
	}

	column := vector.New(t)
	column.Alias(read.Decoded())
	return column, nil
}

func cell(column *vector.Vector, row int, format cast.Formatter) string {
	switch {
	case column.IsNull(row):
		return "NULL"
	case column.Type.ID == types.BinaryID:
		return quote(fmt.Sprintf("%X", column.Get(row)))
	default:
		return quote(string(format(nil, column, row)))
	}
}

var misreadable = regexp.MustCompile(`^$|^NULL$|^[" ]|^--| $|[|\x00-\x1f]`)

func quote(text string) string {
	if text = string([]rune(text)); !misreadable.MatchString(text) {
		return text
	}

	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.ReplaceAll(strings.TrimSuffix(quoted.String(), "\n"), " | ", ` \u007c `)
}

// Heading returns the line of types, with or without the names.
func (a *Answer) Heading(named bool) string {
	cells := make([]string, len(a.Fields))
	for i, field := range a.Fields {
		if cells[i] = field.Type.String(); named {
			cells[i] = quote(field.Name) + ": " + cells[i]
		}
	}
	return strings.Join(cells, separator)
}

// Lines returns a line for each row.
func (a *Answer) Lines() []string {
	lines := make([]string, len(a.Rows))
	for i, row := range a.Rows {
		lines[i] = strings.Join(row, separator)
	}
	return lines
}

const separator = " | "
