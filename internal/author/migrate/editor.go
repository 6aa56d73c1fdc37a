package migrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/packcook/packcook/pack/jsondoc"
)

// An editor collects changes of a JSON text, and makes them all at once. No two of them may overlap.
type editor struct {
	text    string
	splices []splice
	// removals are by the offset of their objects. They become splices last, since which comma goes with a member
	// depends on the members that stay.
	removals map[int]*removal
	// forms counts the old forms that the changes replace.
	forms map[string]int
}

// A splice puts other text in the place of a span, which may be empty.
type splice struct {
	jsondoc.Span
	text string
}

func newEditor(text []byte) *editor {
	return &editor{text: string(text), removals: map[int]*removal{}, forms: map[string]int{}}
}

// result returns the text with all the changes.
func (e *editor) result() []byte {
	for _, r := range e.removals {
		e.spliceOut(r)
	}
	slices.SortStableFunc(e.splices, func(a, b splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var text []byte
	copied := 0
	for _, s := range e.splices {
		// Two removals may both take the space that lies between them.
		text = append(text, e.text[copied:max(copied, s.Start)]...)
		text = append(text, s.text...)
		copied = max(copied, s.End)
	}
	return append(text, e.text[copied:]...)
}

func (e *editor) splice(start, end int, text string) {
	e.splices = append(e.splices, splice{Span: jsondoc.Span{Start: start, End: end}, text: text})
}

// written returns a value as it was typed.
func (e *editor) written(v jsondoc.Value) string { return e.text[v.Span().Start:v.Span().End] }

func (e *editor) replace(v jsondoc.Value, text string) { e.splice(v.Span().Start, v.Span().End, text) }

func (e *editor) rename(member jsondoc.Value, name string) {
	e.splice(member.NameSpan().Start, member.NameSpan().End, jsondoc.Quote(name))
}

// addAfter adds a member, spaced as the one that it follows.
func (e *editor) addAfter(member jsondoc.Value, name, value string) {
	end := member.Span().End
	e.splice(end, end, ","+e.separator(member)+jsondoc.Quote(name)+e.colon(member)+value)
}

// colon returns what parts a name from its value in the style of a member.
func (e *editor) colon(member jsondoc.Value) string {
	if member.NameSpan().End+1 == member.Span().Start {
		return ":"
	}
	return ": "
}

// separator returns the space that follows a comma in the style of a member.
func (e *editor) separator(member jsondoc.Value) string {
	return cmp.Or(e.lineBreakBefore(member), e.colon(member)[1:])
}

// lineBreakBefore returns the line end and the indentation before a member, or "" if it does not start a line.
func (e *editor) lineBreakBefore(member jsondoc.Value) string {
	start := member.NameSpan().Start
	before := strings.TrimRight(e.text[:start], " \t")
	before, startsLine := strings.CutSuffix(before, "\n")
	if !startsLine {
		return ""
	}
	return e.text[len(strings.TrimSuffix(before, "\r")):start]
}

// indentUnit returns how much further a member that starts a line is indented than the end of its object.
func (e *editor) indentUnit(object, member jsondoc.Value) string {
	closing := object.Span().End - 1
	outer := e.text[len(strings.TrimRight(e.text[:closing], " \t")):closing]
	inner := strings.TrimLeft(e.lineBreakBefore(member), "\r\n")
	return strings.TrimPrefix(inner, outer)
}

// nested writes members as an object of their own, to stand where one member of an object does.
func (e *editor) nested(object, place jsondoc.Value, members []string) string {
	lineBreak := e.lineBreakBefore(place)
	if lineBreak == "" {
		space := e.separator(place)
		return "{" + space + strings.Join(members, ","+space) + space + "}"
	}
	inside := lineBreak + strings.Join(members, ","+lineBreak)
	return "{" + strings.ReplaceAll(inside, "\n", "\n"+e.indentUnit(object, place)) + lineBreak + "}"
}

// gather puts one new member in the place of the first of some others, and removes the rest.
func (e *editor) gather(object jsondoc.Value, members []jsondoc.Value, name, value string) {
	e.rename(members[0], name)
	e.replace(members[0], value)
	for _, member := range members[1:] {
		e.remove(object, member)
	}
}

// present returns the members of an object that have one of the names, in the order in which they are written.
func present(object jsondoc.Value, names ...string) (members []jsondoc.Value) {
	for name, member := range object.Members() {
		if slices.Contains(names, name) {
			members = append(members, member)
		}
	}
	return members
}
