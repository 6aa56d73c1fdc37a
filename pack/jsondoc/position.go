package jsondoc

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Position counts lines and characters from 1. The zero Position is unknown.
type Position struct {
	Line   int `json:"line,omitzero"`
	Column int `json:"column,omitzero"`
}

// A locator turns offsets into positions. It moves from its last answer to the next, so that locating every asset of a
// large one-line file takes linear time.
type locator struct {
	text string
	// These are the last answer. The line and the column count from 0.
	offset, line, column int
}

func (l *locator) locate(offset int) Position {
	direction := 1
	if offset < l.offset {
		direction = -1
	}
	between := l.text[min(offset, l.offset):max(offset, l.offset)]
	if breaks := strings.Count(between, "\n"); breaks > 0 {
		lineStart := strings.LastIndexByte(l.text[:offset], '\n') + 1
		l.line += direction * breaks
		l.column = utf8.RuneCountInString(l.text[lineStart:offset])
	} else {
		l.column += direction * utf8.RuneCountInString(between)
	}
	l.offset = offset
	return Position{Line: l.line + 1, Column: l.column + 1}
}

func (d *document) positionAt(offset int) Position {
	if d.generated {
		return Position{}
	}
	return d.lines.locate(offset)
}

// Position is where the value starts or, if it is absent, where the object that lacks it starts.
func (v Value) Position() Position {
	if v.doc == nil {
		return Position{}
	}
	return v.doc.positionAt(int(v.doc.nodes[v.at].start))
}

// Path names the value from the root, as in "assets[0].payload.kind". It searches for the value, so it is not quick.
func (v Value) Path() string {
	if v.doc == nil {
		return ""
	}
	var path strings.Builder
	for ancestor := (Value{doc: v.doc}); ancestor.at != v.at; {
		step, child := ancestor.stepTowards(v)
		path.WriteString(step)
		ancestor = child
	}
	if v.missing != "" {
		path.WriteString("." + v.missing)
	}
	return strings.TrimPrefix(path.String(), ".")
}

// stepTowards returns the child of v that is or holds a descendant, and that child's part of a path.
func (v Value) stepTowards(descendant Value) (string, Value) {
	reaches := func(child Value) bool { return descendant.at < v.doc.nodes[child.at].next }
	for name, child := range v.Members() {
		if reaches(child) {
			return "." + name, child
		}
	}
	for i, child := range v.Items() {
		if reaches(child) {
			return "[" + strconv.Itoa(i) + "]", child
		}
	}
	panic("jsondoc: a value lies outside its ancestor")
}

// A Span is a range of bytes in the text that was parsed. It lets a tool edit a file and keep the rest as it is.
type Span struct {
	Start, End int
}

// Span returns where an existing value is written.
func (v Value) Span() Span {
	n := v.doc.nodes[v.at]
	return Span{Start: int(n.start), End: int(n.end)}
}

// NameSpan returns where the name of an object's member is written, with its quotes.
func (v Value) NameSpan() Span { return Value{doc: v.doc, at: v.at - 1}.Span() }
