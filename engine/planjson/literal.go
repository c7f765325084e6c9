package planjson

import (
	"bytes"
	"encoding/json"

	"fuseline/engine/types"
)

// DecodeLiteral returns the boxed value of JSON that is written as the value of a literal is.
func DecodeLiteral(text json.RawMessage, t *types.Type) (any, error) {
	stream := json.NewDecoder(bytes.NewReader(text))
	stream.UseNumber()

	var source any
	if err := stream.Decode(&source); err != nil {
		return nil, err
	}
	return decodeValue(source, t)
}
