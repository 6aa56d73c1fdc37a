package pack

import "github.com/packcook/packcook/internal/format/wording"

// SourceKeyForm describes the keys from which GUIDs are derived.
const SourceKeyForm = wording.SourceKeyForm

// Alternatives words a list of choices, as in `"a", "b" or "c"`.
func Alternatives(choices []string) string { return wording.Alternatives(choices) }

// Among reports whether a list of the form "a|b" has the given item.
func Among(list, item string) bool { return wording.Among(list, item) }

// Printable escapes control characters, so that a name cannot command a terminal.
func Printable(text string) string { return wording.Printable(text) }
