package csv

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"fuseline/engine/errs"
	"fuseline/engine/files/cell"
	"fuseline/engine/files/text"
	"fuseline/engine/memory"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// describeAsSpark finds the fields and the layouts as Spark's reader does. The first record of the first file that has
// one gives the columns, and every file has them in that order.
func (t *table) describeAsSpark() error {
	for file := range t.layouts {
		t.layouts[file] = &layout{dialect: t.given}
	}
	if t.headerRows > 0 {
		if err := t.Each(len(t.layouts), t.readFirstRecord); err != nil {
			return err
		}
	}

	if t.fields = t.Declared; t.fields == nil {
		if err := t.nameAsSpark(); err != nil {
			return err
		}
	}

	positions, width := t.positional(t.fields)
	for file, l := range t.layouts {
		l.positions, l.width = positions, width
		if err := t.checkHeader(file); err != nil {
			return err
		}
	}

	if t.Declared == nil && t.infers {
		return t.inferAsSpark()
	}
	return nil
}

func (t *table) readFirstRecord(file int) error {
	head, isWhole, err := t.Head(file)
	if err != nil {
		return err
	}

	account := t.OpenAccount()
	defer account.Close()
	f, l := t.newRowFinder(account), t.layouts[file]
	if err := f.build(&l.dialect, head); err != nil {
		return err
	}

	i := slices.IndexFunc(f.records, func(r record) bool { return !f.isBlank(r) })
	if i < 0 {
		return t.checkEmpty(file, head, isWhole)
	}
	for _, name := range f.cells(f.records[i]) {
		l.names = append(l.names, t.Repaired(name))
	}
	if t.headerRows > 0 {
		l.start = int64(f.end(f.records[i]))
	}
	return nil
}

// checkEmpty refuses a file whose head has no record, unless that is all of it.
func (t *table) checkEmpty(file int, head []byte, isWhole bool) error {
	if isWhole {
		return nil
	}
	return errs.LimitExceeded.New("No whole row was found in the first %d bytes of %s.", len(head), t.Files[file].Path)
}

func (t *table) nameAsSpark() error {
	var names []string
	for file := 0; names == nil && file < len(t.layouts); file++ {
		if t.headerRows == 0 {
			if err := t.readFirstRecord(file); err != nil {
				return err
			}
		}
		names = t.layouts[file].names
	}

	counts := map[string]int{}
	for _, name := range names {
		counts[strings.ToLower(name)]++
	}
	for position, name := range names {
		switch {
		case t.headerRows == 0 || name == "" || name == t.nullValue:
			name = unnamed(position)
		case counts[strings.ToLower(name)] > 1:
			name += strconv.Itoa(position)
		}
		t.fields = append(t.fields, types.Field{Name: name, Type: types.String})
	}
	return nil
}

func unnamed(position int) string { return "_c" + strconv.Itoa(position) }

func (t *table) checkHeader(file int) error {
	l := t.layouts[file]
	if t.trustsSchema || t.headerRows == 0 || l.names == nil {
		return nil
	}

	var wanted []string
	for field, position := range l.positions {
		if position >= 0 {
			wanted = append(wanted, t.fields[field].Name)
		}
	}
	if !slices.EqualFunc(l.names, wanted, strings.EqualFold) {
		return errs.UnreadableFile.New(
			"The header of %s is %.300q, but the schema has %.300q, and enforceSchema is false.",
			t.Files[file].Path, strings.Join(l.names, ", "), strings.Join(wanted, ", "))
	}
	return nil
}

func (t *table) inferAsSpark() (err error) {
	var mu sync.Mutex
	common := slices.Repeat([]*types.Type{types.Void}, len(t.fields))

	t.rowCount, err = t.Survey(t.framing, func(account *memory.Account) text.Surveyor {
		f := t.newRowFinder(account)
		var cells []string

		return func(b *text.Block) (int, error) {
			if err := f.Start(b); err != nil {
				return 0, err
			}

			// Each block starts afresh, or the types would depend on which worker had which.
			count, found := len(f.rows), slices.Repeat([]*types.Type{types.Void}, len(common))
			for len(f.rows) > 0 {
				rows := f.next(vector.TileRows)
				for position := range found {
					if found[position].ID != types.StringID {
						cells = f.values(cells, rows, position)
						found[position] = f.widen(found[position], cells)
					}
				}
			}

			mu.Lock()
			defer mu.Unlock()
			for position := range found {
				common[position] = t.commonType(common[position], found[position])
			}
			return count, nil
		}
	})

	for position, found := range common {
		if found.ID != types.VoidID && t.fields[position].Name != t.CorruptName {
			t.fields[position].Type = found
		}
	}
	return err
}

func (f *rowFinder) widen(soFar *types.Type, cells []string) *types.Type {
	for _, s := range cells {
		if s == "" || f.parser.IsPlain(s, soFar.ID) {
			continue
		}
		if soFar = f.commonType(soFar, f.sparkType(s, soFar.ID)); soFar.ID == types.StringID {
			break
		}
	}
	return soFar
}

// sparkType returns the first type that a cell has, in the order in which Spark tries them from the column's own on.
func (f *rowFinder) sparkType(s string, from types.ID) *types.Type {
	if from != types.BooleanID && from <= types.DoubleID {
		if t := f.sparkNumberType(s); t != nil {
			return t
		}
	}

	if from != types.BooleanID {
		mayBeDate := f.prefersDate && from <= types.DateID && (f.Cells.HasFormat(types.DateID) || cell.IsISODate(s))
		if _, ok := f.parser.Time(s, types.DateID); ok && mayBeDate {
			return types.Date
		}
		if _, ok := f.parser.Time(s, types.TimestampID); ok {
			return types.Timestamp
		}
	}

	if strings.EqualFold(s, "true") || strings.EqualFold(s, "false") {
		return types.Boolean
	}
	return types.String
}

func (f *rowFinder) sparkNumberType(s string) *types.Type {
	if isInteger(s) {
		digits := strings.TrimLeft(s, "+-0")
		switch x, err := strconv.ParseInt(s, 10, 64); {
		case err == nil && x == int64(int32(x)):
			return types.Int
		case err == nil:
			return types.BigInt
		case len(digits) <= types.MaxPrecision:
			return types.Decimal(len(digits), 0)
		}
	}

	if _, ok := f.parser.Float(s, 64); ok {
		return types.Double
	}
	return nil
}

func isInteger(s string) bool {
	if s[0] == '-' || s[0] == '+' {
		s = s[1:]
	}
	return s != "" && !strings.ContainsFunc(s, func(c rune) bool { return c < '0' || c > '9' })
}

func (t *table) commonType(a, b *types.Type) *types.Type {
	if a.ID > b.ID {
		a, b = b, a
	}

	switch {
	case a.IsNumeric() && b.ID == types.DecimalID:
		return types.Decimal(max(a.Precision, b.Precision), 0)
	case a.ID == types.VoidID, a.ID == b.ID, a.IsNumeric() && b.IsNumeric():
		return b
	case a.ID == types.DateID && !t.Cells.HasFormat(types.DateID) && !t.Cells.HasFormat(types.TimestampID):
		return b
	default:
		return types.String
	}
}
