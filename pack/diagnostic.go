package pack

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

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

// A Diagnostic is one fault, with what a person needs to repair it. A cook
// leaves File empty, or relative to the declaration, so that its result does not
// depend on where that lies; finalize fills it in.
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

// Fault returns a blocking diagnostic about subject.
func Fault(code Code, subject, expected, actual, hint string) *Diagnostic {
	return &Diagnostic{
		Code: code, Severity: Blocking, Expected: expected, Actual: actual, Hint: hint,
		Message: subject + ": expected " + expected + ", found " + actual,
	}
}

// Diagnose returns a copy of the diagnostic in err, or words any other error as one.
func Diagnose(err error) *Diagnostic {
	if found, ok := errors.AsType[*Diagnostic](err); ok {
		return new(*found)
	}
	return Fault(CodeImportInternal, "the cook", "a result", err.Error(), "check the source file; if it is valid, report this as a bug of its producer")
}

// At places the diagnostic in a file, which is "" inside a cook.
func (d *Diagnostic) At(file string, position Position) *Diagnostic {
	d.File, d.Position = file, position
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
	} else if d.File != "" {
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

// FirstBlocking returns nil if none does.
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
		if duplicate.File = file; d.File != "" {
			duplicate.File = path.Join(path.Dir(file), d.File)
		}
		placed = append(placed, &duplicate)
	}
	return placed
}

// Sorted orders the list by place and drops repeats.
func (list Diagnostics) Sorted() Diagnostics {
	order := func(a, b *Diagnostic) int {
		if a.Severity == Info && b.Severity == Info {
			return 0 // the lines that one statement printed stay in their order
		}
		return cmp.Or(strings.Compare(string(a.Severity), string(b.Severity)), strings.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(list, func(a, b *Diagnostic) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column, order(a, b))
	})
	return slices.CompactFunc(list, func(a, b *Diagnostic) bool { return *a == *b && a.Severity != Info })
}

// Text formats the list for a terminal, each diagnostic with its hint.
func (list Diagnostics) Text() string {
	var text strings.Builder
	for _, d := range list {
		if text.WriteString(Printable(d.Error()) + "\n"); d.Hint != "" {
			text.WriteString("    hint: " + Printable(d.Hint) + "\n")
		}
	}
	return text.String()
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
