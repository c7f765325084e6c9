package json

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"fuseline/engine/errs"
	"fuseline/engine/files/cell"
	"fuseline/engine/files/text"
	"fuseline/engine/memory"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// bareName is that of the one column of records that are not objects.
const bareName = "value"

// infer finds the columns from a survey.
func (t *table) infer() error {
	seen, hasBroken, err := t.survey()
	if err != nil {
		return err
	}

	in := &inference{table: t}
	switch seen = cmp.Or(seen, newShape()); {
	case seen.others != nil || len(seen.members) > maxColumns:
		return t.tooManyKeys()
	case t.Detects && seen.kinds&objectKind == 0 && seen.kinds&^nullKind != 0:
		t.isBare, seen = true, &shape{members: map[string]*shape{bareName: seen}}
	case t.Detects && len(seen.members) == 0:
		return errs.NoSchema.New("There is nothing in %s to take the columns from: it has no object with a key.", t.Name)
	case hasBroken && !t.Detects && t.Mode == text.Permissive:
		seen.members[t.CorruptName] = &shape{kinds: stringKind}
	}

	in.noteHabit(seen)
	t.row = in.structOf(seen)
	return in.err
}

func (t *table) tooManyKeys() error {
	return errs.LimitExceeded.New("The objects of %s have more different keys than a table can have fields. "+
		"Give the option schema, with a MAP for such objects.", t.Name)
}

func (t *table) survey() (seen *shape, hasBroken bool, err error) {
	var mu sync.Mutex
	var surveyors []*surveyor

	t.rowCount, err = t.Survey(t.framing, func(account *memory.Account) text.Surveyor {
		sv := &surveyor{parser: t.newParser(account), cells: t.Cells.NewParser()}
		sv.isSurvey = true
		sv.root = sv.newSlot(nil)

		mu.Lock()
		defer mu.Unlock()
		surveyors = append(surveyors, sv)
		return sv.look
	})

	for _, sv := range surveyors {
		seen, hasBroken = merge(seen, sv.root.gather()), hasBroken || sv.hasBroken
	}
	return seen, hasBroken, err
}

// look is a text.Surveyor.
func (sv *surveyor) look(b *text.Block) (rows int, err error) {
	for err = sv.Start(b); err == nil; rows += len(sv.records) {
		if err = sv.parse(vector.TileRows / 4); err != nil || len(sv.records) == 0 {
			break
		}
		if len(sv.slots) > maxSlots {
			return rows, sv.tooManyKeys()
		}

		if row := slices.IndexFunc(sv.records, func(r record) bool { return r.fault != nil }); row >= 0 {
			fault := sv.fault(row, sv.records[row].faultAt, sv.records[row].fault)
			if sv.hasBroken = true; sv.Mode == text.FailFast {
				return rows, b.Explain(&fault)
			}
		}
		for _, s := range sv.slots {
			if len(s.values) > 0 {
				sv.observe(s)
			}
		}
	}
	return rows, err
}

// inference turns shapes into columns.
type inference struct {
	*table

	habit cell.Habit
	err   error
}

func (in *inference) noteHabit(s *shape) {
	if s == nil {
		return
	}

	in.habit.Add(&s.strings)
	in.noteHabit(s.elements)
	for _, member := range s.members {
		in.noteHabit(member)
	}
}

// columnOf returns nil for what Spark drops: an object without fields, and what is always NULL if an option says so.
func (in *inference) columnOf(s *shape) *column {
	c := &column{typ: types.String, style: in.Cells.Allowed}
	context := cell.Context{File: in.habit}
	if s == nil {
		s = newShape()
	}

	switch kinds := s.kinds &^ nullKind; {
	case kinds == 0 && in.dropsNulls:
		return nil
	case kinds == arrayKind:
		return around(in.columnOf(s.elements), types.Array)
	case kinds == objectKind:
		return in.objectOf(s)
	case kinds == 0 || in.keepsText:
	case kinds == booleanKind:
		c.typ = types.Boolean
	case kinds&^numberKinds == 0 && in.Detects:
		verdict, _ := in.Cells.Conclude(&s.numbers, context)
		c.typ = verdict.Type()
	case kinds&^numberKinds == 0:
		c.typ = sparkNumberType(s)
	case kinds&^stringKinds == 0 && in.Detects:
		var verdict cell.Verdict
		if verdict, c.style = in.Cells.Conclude(&s.strings, context); verdict.Type().ID != types.VoidID {
			c.typ = verdict.Type()
		}
	}
	return c
}

func around(inner *column, wrap func(*types.Type) *types.Type) *column {
	if inner == nil {
		return nil
	}
	return &column{typ: wrap(inner.typ), children: []*column{inner}}
}

func sparkNumberType(s *shape) *types.Type {
	const bigIntDigits = 20

	switch {
	case s.kinds&floatKind != 0 || s.longestInteger > types.MaxPrecision:
		return types.Double
	case s.longestInteger == 0:
		return types.BigInt
	case s.hasBigInt:
		return types.Decimal(max(s.longestInteger, bigIntDigits), 0)
	default:
		return types.Decimal(s.longestInteger, 0)
	}
}

// objectOf returns a struct. Detection returns a map where the keys are data, or there are none.
func (in *inference) objectOf(s *shape) *column {
	if in.Detects && (s.others != nil || len(s.members) > maxFields || len(s.members) == 0) {
		values := s.others
		for _, member := range s.members {
			values = merge(values, member)
		}

		c := around(in.columnOf(values), func(t *types.Type) *types.Type { return types.Map(types.String, t) })
		if c != nil {
			c.children = slices.Insert(c.children, 0, &column{typ: types.String})
		}
		return c
	}

	if s.others != nil || len(s.members) > maxColumns {
		in.err = in.tooManyKeys()
	}
	if c := in.structOf(s); len(c.children) > 0 {
		return c
	}
	return nil
}

// structOf has the fields in the order of the text, or for Spark in that of their names.
func (in *inference) structOf(s *shape) *column {
	keys := slices.Sorted(maps.Keys(s.members))
	if in.Detects {
		slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(s.members[a].first, s.members[b].first) })
	}

	c := &column{typ: types.Struct()}
	for i, name := range text.Distinct(keys) {
		if name != keys[i] && !in.Detects {
			in.err = errs.ColumnExists.New("The objects of %s have keys that differ only in case, such as %q. "+
				"Give the option schema.", in.Name, keys[i])
		}
		if child := in.columnOf(s.members[keys[i]]); child != nil {
			child.key = keys[i]
			c.children = append(c.children, child)
			c.typ.Fields = append(c.typ.Fields, types.Field{Name: name, Type: child.typ})
		}
	}
	return c
}
