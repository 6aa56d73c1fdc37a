// Package wording holds the small pieces of text that messages share. It imports nothing else of packcook.
package wording

import (
	"strconv"
	"strings"
	"unicode"
)

// SourceKeyForm describes the keys from which GUIDs are derived.
const SourceKeyForm = "a key of lowercase letters, digits and . _ -, in parts divided by /"

// Alternatives words a list of choices, as in `"a", "b" or "c"`.
func Alternatives(choices []string) string {
	var text strings.Builder
	for i, choice := range choices {
		switch {
		case i == 0:
		case i == len(choices)-1:
			text.WriteString(" or ")
		default:
			text.WriteString(", ")
		}
		text.WriteString(strconv.Quote(choice))
	}
	return text.String()
}

// Among reports whether a list of the form "a|b" has the given item.
func Among(list, item string) bool {
	for choice := range strings.SplitSeq(list, "|") {
		if choice == item {
			return true
		}
	}
	return false
}

// Printable escapes control characters, so that a name cannot command a terminal.
func Printable(text string) string {
	var escaped strings.Builder
	for _, char := range text {
		if unicode.IsControl(char) {
			escaped.WriteString(strings.Trim(strconv.QuoteRune(char), "'"))
		} else {
			escaped.WriteRune(char)
		}
	}
	return escaped.String()
}
