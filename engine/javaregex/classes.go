package javaregex

// class = "[" [ "^" ] members { "&&" members } "]", of which the "[" has been read.
func (t *translator) class() set {
	defer t.descend()()

	isNegated := t.ahead(0) == '^'
	if isNegated {
		t.next()
	}

	if t.atIntersection() {
		t.refuse("&& with nothing before it")
	}
	s := t.members()
	for t.atIntersection() {
		t.rest = t.rest[2:]
		if r := t.peek(); r == ']' || r == '&' || r == '^' {
			t.refuse("&& followed by " + string(r))
		}
		s = s.intersection(t.members())
	}

	if !t.accept(']') {
		t.fail("a [ is not closed")
	}
	if isNegated {
		return s.complement()
	}
	return s
}

func (t *translator) atIntersection() bool { return t.peek() == '&' && t.ahead(1) == '&' }

// members reads one or more, so a ] that comes first stands for itself.
func (t *translator) members() set {
	sets := []set{t.member()}
	for t.peek() != ']' && t.peek() != end && !t.atIntersection() {
		sets = append(sets, t.member())
	}
	return union(sets...)
}

// member = class | shorthand | character [ "-" character ]
func (t *translator) member() set {
	if t.accept('[') {
		return t.class()
	}

	first := t.next()
	if first == '\\' {
		if s := t.shorthand(); s != nil {
			return s
		}
		first = t.escapedCharacter()
	}
	if t.peek() != '-' || t.ahead(1) == '[' || t.ahead(1) == ']' {
		return character(max(first, 0), t.flags)
	}

	t.next()
	t.peek()
	last := t.next()
	if last == '\\' {
		last = t.escapedCharacter()
	}
	if last < first {
		t.fail("a range ends before it starts")
		return nil
	}
	return set{{first, last}}.inAnyCase(t.flags)
}
