package javaregex

import "strings"

// blocks are the commonly named ones of Unicode's, each with its first and its last character.
var blocks = map[string]string{
	"basiclatin": "\x00\x7f", "latin1supplement": "\u0080\u00ff", "latinextendeda": "\u0100\u017f",
	"latinextendedb": "\u0180\u024f", "ipaextensions": "\u0250\u02af", "spacingmodifierletters": "\u02b0\u02ff",
	"combiningdiacriticalmarks": "\u0300\u036f", "greek": "\u0370\u03ff", "greekandcoptic": "\u0370\u03ff",
	"cyrillic": "\u0400\u04ff", "armenian": "\u0530\u058f", "hebrew": "\u0590\u05ff", "arabic": "\u0600\u06ff",
	"devanagari": "\u0900\u097f", "bengali": "\u0980\u09ff", "tamil": "\u0b80\u0bff", "thai": "\u0e00\u0e7f",
	"georgian": "\u10a0\u10ff", "hanguljamo": "\u1100\u11ff", "latinextendedadditional": "\u1e00\u1eff",
	"generalpunctuation": "\u2000\u206f", "currencysymbols": "\u20a0\u20cf", "arrows": "\u2190\u21ff",
	"mathematicaloperators": "\u2200\u22ff", "miscellaneoussymbols": "\u2600\u26ff", "dingbats": "\u2700\u27bf",
	"cjksymbolsandpunctuation": "\u3000\u303f", "hiragana": "\u3040\u309f", "katakana": "\u30a0\u30ff",
	"cjkunifiedideographsextensiona": "\u3400\u4dbf", "cjkunifiedideographs": "\u4e00\u9fff",
	"hangulsyllables": "\uac00\ud7af", "privateusearea": "\ue000\uf8ff", "variationselectors": "\ufe00\ufe0f",
	"halfwidthandfullwidthforms": "\uff00\uffef", "specials": "\ufff0\uffff",
	"miscellaneoussymbolsandpictographs": "\U0001f300\U0001f5ff", "emoticons": "\U0001f600\U0001f64f",
	"transportandmapsymbols": "\U0001f680\U0001f6ff", "supplementalsymbolsandpictographs": "\U0001f900\U0001f9ff",
}

var withoutGaps = strings.NewReplacer(" ", "", "_", "", "-", "")

// block returns the characters of a block, or nil if we do not know it.
func block(name string) set {
	if ends, ok := blocks[withoutGaps.Replace(strings.ToLower(name))]; ok {
		return spans(ends)
	}
	return nil
}
