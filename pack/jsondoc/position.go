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

// A locator moves from its last answer to the next, so that locating every
// asset of a large one-line file stays linear.
type locator struct {
	text                 string
	offset, line, column int // line and column count from 0
}

func (l *locator) locate(offset int) Position {
	between, direction := l.text[min(offset, l.offset):max(offset, l.offset)], 1
	if offset < l.offset {
		direction = -1
	}
	if breaks := strings.Count(between, "\n"); breaks > 0 {
		l.line += direction * breaks
		l.column = utf8.RuneCountInString(l.text[strings.LastIndexByte(l.text[:offset], '\n')+1 : offset])
	} else {
		l.column += direction * utf8.RuneCountInString(between)
	}
	l.offset = offset
	return Position{l.line + 1, l.column + 1}
}

// Position is where the value starts or, if it is absent, the object that lacks it.
func (v Value) Position() Position {
	if v.doc == nil {
		return Position{}
	}
	return v.positionAt(int(v.doc.nodes[v.at].start))
}

func (v Value) positionAt(offset int) Position {
	if v.doc.generated {
		return Position{}
	}
	return v.doc.lines.locate(offset)
}

// Path names the value from the root, as in "assets[0].payload.kind".
func (v Value) Path() string {
	if v.doc == nil {
		return ""
	}
	var path strings.Builder
	holds := func(child Value) bool { return v.at < v.doc.nodes[child.at].next }
	for parent := (Value{doc: v.doc}); parent.at != v.at; {
		children := parent
		for name, child := range children.Members() {
			if holds(child) {
				path.WriteString("." + name)
				parent = child
				break
			}
		}
		for i, child := range children.Items() {
			if holds(child) {
				path.WriteString("[" + strconv.Itoa(i) + "]")
				parent = child
				break
			}
		}
	}
	if v.missing != "" {
		path.WriteString("." + v.missing)
	}
	return strings.TrimPrefix(path.String(), ".")
}

// A Span is a range of bytes in the text that was parsed.
type Span struct{ Start, End int }

// Span returns where an existing value is written.
func (v Value) Span() Span { return Span{int(v.doc.nodes[v.at].start), int(v.doc.nodes[v.at].end)} }

// NameSpan returns where the name of an object's member is written, with its quotes.
func (v Value) NameSpan() Span { return Value{doc: v.doc, at: v.at - 1}.Span() }
