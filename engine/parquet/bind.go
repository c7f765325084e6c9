package parquet

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/types"
)

// binding ties a value of the table's schema to where one file has it.
type binding struct {
	typ  *types.Type
	node *node // nil if the file lacks it, which makes it NULL

	children []*binding

	leaf       *leaf
	conversion *conversion

	// guide is a binding with a leaf, at or under this one, whose levels tell where this value is NULL or empty. If the
	// file has none of a struct's wanted fields, it is another field, without a conversion.
	guide *binding
}

// eachLeaf visits the bindings whose leaves must be read.
func (b *binding) eachLeaf(visit func(*binding)) {
	if b.guide != nil && (b.guide == b || b.guide.conversion == nil && b.guide.node == b.node) {
		visit(b.guide)
	}
	for _, child := range b.children {
		child.eachLeaf(visit)
	}
}

// rules say how a table's schema is matched with those of its files.
type rules struct {
	caseSensitive bool
	calendar      calendar
	fieldIDs      map[string]int32 // by the path that childPath builds
	allowNoIDs    bool

	// inferred marks a schema that came from the files themselves. It may have names that differ only in case, and may
	// have merged a bigint with a double.
	inferred bool
}

// binder matches the fields of a table with one file.
type binder struct {
	rules

	footer *footer
	names  map[*node]map[string][]*node // the fields of each struct by their folded names, as far as needed
}

func (r rules) binder(f *footer) *binder {
	r.calendar = r.calendar.of(f)
	return &binder{rules: r, footer: f, names: map[*node]map[string][]*node{}}
}

func childPath(parent, name string) string {
	if parent == "" {
		return types.QuoteName(name)
	}
	return parent + "." + types.QuoteName(name)
}

func (b *binder) bindColumn(field types.Field) (*binding, error) {
	return b.bindField(b.footer.root, field, "")
}

func (b *binder) bindField(parent *node, field types.Field, parentPath string) (*binding, error) {
	path := childPath(parentPath, field.Name)
	matches, err := b.find(parent, field.Name, path)
	switch {
	case err != nil:
		return nil, err
	case len(matches) == 0:
		return &binding{typ: field.Type}, nil
	case len(matches) > 1:
		return nil, errs.UnreadableFile.New("Cannot tell whether column %s of %s is its %s or its %s.",
			path, b.footer.file.Path, types.QuoteName(matches[0].name), types.QuoteName(matches[1].name))
	}
	return b.bind(matches[0], field.Type, path)
}

// find returns the fields of a struct in the file that answer to a field of the table.
func (b *binder) find(parent *node, name, path string) ([]*node, error) {
	if id, ok := b.fieldIDs[path]; ok {
		if !b.allowNoIDs && !hasFieldIDs(b.footer.root) {
			return nil, errs.UnreadableFile.New(
				"Column %s is asked for by its field id, but the file %s has no field ids.", path, b.footer.file.Path)
		}
		return keep(parent.children, func(n *node) bool { return n.fieldID.Valid && n.fieldID.V == id }), nil
	}

	if b.names[parent] == nil {
		b.names[parent] = make(map[string][]*node, len(parent.children))
		for _, child := range parent.children {
			folded := strings.ToLower(child.name)
			b.names[parent][folded] = append(b.names[parent][folded], child)
		}
	}

	alike := b.names[parent][strings.ToLower(name)]
	if b.caseSensitive || b.inferred && len(alike) > 1 {
		return keep(alike, func(n *node) bool { return n.name == name }), nil
	}
	return alike, nil
}

func keep(nodes []*node, wanted func(*node) bool) []*node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return !wanted(n) })
}

func hasFieldIDs(n *node) bool {
	return slices.ContainsFunc(n.children, func(child *node) bool { return child.fieldID.Valid || hasFieldIDs(child) })
}

func (b *binder) bind(n *node, to *types.Type, path string) (*binding, error) {
	bound := &binding{typ: to, node: n}
	switch {
	case n.typ.ID == types.VoidID:
		return &binding{typ: to}, nil
	case n.leaf != nil:
		bound.leaf, bound.guide = n.leaf, bound
		if bound.conversion = b.convert(n.leaf, to); bound.conversion != nil {
			return bound, nil
		}
	case n.typ.ID == to.ID && n.anyLeaf() != nil:
		return bound, b.bindChildren(bound, path)
	}

	return nil, errs.ColumnTypeMismatch.New(
		"Column %s of %s is %s, which cannot be read as %s.", path, b.footer.file.Path, n.typ.SQL(), to.SQL())
}

func (b *binder) bindChildren(parent *binding, path string) error {
	for i, t := range parent.typ.Children() {
		var child *binding
		var err error
		switch parent.typ.ID {
		case types.StructID:
			child, err = b.bindField(parent.node, parent.typ.Fields[i], path)
		case types.MapID:
			child, err = b.bind(parent.node.children[i], t, childPath(path, [...]string{"key", "value"}[i]))
		default:
			child, err = b.bind(parent.node.children[i], t, childPath(path, "element"))
		}
		if err != nil {
			return err
		}

		parent.children = append(parent.children, child)
		if parent.guide == nil {
			parent.guide = child.guide
		}
	}

	if parent.guide == nil {
		parent.guide = &binding{node: parent.node, leaf: parent.node.anyLeaf()}
	}
	return nil
}
