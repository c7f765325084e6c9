package url

import (
	"net/netip"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The marks that each part of a URL may hold, beside letters, digits, escapes and most of what is not ASCII.
const (
	unreservedMarks = "_-!.~'()*"
	userMarks       = unreservedMarks + ";:&=+$,"
	registryMarks   = userMarks + "@"
	pathMarks       = registryMarks + "/"
	queryMarks      = pathMarks + "?[]"
)

// part is a part of a URL, as it is written. An empty one is not a missing one.
type part struct {
	text      string
	isPresent bool
}

func present(text string) part { return part{text, true} }

type parsed struct {
	scheme, authority, user, host, path, file, query, fragment part
}

func (u *parsed) part(name string) part {
	switch name {
	case "PROTOCOL":
		return u.scheme
	case "AUTHORITY":
		return u.authority
	case "USERINFO":
		return u.user
	case "HOST":
		return u.host
	case "PATH":
		return u.path
	case "FILE":
		return u.file
	case "QUERY":
		return u.query
	case "REF":
		return u.fragment
	default:
		return part{}
	}
}

// url = [ scheme ":" ] [ "//" authority ] path [ "?" query ] [ "#" fragment ] | scheme ":" opaque [ "#" fragment ]
func parse(s string) (u parsed, ok bool) {
	s, u.fragment.text, u.fragment.isPresent = strings.Cut(s, "#")
	if !holdsOnly(u.fragment.text, queryMarks) {
		return u, false
	}

	if i := strings.IndexAny(s, ":/?"); i >= 0 && s[i] == ':' {
		if u.scheme, s = present(s[:i]), s[i+1:]; i == 0 || !isLetter(u.scheme.text[0]) || !isWord(u.scheme.text, "+-.") {
			return u, false
		}
		if !strings.HasPrefix(s, "/") {
			return u, s != "" && holdsOnly(s, queryMarks)
		}
	}

	if rest, hasAuthority := strings.CutPrefix(s, "//"); hasAuthority {
		length := strings.IndexAny(rest, "/?")
		if length < 0 {
			length = len(rest)
		}
		if s = rest[length:]; rest == "" && !u.fragment.isPresent || length > 0 && !u.setAuthority(rest[:length]) {
			return u, false
		}
	}

	u.file, u.path.isPresent = present(s), true
	u.path.text, u.query.text, u.query.isPresent = strings.Cut(s, "?")
	return u, holdsOnly(u.path.text, pathMarks) && holdsOnly(u.query.text, queryMarks)
}

// authority = [ user "@" ] host [ ":" port ] | a name of some registry, which has neither user nor host
func (u *parsed) setAuthority(s string) bool {
	u.authority = present(s)

	user, host := part{}, s
	if before, after, ok := strings.Cut(s, "@"); ok {
		user, host = present(before), after
	}

	port := ""
	if i := strings.LastIndexAny(host, ":]"); i >= 0 && host[i] == ':' {
		host, port = host[:i], host[i+1:]
	}

	if _, err := strconv.ParseUint(port, 10, 31); (port == "" || err == nil) && isHost(host) && holdsOnly(user.text, userMarks) {
		u.user, u.host = user, present(host)
		return true
	}
	return holdsOnly(s, registryMarks)
}

func isHost(host string) bool {
	if inside, ok := strings.CutPrefix(host, "["); ok {
		inside, isClosed := strings.CutSuffix(inside, "]")
		address, err := netip.ParseAddr(inside)
		return isClosed && err == nil && address.Is6() && isWord(address.Zone(), "_.")
	}

	labels, bytes, last := 0, 0, ""
	for label := range strings.SplitSeq(strings.TrimSuffix(host, "."), ".") {
		if label == "" || !isWord(label, "-") || label[0] == '-' || label[len(label)-1] == '-' {
			return false
		}
		if labels, last = labels+1, label; !isLetter(label[0]) {
			if _, err := strconv.ParseUint(label, 10, 8); err == nil {
				bytes++
			}
		}
	}

	isAddress := labels == 4 && bytes == 4 && !strings.HasSuffix(host, ".")
	return isAddress || labels == 1 || isLetter(last[0])
}

func isLetter(c byte) bool       { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isAlphanumeric(c byte) bool { return isLetter(c) || '0' <= c && c <= '9' }

// isWord reports whether s has only ASCII letters and digits, and the given marks.
func isWord(s, marks string) bool {
	for i := range len(s) {
		if !isAlphanumeric(s[i]) && strings.IndexByte(marks, s[i]) < 0 {
			return false
		}
	}
	return true
}

// holdsOnly is isWord that also allows escapes, and what is beyond ASCII but for spaces and controls.
func holdsOnly(s, marks string) bool {
	for i, r := range s {
		switch {
		case r == '%':
			if _, err := strconv.ParseUint(s[i+1:min(i+3, len(s))], 16, 8); err != nil || i+3 > len(s) {
				return false
			}
		case r >= utf8.RuneSelf:
			if unicode.IsControl(r) || unicode.Is(unicode.Z, r) {
				return false
			}
		case !isWord(s[i:i+1], marks):
			return false
		}
	}
	return true
}
