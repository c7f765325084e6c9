package writing

import (
	"strconv"

	"fuseline/engine/function/json"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// newJSON returns the format of JSON lines, each of which is what to_json gives for its row.
func newJSON(fields []types.Field, compression string, o *options, env plan.Env) (format, error) {
	o.only("pretty", "false")
	o.only("writeNonAsciiCharacterAsCodePoint", "false")

	end, row := o.lineEnd(), types.Struct(fields...)
	settings := map[string]string{
		"ignorenullfields":   strconv.FormatBool(o.flag("ignoreNullFields", true)),
		"timezone":           o.text(env.Zone, "timeZone"),
		"dateformat":         o.text("yyyy-MM-dd", "dateFormat"),
		"timestampformat":    o.text(instantPattern, "timestampFormat"),
		"timestampntzformat": o.text(wallPattern, "timestampNTZFormat"),
	}
	if _, err := json.NewFormatter(row, settings); err != nil {
		return nil, err
	}

	return newText("json", compression, nil, func() lineWriter {
		appendObject, _ := json.NewFormatter(row, settings)
		object := &vector.Vector{Type: row, Kind: vector.Struct}

		return func(out []byte, tile *vector.Tile, rows []int32) (_ []byte, err error) {
			object.Len, object.Children = tile.Len, tile.Columns
			for _, row := range rows {
				if out, err = appendObject(out, object, int(row)); err != nil {
					return nil, err
				}
				out = append(out, end...)
			}
			return out, nil
		}
	})
}
