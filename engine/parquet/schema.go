package parquet

import (
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"fuseline/engine/types"
)

const maxNesting = 1000

// node is a value in a file's schema as SQL sees it, without the groups that Parquet wraps around lists and maps.
type node struct {
	name    string
	fieldID thrift.Null[int32]
	typ     *types.Type

	// definition is the level from which the value is not NULL. A list or a map has an element from the next level.
	definition int32

	children []*node // as typ.Children has them
	leaf     *leaf   // of a node without children
}

// leaf is a column as Parquet stores it.
type leaf struct {
	index    int // among the chunks of a row group
	path     string
	physical format.Type
	width    int // of a plain value in bytes, taking a boolean as one; 0 for BYTE_ARRAY
	logical

	maxDefinition, maxRepetition int32
}

// element is a member of the schema as it is written.
type element struct {
	*schemaElement

	definition, repetition int32
	children               []*element
	leaf                   *leaf
}

type schemaParser struct {
	rest   []schemaElement
	leaves []*leaf
}

// parseSchema returns the struct of a file's columns, and its leaves in the order of their chunks.
func parseSchema(flat []schemaElement) (*node, []*leaf, error) {
	if len(flat) == 0 {
		return nil, nil, errors.New("it has no root")
	}

	p := schemaParser{rest: flat[1:]}
	root := &element{schemaElement: &flat[0]}
	if err := p.parseChildren(root, "", 0); err != nil {
		return nil, nil, err
	}
	if len(p.rest) > 0 {
		return nil, nil, fmt.Errorf("%d of its fields belong to no group", len(p.rest))
	}
	return root.asStruct(), p.leaves, nil
}

func (p *schemaParser) parseChildren(group *element, prefix string, depth int) error {
	if depth > maxNesting {
		return fmt.Errorf("it nests deeper than %d levels", maxNesting)
	}

	for range group.Children {
		if len(p.rest) == 0 {
			return fmt.Errorf("the group %q lacks some of its fields", group.Name)
		}
		e := &element{schemaElement: &p.rest[0], definition: group.definition, repetition: group.repetition}
		p.rest, group.children = p.rest[1:], append(group.children, e)

		switch e.Repetition {
		case format.Required:
		case format.Optional:
			e.definition++
		case format.Repeated:
			e.definition++
			e.repetition++
		default:
			return fmt.Errorf("the field %q is neither required, optional nor repeated", e.Name)
		}

		var err error
		if e.Children > 0 || !e.Physical.Valid {
			err = p.parseChildren(e, prefix+e.Name+".", depth+1)
		} else {
			err = p.addLeaf(e, prefix+e.Name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *schemaParser) addLeaf(e *element, path string) error {
	e.leaf = &leaf{
		index: len(p.leaves), path: path, physical: e.Physical.V, logical: logicalOf(e.schemaElement),
		maxDefinition: e.definition, maxRepetition: e.repetition,
	}
	p.leaves = append(p.leaves, e.leaf)

	switch e.leaf.physical {
	case format.Boolean:
		e.leaf.width = 1
	case format.Int32, format.Float:
		e.leaf.width = 4
	case format.Int64, format.Double:
		e.leaf.width = 8
	case format.Int96:
		e.leaf.width = 12
	case format.ByteArray:
	case format.FixedLenByteArray:
		if e.leaf.width = int(e.Length); e.Length <= 0 {
			return fmt.Errorf("column %s has values of %d bytes", path, e.Length)
		}
	default:
		return fmt.Errorf("column %s has the unknown physical type %d", path, e.leaf.physical)
	}
	return nil
}

// asField returns the element as a member of a group, where being repeated makes it a list by itself.
func (e *element) asField() *node {
	if e.Repetition != format.Repeated {
		return e.asValue()
	}

	list := e.asListOf(e.asValue())
	list.definition--
	return list
}

// asValue returns one occurrence of the element.
func (e *element) asValue() *node {
	if e.leaf != nil {
		n := e.asNode(e.leaf.typ)
		n.leaf = e.leaf
		return n
	}

	switch annotationOf(e.schemaElement).(type) {
	case *format.ListType:
		return e.asList()
	case *format.MapType:
		return e.asMap()
	case *format.VariantType:
		return e.asNode(types.Unsupported("Parquet VARIANT"))
	}
	if len(e.children) == 0 {
		return e.asNode(types.Unsupported("Parquet group without fields"))
	}
	return e.asStruct()
}

func (e *element) asStruct() *node {
	children, fields := make([]*node, len(e.children)), make([]types.Field, len(e.children))
	for i, child := range e.children {
		children[i] = child.asField()
		fields[i] = types.Field{Name: child.Name, Type: children[i].typ}
	}
	return e.asNode(types.Struct(fields...), children...)
}

// asList follows the format's rules for the layouts of older writers, in which the repeated field is the element.
func (e *element) asList() *node {
	if !e.wrapsRepeated() {
		return e.asNode(types.Unsupported("Parquet LIST without a repeated field"))
	}

	repeated := e.children[0]
	isElement := len(repeated.children) != 1 || repeated.wrapsRepeated() && repeated.Name != "list" ||
		repeated.Name == "array" || repeated.Name == e.Name+"_tuple"
	if isElement {
		return e.asListOf(repeated.asValue())
	}
	return e.asListOf(repeated.children[0].asField())
}

func (e *element) asMap() *node {
	if e.wrapsRepeated() {
		switch entry := e.children[0].children; len(entry) {
		case 1:
			return e.asListOf(entry[0].asField())
		case 2:
			key, value := entry[0].asField(), entry[1].asField()
			return e.asNode(types.Map(key.typ, value.typ), key, value)
		}
	}
	return e.asNode(types.Unsupported("Parquet MAP without repeated keys and values"))
}

func (e *element) wrapsRepeated() bool {
	return len(e.children) == 1 && e.children[0].Repetition == format.Repeated
}

func (e *element) asListOf(item *node) *node { return e.asNode(types.Array(item.typ), item) }

func (e *element) asNode(t *types.Type, children ...*node) *node {
	return &node{name: e.Name, fieldID: e.FieldID, typ: t, definition: e.definition, children: children}
}

// anyLeaf returns a leaf under n, or nil if none can be reached.
func (n *node) anyLeaf() *leaf {
	for _, child := range n.children {
		if found := child.anyLeaf(); found != nil {
			return found
		}
	}
	return n.leaf
}
