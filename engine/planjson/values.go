package planjson

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"fuseline/engine/decimal"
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

// decodeValue returns the boxed value of a literal.
func decodeValue(source any, t *types.Type) (any, error) {
	if source == nil {
		return nil, nil
	}

	switch t.ID {
	case types.BooleanID:
		return decodeBool(source)
	case types.TinyIntID:
		n, err := decodeInteger(source, 8)
		return int8(n), err
	case types.SmallIntID:
		n, err := decodeInteger(source, 16)
		return int16(n), err
	case types.IntID, types.DateID, types.YearMonthID:
		n, err := decodeInteger(source, 32)
		return int32(n), err
	case types.BigIntID, types.TimestampID, types.TimestampNTZID, types.DayTimeID:
		return decodeInteger(source, 64)
	case types.FloatID:
		x, err := decodeFloat(source, 32)
		return float32(x), err
	case types.DoubleID:
		return decodeFloat(source, 64)
	case types.DecimalID:
		return decodeDecimal(source, t)
	case types.StringID:
		return decodeText(source)
	case types.BinaryID:
		return decodeHex(source)
	case types.ArrayID:
		return decodeElements(source, -1, func(int) *types.Type { return t.Elem })
	case types.StructID:
		return decodeElements(source, len(t.Fields), func(i int) *types.Type { return t.Fields[i].Type })
	case types.MapID:
		return decodeMap(source, t)
	default:
		return nil, unexpected(source, "null")
	}
}

func decodeBool(source any) (bool, error) {
	if value, ok := source.(bool); ok {
		return value, nil
	}
	return false, unexpected(source, "true or false")
}

// decodeCount reads an index or a size.
func decodeCount(source any) (int, error) {
	number, _ := source.(json.Number)
	n, err := strconv.ParseUint(string(number), 10, 31)
	if err != nil {
		return 0, unexpected(source, "a whole number from 0 to 2147483647")
	}
	return int(n), nil
}

// decodeInteger takes a number too where the encoder writes a string: the digits are read exactly either way.
func decodeInteger(source any, bits int) (int64, error) {
	number, _ := source.(json.Number)
	if text, ok := source.(string); ok && bits == 64 {
		number = json.Number(text)
	}

	n, err := strconv.ParseInt(string(number), 10, bits)
	if err != nil {
		return 0, unexpected(source, fmt.Sprintf("an integer of %d bits", bits))
	}
	return n, nil
}

var nonFinite = map[string]float64{"NaN": math.NaN(), "Infinity": math.Inf(1), "-Infinity": math.Inf(-1)}

func decodeFloat(source any, bits int) (float64, error) {
	word, _ := source.(string)
	if x, ok := nonFinite[word]; ok {
		return x, nil
	}

	number, _ := source.(json.Number)
	x, err := strconv.ParseFloat(string(number), bits)
	if err != nil {
		return 0, unexpected(source, `a number in range, "NaN", "Infinity" or "-Infinity"`)
	}
	return x, nil
}

var decimalPattern = regexp.MustCompile(`^-?(\d+)(?:\.(\d+))?$`)

// decodeDecimal never rounds.
func decodeDecimal(source any, t *types.Type) (decimal.Int128, error) {
	text, _ := source.(string)
	digits := decimalPattern.FindStringSubmatch(text)
	if digits == nil || len(strings.TrimLeft(digits[1], "0")) > t.Precision-t.Scale || len(digits[2]) > t.Scale {
		return decimal.Int128{}, unexpected(source, "a string of digits that fit "+t.String())
	}
	return decimal.Parse(text, t.Scale)
}

// decodeText reads a string, or {"hex": ...} for one that is not UTF-8.
func decodeText(source any) (string, error) {
	if text, ok := source.(string); ok {
		return text, nil
	}
	if object, _ := source.(map[string]any); len(object) == 1 && object["hex"] != nil {
		return decodeHex(object["hex"])
	}
	return "", unexpected(source, "a string")
}

func decodeHex(source any) (string, error) {
	text, isText := source.(string)
	decoded, err := hex.DecodeString(text)
	if !isText || err != nil {
		return "", unexpected(source, "a string with two hexadecimal digits for each byte")
	}
	return string(decoded), nil
}

// decodeElements reads a list of the given length, or of any if that is negative.
func decodeElements(source any, length int, typeAt func(int) *types.Type) ([]any, error) {
	elements, ok := source.([]any)
	switch {
	case !ok:
		return nil, unexpected(source, "a list")
	case length >= 0 && len(elements) != length:
		return nil, unexpected(source, fmt.Sprintf("a list of %d", length))
	}

	values := make([]any, len(elements))
	for i, element := range elements {
		var err error
		if values[i], err = decodeValue(element, typeAt(i)); err != nil {
			return nil, atIndex(i, err)
		}
	}
	return values, nil
}

func decodeMap(source any, t *types.Type) ([]any, error) {
	pairs, ok := source.([]any)
	if !ok {
		return nil, unexpected(source, "a list of [key, value] pairs")
	}

	children, values := t.Children(), make([]any, 0, 2*len(pairs))
	for i, source := range pairs {
		pair, err := decodeElements(source, len(children), func(i int) *types.Type { return children[i] })
		if err == nil && pair[0] == nil {
			err = errors.New("a key cannot be null")
		}
		if err != nil {
			return nil, atIndex(i, err)
		}
		values = append(values, pair...)
	}
	return values, nil
}

// encodeValue returns a boxed value as what encoding/json writes in its place.
func encodeValue(value any, t *types.Type) any {
	switch value := value.(type) {
	case int64:
		return strconv.FormatInt(value, 10)
	case float32, float64:
		return encodeFloat(reflect.ValueOf(value))
	case decimal.Int128:
		return decimal.Format(value, t.Scale)
	case string:
		if t.ID == types.BinaryID {
			return hex.EncodeToString([]byte(value))
		}
		return encodeText(value)
	case []any:
		return encodeElements(value, t)
	default:
		return value
	}
}

func encodeFloat(x reflect.Value) any {
	for word, value := range nonFinite {
		if value == x.Float() || math.IsNaN(value) && math.IsNaN(x.Float()) {
			return word
		}
	}
	return x.Interface()
}

func encodeText(text string) any {
	if utf8.ValidString(text) {
		return text
	}
	return map[string]string{"hex": hex.EncodeToString([]byte(text))}
}

func encodeElements(values []any, t *types.Type) []any {
	children, elements := t.Children(), make([]any, len(values))
	for i, value := range values {
		elements[i] = encodeValue(value, children[i%len(children)])
	}
	if t.ID != types.MapID {
		return elements
	}

	pairs := make([]any, len(elements)/2)
	for i := range pairs {
		pairs[i] = elements[2*i : 2*i+2]
	}
	return pairs
}
