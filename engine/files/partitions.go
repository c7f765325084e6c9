package files

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/eval"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// NullPartition is the value by which Hive and Spark name the folder of NULL, and of the empty string.
const NullPartition = "__HIVE_DEFAULT_PARTITION__"

// Partitioning is the columns that the name=value folders above a table's files give it.
type Partitioning struct {
	Fields []types.Field
	Values [][]any // boxed, by file and then by field
}

// PartitionOptions says how to read partition folders.
type PartitionOptions struct {
	Base      string        // the folder below which they count, as Resolve gives it; by default each file's Root
	Zone      string        // of timestamps
	Declared  []types.Field // columns whose types are known; there may be others than partitions among them
	AsStrings bool          // infer no types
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
		field := options.field(names[c], texts)
		p.Fields = append(p.Fields, field)

		var value any
		for i, text := range texts {
			if i == 0 || text != texts[i-1] {
				if value = parsePartition(text, field.Type, options.Zone); value == nil && text != NullPartition {
					return Partitioning{}, errs.InvalidPartition.New(
						"The value %q of the partition column %s in %s is not a %s.",
						text, field.Name, found[i].Path, field.Type)
				}
			}
			p.Values[i] = append(p.Values[i], value)
		}
	}
	return p, nil
}

func (o PartitionOptions) field(name string, texts []string) types.Field {
	if i := IndexOf(o.Declared, name); i >= 0 {
		return o.Declared[i]
	}
	if o.AsStrings {
		return types.Field{Name: name, Type: types.String}
	}

	t := types.Void
	for _, text := range slices.Compact(slices.Sorted(slices.Values(texts))) {
		t = widerPartition(t, inferPartition(text))
	}
	return types.Field{Name: name, Type: t}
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

func inferPartition(text string) *types.Type {
	fits := func(t *types.Type) bool { return parsePartition(text, t, "UTC") != nil }
	digits := len(strings.TrimLeft(text, "+-0"))

	switch isWhole := wholeNumber.MatchString(text); {
	case text == NullPartition:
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
func parsePartition(text string, t *types.Type, zone string) any {
	switch {
	case text == NullPartition, t.IsNested(), t.ID == types.VoidID:
		return nil
	case t.ID == types.StringID:
		return text
	}

	value, err := eval.Constant(&plan.Call{
		Name: plan.Cast, Args: []plan.Expr{plan.NewLiteral(text, types.String)}, T: t,
		Env: plan.Env{Mode: plan.ANSI, Zone: zone},
	})
	if err != nil {
		return nil
	}
	return value.Value
}
