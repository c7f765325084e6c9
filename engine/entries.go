package engine

import (
	"cmp"
	"hash/maphash"
)

// entry is the root of an immutable map: a binary search tree ordered by the hash of the name, which keeps it shallow
// whatever the order of insertion. A change copies one path, so registering n names costs n log n and not n².
type entry[T any] struct {
	name     string
	hash     uint64
	value    *T
	children [2]*entry[T]
}

var seed = maphash.MakeSeed()

func (e *entry[T]) side(hash uint64) int {
	if hash < e.hash {
		return 0
	}
	return 1
}

func (e *entry[T]) find(name string) *T {
	for hash := maphash.String(seed, name); e != nil; e = e.children[e.side(hash)] {
		if e.name == name {
			return e.value
		}
	}
	return nil
}

// with returns a map in which a name has a value or, if that is nil, is absent.
func (e *entry[T]) with(name string, value *T) *entry[T] {
	hash := maphash.String(seed, name)
	switch {
	case e == nil && value == nil:
		return nil
	case e == nil:
		return &entry[T]{name: name, hash: hash, value: value}
	case e.name == name && value == nil:
		return joined(e.children[0], e.children[1])
	}

	changed := *e
	if e.name == name {
		changed.value = value
	} else {
		changed.children[e.side(hash)] = e.children[e.side(hash)].with(name, value)
	}
	return &changed
}

// joined returns one tree of two, in which the hashes of the first all come before those of the second. The hashes' low
// bits choose the root, so that removals favor neither side.
func joined[T any](first, second *entry[T]) *entry[T] {
	if first == nil || second == nil {
		return cmp.Or(first, second)
	}

	if (first.hash^second.hash)&1 == 0 {
		root := *first
		root.children[1] = joined(first.children[1], second)
		return &root
	}
	root := *second
	root.children[0] = joined(first, second.children[0])
	return &root
}

func (e *entry[T]) collect(byName map[string]*T) {
	if e == nil {
		return
	}
	byName[e.name] = e.value
	e.children[0].collect(byName)
	e.children[1].collect(byName)
}
