package pack

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/pack/jsondoc"
)

// maxFindings bounds the diagnostics of each severity that one Checker keeps:
// a scene with the same fault in every entity is one repair.
const maxFindings = 20

// Unbounded is the upper end of a range that has none.
const Unbounded = math.MaxInt

// A Checker tests the shape of JSON values and collects what is wrong. Each
// test reports whether it held; an absent value fails it.
type Checker struct {
	Code        Code     // for Fail and the tests
	Hint        string   // for faults that have no better one
	Anchor      Position // for values that nobody wrote, which have no position
	Diagnostics Diagnostics

	faults, warnings, infos int
}

func (c *Checker) count(severity Severity) *int {
	switch severity {
	case Warning:
		return &c.warnings
	case Info:
		return &c.infos
	}
	return &c.faults
}

// Takes reports whether another finding of a severity would be kept.
func (c *Checker) Takes(severity Severity) bool { return *c.count(severity) < maxFindings }

// Add records a finding, at the given position unless it has its own.
func (c *Checker) Add(d *Diagnostic, at Position) {
	if count := c.count(d.Severity); *count < maxFindings {
		*count++
		c.Diagnostics = append(c.Diagnostics, d.At(d.File, cmp.Or(d.Position, at)))
	}
}

// Report records a finding about a value.
func (c *Checker) Report(severity Severity, code Code, v jsondoc.Value, expected, actual, hint string) {
	if !c.Takes(severity) {
		return // finding a value's path takes time
	}
	d := Fault(code, cmp.Or(v.Path(), "the document"), expected, actual, cmp.Or(hint, c.Hint))
	d.Severity = severity
	c.Add(d, cmp.Or(v.Position(), c.Anchor))
}

// Fail records that v is not what was expected, and returns false.
func (c *Checker) Fail(v jsondoc.Value, expected, hint string) bool {
	c.Report(Blocking, c.Code, v, expected, v.Describe(), hint)
	return false
}

// Need tests any condition about v.
func (c *Checker) Need(holds bool, v jsondoc.Value, expected string) bool {
	return holds || c.Fail(v, expected, "")
}

// Parse reads a JSON object.
func (c *Checker) Parse(text []byte) (jsondoc.Value, bool) {
	root, err := jsondoc.Parse(text)
	if syntax, ok := errors.AsType[*jsondoc.SyntaxError](err); ok {
		fault := Fault(c.Code, "the document", "JSON in UTF-8", syntax.Cause, "repair the text at this position and save it as UTF-8")
		c.Add(fault, syntax.Position)
		return root, false
	}
	return root, c.Object(root)
}

// Object tests for an object.
func (c *Checker) Object(v jsondoc.Value) bool {
	return c.Need(v.Type() == jsondoc.Object, v, "an object")
}

// Array tests for an array.
func (c *Checker) Array(v jsondoc.Value) bool {
	return c.Need(v.Type() == jsondoc.Array, v, "an array")
}

// Filled tests for an array with at least one item.
func (c *Checker) Filled(v jsondoc.Value) bool {
	return c.Need(v.Type() == jsondoc.Array && v.Len() > 0, v, "a non-empty array")
}

// Bool tests for true or false.
func (c *Checker) Bool(v jsondoc.Value) bool {
	return c.Need(v.Type() == jsondoc.Bool, v, "true or false")
}

// Text returns a copy of a non-empty string, or "".
func (c *Checker) Text(v jsondoc.Value) string {
	c.Need(v.Text() != "", v, "a non-empty string")
	return strings.Clone(v.Text())
}

// OptionalText is Text for a value that may be absent.
func (c *Checker) OptionalText(v jsondoc.Value) string {
	if !v.Exists() {
		return ""
	}
	return c.Text(v)
}

// Number returns a finite number.
func (c *Checker) Number(v jsondoc.Value) (float64, bool) {
	number, ok := v.Float()
	return number, c.Need(ok, v, "a finite number")
}

// Integer returns a whole number from low to high.
func (c *Checker) Integer(v jsondoc.Value, low, high int) (int, bool) {
	if number, ok := v.Int(); ok && low <= number && number <= high {
		return number, true
	}
	if high == Unbounded {
		return 0, c.Fail(v, fmt.Sprintf("an integer of at least %d", low), "")
	}
	return 0, c.Fail(v, fmt.Sprintf("an integer from %d to %d", low, high), "")
}

// GUID returns a GUID written as text.
func (c *Checker) GUID(v jsondoc.Value) (GUID, bool) {
	guid, ok := ParseGUID(v.Text())
	return guid, ok || c.Fail(v, "a GUID", "write 8-4-4-4-12 hexadecimal digits, with no braces or spaces")
}

// OneOf returns the choice that v spells, or "".
func (c *Checker) OneOf(v jsondoc.Value, choices ...string) string {
	if i := slices.Index(choices, v.Text()); i >= 0 {
		return choices[i]
	}
	c.Fail(v, Alternatives(choices), "")
	return ""
}

// Closed tests for an object that has only the known members.
func (c *Checker) Closed(v jsondoc.Value, known ...string) bool {
	for name, member := range v.Members() {
		if slices.Contains(known, name) {
			continue
		}
		hint := "remove it, or correct its name"
		if i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, name) }); i >= 0 {
			hint = "spell it " + strconv.Quote(known[i])
		}
		c.Report(Blocking, c.Code, member, "a field named "+Alternatives(known), "the unknown field "+strconv.Quote(name), hint)
	}
	return c.Object(v)
}

// Alternatives words a list of choices, as in `"a", "b" or "c"`.
func Alternatives(choices []string) string {
	var text strings.Builder
	for i, choice := range choices {
		if i > 0 && i == len(choices)-1 {
			text.WriteString(" or ")
		} else if i > 0 {
			text.WriteString(", ")
		}
		text.WriteString(strconv.Quote(choice))
	}
	return text.String()
}
