package pack

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A Severity says whether a diagnostic stops the build.
type Severity string

// The severities, in the engine's words.
const (
	Blocking Severity = "blocking"
	Warning  Severity = "warning"
	Info     Severity = "info"
)

// A Position is a line and column in a declaration.
type Position = jsondoc.Position

// A Diagnostic is one finding, with what a person needs to repair it. It is also an error.
//
// A cook leaves File empty, or relative to the declaration, so that its result does not depend on where that lies.
// Diagnostics.In then places it in the project.
type Diagnostic struct {
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	File     string   `json:"file,omitempty"`
	Position
	Message  string `json:"message"`
	Expected string `json:"expected"`
	Actual   string `json:"actual"`
	Hint     string `json:"hint"`
}

// Fault returns a blocking diagnostic, whose message is "subject: expected …, found …".
// Where that does not read well, follow it with Saying.
func Fault(code Code, subject, expected, actual, hint string) *Diagnostic {
	return &Diagnostic{
		Code:     code,
		Severity: Blocking,
		Message:  subject + ": expected " + expected + ", found " + actual,
		Expected: expected,
		Actual:   actual,
		Hint:     hint,
	}
}

// Diagnose returns a copy of the diagnostic in err, or words any other error as a failure of a cook.
func Diagnose(err error) *Diagnostic {
	if found, ok := errors.AsType[*Diagnostic](err); ok {
		return new(*found)
	}
	const hint = "check the source file; if it is valid, report this as a bug of its producer"
	return Fault(CodeImportInternal, "the cook", "a result", err.Error(), hint).Saying("the cook failed: %v", err)
}

// At places the diagnostic in a file, which is "" inside a cook.
func (d *Diagnostic) At(file string, position Position) *Diagnostic {
	d.File = file
	d.Position = position
	return d
}

// Saying replaces the message with a sentence of the caller's own, and keeps the structured fields.
// A terminal shows only the place, the message, the code and the hint, so the sentence must name
// the subject and whatever a person needs of Expected and Actual.
func (d *Diagnostic) Saying(format string, args ...any) *Diagnostic {
	d.Message = fmt.Sprintf(format, args...)
	return d
}

// AsWarning lowers the diagnostic to a warning.
func (d *Diagnostic) AsWarning() *Diagnostic {
	d.Severity = Warning
	return d
}

// Place returns what goes before the message: the file, line and column, as far as they are known.
func (d *Diagnostic) Place() string {
	if d.Line > 0 {
		return fmt.Sprintf("%s:%d:%d: ", d.File, d.Line, d.Column)
	}
	if d.File != "" {
		return d.File + ": "
	}
	return ""
}

// Error formats the diagnostic as compilers do.
func (d *Diagnostic) Error() string {
	level := "error"
	if d.Severity != Blocking {
		level = string(d.Severity)
	}
	return fmt.Sprintf("%s%s: %s [%s]", d.Place(), level, d.Message, d.Code)
}

// Diagnostics is a list of faults and warnings.
type Diagnostics []*Diagnostic

// Blocked reports whether any diagnostic stops the build.
func (list Diagnostics) Blocked() bool { return list.FirstBlocking() != nil }

// FirstBlocking returns the first diagnostic that stops the build, or nil.
func (list Diagnostics) FirstBlocking() *Diagnostic {
	if i := slices.IndexFunc(list, func(d *Diagnostic) bool { return d.Severity == Blocking }); i >= 0 {
		return list[i]
	}
	return nil
}

// In returns copies of the diagnostics, placed in or relative to file.
func (list Diagnostics) In(file string) Diagnostics {
	var placed Diagnostics
	for _, d := range list {
		duplicate := *d
		duplicate.File = file
		if d.File != "" {
			duplicate.File = path.Join(path.Dir(file), d.File)
		}
		placed = append(placed, &duplicate)
	}
	return placed
}

// Sorted orders the list by place and drops repeats, in the list's own memory.
func (list Diagnostics) Sorted() Diagnostics {
	slices.SortStableFunc(list, compareDiagnostics)
	// A script may well print one line twice.
	return slices.CompactFunc(list, func(a, b *Diagnostic) bool { return *a == *b && a.Severity != Info })
}

func compareDiagnostics(a, b *Diagnostic) int {
	byPlace := cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	// The lines that one statement of a script printed stay in their order.
	if a.Severity == Info && b.Severity == Info {
		return byPlace
	}
	return cmp.Or(byPlace, cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Message, b.Message))
}

// Text formats the list for a terminal, each diagnostic with its hint. Control characters are escaped.
func (list Diagnostics) Text() string {
	var text strings.Builder
	for i, d := range list {
		text.WriteString(wording.Printable(d.Error()) + "\n")
		// An art pack can bring hundreds of like notices in a row, and the last one's hint serves them all.
		isHintToCome := d.Severity == Info && i+1 < len(list) && list[i+1].Hint == d.Hint
		if d.Hint != "" && !isHintToCome {
			text.WriteString("    hint: " + wording.Printable(d.Hint) + "\n")
		}
	}
	return text.String()
}
