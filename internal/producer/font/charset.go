package font

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A demand is how much a character is wanted.
type demand uint8

const (
	unwanted demand = iota
	// ifPresent is the demand of a range, which usually has gaps in any font.
	ifPresent
	// needed characters are reported if the font lacks them.
	needed
)

// A charset has the demand for each code point, up to the last that is wanted.
type charset []demand

const byteOrderMark = '\ufeff'

// add raises the demand for a range of characters, but for those that are never drawn.
func (set *charset) add(first, last rune, level demand) {
	if missing := int(last) + 1 - len(*set); missing > 0 {
		*set = append(*set, make(charset, missing)...)
	}
	for char := first; char <= last; char++ {
		if !unicode.IsControl(char) && char != byteOrderMark {
			(*set)[char] = max((*set)[char], level)
		}
	}
}

func (set *charset) addText(text string) {
	for _, char := range text {
		set.add(char, char, needed)
	}
}

// readRanges takes ranges as CSS's unicode-range spells them, without wildcards.
func (r *settingsReader) readRanges(v jsondoc.Value) {
	for spelled := range strings.SplitSeq(v.Text(), ",") {
		first, last, ok := parseRange(spelled)
		if r.need(ok, v, `code points such as "U+20AC" or "U+400-4FF"`) {
			r.charset.add(first, last, ifPresent)
		}
	}
}

var codePointRange = regexp.MustCompile(`(?i)^\s*U\+([0-9a-f]{1,6})(?:\s*-\s*(?:U\+)?([0-9a-f]{1,6}))?\s*$`)

func parseRange(spelled string) (first, last rune, ok bool) {
	match := codePointRange.FindStringSubmatch(spelled)
	if match == nil {
		return 0, 0, false
	}
	parse := func(digits string) rune {
		value, _ := strconv.ParseInt(digits, 16, 32) // The pattern lets only digits through.
		return rune(value)
	}
	first = parse(match[1])
	last = first
	if match[2] != "" {
		last = parse(match[2])
	}
	return first, last, first <= last && last <= unicode.MaxRune
}

// readFile adds every character of the text file that v names.
func (r *settingsReader) readFile(v jsondoc.Value) {
	name := v.Text()
	text, err := r.Read(name)
	if err != nil {
		r.Checker.Add(pack.Diagnose(err), v.Position())
		return
	}
	if !utf8.Valid(text) {
		actual := "UTF-16 or a code page in " + name
		r.Checker.Report(pack.Blocking, diag.SourceInvalid, v, "text in UTF-8", actual, "save the file as UTF-8")
		return
	}
	if spoiled := pack.SpoiledText(diag.SourceInvalid, name, text); spoiled != nil {
		r.Checker.Add(spoiled, v.Position())
		return
	}
	r.charset.addText(string(text))
}
