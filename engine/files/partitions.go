package files

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/types"
)

const nullPartition = "__HIVE_DEFAULT_PARTITION__"

// Partitioning is the columns that the name=value folders above a table's files give it.
type Partitioning struct {
	Fields []types.Field
	Values [][]any // boxed, by file and then by field
}

// PartitionOptions says how to read partition folders.
type PartitionOptions struct {
	Base      string         // the folder below which they count, as Resolve gives it; by default each file's Root
	Zone      *datetime.Zone // of timestamps; nil for UTC
	AsStrings bool           // infer no types
}

// Partition reads the partition folders of files, and infers their types as Spark does.
func Partition(found []File, options PartitionOptions) (Partitioning, error) {
	var names []string
	var columns [][]string
	for i, file := range found {
		these, texts, err := partitionFolders(file, options.Base)
		switch {
		case err != nil:
			return Partitioning{}, err
		case i == 0:
			names, columns = these, make([][]string, len(these))
		case !slices.EqualFunc(names, these, strings.EqualFold):
			return Partitioning{}, errs.ConflictingPartitions.New(
				"The file %s is partitioned by (%s), but %s by (%s). Read them apart, or set recursiveFileLookup.",
				found[0].Path, strings.Join(names, ", "), file.Path, strings.Join(these, ", "))
		}
		for c, text := range texts {
			columns[c] = append(columns[c], text)
		}
	}

	p := Partitioning{Values: make([][]any, len(found))}
	for c, texts := range columns {
		t := types.String
		if !options.AsStrings {
			t = inferColumn(texts)
		}
		p.Fields = append(p.Fields, types.Field{Name: names[c], Type: t})
		for i, text := range texts {
			p.Values[i] = append(p.Values[i], parsePartition(text, t, options.Zone))
		}
	}
	return p, nil
}

func partitionFolders(file File, base string) (names, texts []string, err error) {
	if base == "" {
		base = file.Root
	}
	below, ok := strings.CutPrefix(file.Path, strings.TrimSuffix(base, "/")+"/")
	if !ok && file.Path != base {
		return nil, nil, errs.InvalidOption.New("The file %s does not lie under the basePath %s.", file.Path, base)
	}

	steps := strings.Split(below, "/")
	for _, folder := range steps[:len(steps)-1] {
		if name, text, found := strings.Cut(folder, "="); ok && found && name != "" {
			names, texts = append(names, unescape(name)), append(texts, unescape(text))
		}
	}
	return names, texts, nil
}

var escapes = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)

// unescape reads each %XX, and leaves any other percent sign as it is.
func unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	return escapes.ReplaceAllStringFunc(text, func(escape string) string {
		plain, _ := url.PathUnescape(escape) // fails only on what the pattern does not match
		return plain
	})
}

var (
	wholeNumber   = regexp.MustCompile(`^[+-]?\d+$`)
	realNumber    = regexp.MustCompile(`^[+-]?((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|NaN|Infinity)$`)
	dateText      = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
	timestampText = regexp.MustCompile(`^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d)?$`)
)

func inferColumn(texts []string) *types.Type {
	t := types.Void
	for _, text := range slices.Compact(slices.Clone(texts)) {
		t = widerPartition(t, inferPartition(text))
	}
	return t
}

func inferPartition(text string) *types.Type {
	fits := func(t *types.Type) bool { return parsePartition(text, t, nil) != nil }
	digits := len(strings.TrimLeft(text, "+-0"))

	switch isWhole := wholeNumber.MatchString(text); {
	case text == nullPartition:
		return types.Void
	case isWhole && fits(types.Int):
		return types.Int
	case isWhole && fits(types.BigInt):
		return types.BigInt
	case isWhole && digits <= types.MaxPrecision:
		return types.Decimal(digits, 0)
	case realNumber.MatchString(text):
		return types.Double
	case dateText.MatchString(text) && fits(types.Date):
		return types.Date
	case timestampText.MatchString(text) && fits(types.Timestamp):
		return types.Timestamp
	default:
		return types.String
	}
}

// widerPartition returns a type that holds the values of two others without loss, which a string always does.
func widerPartition(a, b *types.Type) *types.Type {
	if a.ID > b.ID {
		a, b = b, a
	}

	switch {
	case a.ID == types.VoidID:
		return b
	case b.ID == types.DecimalID:
		digits := a.Precision
		if a.ID == types.BigIntID {
			digits = 20
		}
		return types.Decimal(max(digits, b.Precision), 0)
	case a.ID == b.ID, a.ID == types.IntID && b.IsNumeric(), a.ID == types.DateID:
		return b
	default:
		return types.String
	}
}

// parsePartition returns the boxed value of a folder's text, or nil if the text is not of that type.
func parsePartition(text string, t *types.Type, zone *datetime.Zone) any {
	if zone == nil {
		zone = datetime.UTC
	}
	if text == nullPartition {
		return nil
	}

	switch t.ID {
	case types.IntID:
		value, err := strconv.ParseInt(text, 10, 32)
		return boxIf(int32(value), err == nil)
	case types.BigIntID:
		value, err := strconv.ParseInt(text, 10, 64)
		return boxIf(value, err == nil)
	case types.DecimalID:
		value, err := decimal.Parse(text, 0)
		return boxIf(value, err == nil)
	case types.DoubleID:
		value, _ := strconv.ParseFloat(text, 64) // out of range, it is infinite, as in Java
		return value
	case types.DateID:
		return boxIf(datetime.ParseDate(text))
	case types.TimestampID:
		return boxIf(datetime.ParseTimestamp(text, zone))
	default:
		return text
	}
}

func boxIf[T any](value T, ok bool) any {
	if !ok {
		return nil
	}
	return value
}
