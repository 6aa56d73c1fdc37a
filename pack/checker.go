package pack

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack/jsondoc"
)

// maxFindings bounds the diagnostics of each severity that one Checker keeps, because a scene with the same fault in
// every entity needs only one repair.
const maxFindings = 20

// Unbounded is the upper end of a range that has none.
const Unbounded = math.MaxInt

// A Checker tests the shape of JSON values, and collects what is wrong so that one run reports it all.
// Each test reports whether it held, and an absent value fails it. The zero Checker is ready to use.
// It is not safe for concurrent use.
type Checker struct {
	// Code is that of the faults which Fail and the tests record.
	Code Code
	// Hint goes with each finding that has none of its own.
	Hint string
	// Anchor is the position of findings about values that nobody wrote, and that so have none.
	Anchor      Position
	Diagnostics Diagnostics

	faults, warnings, infos int
}

// count returns the counter of the findings of a severity.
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
	if !c.Takes(d.Severity) {
		return
	}
	*c.count(d.Severity)++
	d.Position = cmp.Or(d.Position, at)
	c.Diagnostics = append(c.Diagnostics, d)
}

// Report records a finding about a value.
func (c *Checker) Report(severity Severity, code Code, v jsondoc.Value, expected, actual, hint string) {
	// Finding a value's path takes time, so it is not done for a finding that would be dropped.
	if c.Takes(severity) {
		c.Add(c.finding(severity, code, v, expected, actual, hint), c.Anchor)
	}
}

func (c *Checker) finding(severity Severity, code Code, v jsondoc.Value, expected, actual, hint string) *Diagnostic {
	d := Fault(code, subjectOf(v), expected, actual, cmp.Or(hint, c.Hint))
	d.Severity = severity
	d.Position = v.Position()
	return d
}

func subjectOf(v jsondoc.Value) string { return cmp.Or(v.Path(), "the document") }

// Fail records that v is not what was expected, and returns false.
func (c *Checker) Fail(v jsondoc.Value, expected, hint string) bool {
	c.Report(Blocking, c.Code, v, expected, v.Describe(), hint)
	return false
}

// Need tests any condition about v. expected says what v should be, as in "a positive number".
func (c *Checker) Need(holds bool, v jsondoc.Value, expected string) bool {
	return holds || c.Fail(v, expected, "")
}

// Parse reads a JSON object.
func (c *Checker) Parse(text []byte) (jsondoc.Value, bool) {
	root, err := jsondoc.Parse(text)
	if syntax, ok := errors.AsType[*jsondoc.SyntaxError](err); ok {
		const hint = "repair the text at this position and save it as UTF-8"
		fault := Fault(c.Code, "the document", "JSON in UTF-8", syntax.Cause, hint)
		c.Add(fault.Saying("this is not valid JSON: %s", syntax.Cause), syntax.Position)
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

// Text returns a non-empty string, or "". It is a copy, so keeping it does not keep the document in memory.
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
	c.Fail(v, wording.Alternatives(choices), "")
	return ""
}

// Closed tests for an object, and reports each of its members that is not known.
// It returns true for any object, so that the caller goes on to the known members.
func (c *Checker) Closed(v jsondoc.Value, known ...string) bool {
	for name, member := range v.Members() {
		if !slices.Contains(known, name) && c.Takes(Blocking) {
			c.reportUnknown(name, member, known)
		}
	}
	return c.Object(v)
}

func (c *Checker) reportUnknown(name string, member jsondoc.Value, known []string) {
	hint := "remove it, or correct its name"
	for _, meant := range known {
		if strings.EqualFold(meant, name) {
			hint = "spell it " + strconv.Quote(meant)
		}
	}
	choices := wording.Alternatives(known)
	d := c.finding(Blocking, c.Code, member, "a field named "+choices, "the unknown field "+strconv.Quote(name), hint)
	c.Add(d.Saying("%s: the field %q is unknown; it can be %s", subjectOf(member), name, choices), c.Anchor)
}
