package engine

import "hash/maphash"

// entry is the root of an immutable map: a binary search tree ordered by the hash of the name, which keeps it shallow
// whatever the order of insertion. A change copies one path, so registering n names costs n log n and not n².
type entry[T any] struct {
	name     string
	hash     uint64
	value    *T // nil once the name has been removed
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

func (e *entry[T]) with(name string, value *T) *entry[T] {
	hash := maphash.String(seed, name)
	if e == nil {
		return &entry[T]{name: name, hash: hash, value: value}
	}

	changed := *e
	if e.name == name {
		changed.value = value
	} else {
		changed.children[e.side(hash)] = e.children[e.side(hash)].with(name, value)
	}
	return &changed
}

func (e *entry[T]) collect(byName map[string]*T) {
	if e == nil {
		return
	}
	if e.value != nil {
		byName[e.name] = e.value
	}
	e.children[0].collect(byName)
	e.children[1].collect(byName)
}
