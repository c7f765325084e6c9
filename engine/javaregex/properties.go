package javaregex

import (
	"strings"
	"unicode"
)

// shorthands are the classes such as \d. The capital letter is the complement.
var shorthands = map[rune]set{
	'd': spans("09"),
	's': spans("\t\r  "),
	'w': spans("09AZ__az"),
	'h': spans("\t\t  \u00a0\u00a0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000"),
	'v': spans("\n\r\u0085\u0085\u2028\u2029"),
}

var posixClasses = map[string]string{
	"Lower": "az", "Upper": "AZ", "Alpha": "AZaz", "Digit": "09", "Alnum": "09AZaz", "XDigit": "09AFaf",
	"Punct": "!/:@[`{~", "Graph": "!~", "Print": " ~", "Blank": "\t\t  ", "Space": "\t\r  ",
	"Cntrl": "\x00\x1f\x7f\x7f", "ASCII": "\x00\x7f", "L1": "\x00\u00ff",
}

// binaryProperties are what may follow Is, in any case, beside categories and scripts.
var binaryProperties = map[string][]*unicode.RangeTable{
	"alphabetic":  {unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.Other_Lowercase, unicode.Other_Uppercase},
	"control":     {unicode.Cc},
	"digit":       {unicode.Nd},
	"ideographic": {unicode.Ideographic},
	"letter":      {unicode.L},
	"lowercase":   {unicode.Ll, unicode.Other_Lowercase},
	"punctuation": {unicode.P},
	"uppercase":   {unicode.Lu, unicode.Other_Uppercase},
	"white_space": {unicode.White_Space},
	"whitespace":  {unicode.White_Space},
}

// property returns the characters of \p{name}, or nil if we do not know them.
func property(name string, f flags) set {
	if key, value, ok := strings.Cut(name, "="); ok {
		switch strings.ToLower(key) {
		case "sc", "script":
			return script(value)
		case "blk", "block":
			return block(value)
		case "gc", "general_category":
			return category(value, f)
		default:
			return nil
		}
	}

	if pairs, ok := posixClasses[name]; ok {
		return spans(pairs).inAnyCase(f &^ unicodeCase)
	}

	if name, hasIn := strings.CutPrefix(name, "In"); hasIn {
		return block(name)
	}

	name, hasIs := strings.CutPrefix(name, "Is")
	if s := category(name, f); s != nil || !hasIs {
		return s
	}
	if name = strings.ToLower(name); f&ignoreCase != 0 && strings.HasSuffix(name, "case") && binaryProperties[name] != nil {
		return tables(unicode.LC, unicode.Other_Lowercase, unicode.Other_Uppercase)
	}
	return union(tables(binaryProperties[name]...), script(name))
}

func category(name string, f flags) set {
	if f&ignoreCase != 0 && (name == "Lu" || name == "Ll" || name == "Lt") {
		name = "LC"
	}
	if table := unicode.Categories[name]; table != nil {
		return tables(table)
	}
	return nil
}

func script(name string) set {
	for known, table := range unicode.Scripts {
		if strings.EqualFold(known, name) {
			return tables(table)
		}
	}
	return nil
}
