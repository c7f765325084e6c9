package writing

import (
	"fuseline/engine/errs"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// newPlainLines returns the format that Spark calls text: each string as it is, and NULL as a blank line.
func newPlainLines(fields []types.Field, compression string, o *options) (format, error) {
	if len(fields) != 1 || fields[0].Type.ID != types.StringID {
		return nil, errs.UnwritableType.New("A text file holds one column of strings, and not %s.", types.Struct(fields...).SQL())
	}

	end := o.lineEnd()
	var appendLines lineWriter = func(out []byte, tile *vector.Tile, rows []int32) ([]byte, error) {
		for _, row := range rows {
			if column := tile.Columns[0]; !column.IsNull(int(row)) {
				out = append(out, vector.At[string](column, int(row))...)
			}
			out = append(out, end...)
		}
		return out, nil
	}
	return newText("txt", compression, nil, func() lineWriter { return appendLines })
}
