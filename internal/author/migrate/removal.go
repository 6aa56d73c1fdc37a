package migrate

import (
	"bytes"
	"strings"

	"github.com/tidwall/jsonc"

	"github.com/packcook/packcook/pack/jsondoc"
)

const whitespace = " \t\r\n"

// A removal is the members that one object loses, by their offsets. The comments around them stay.
type removal struct {
	object  jsondoc.Value
	members map[int]bool
}

func (e *editor) remove(object, member jsondoc.Value) {
	at := object.Span().Start
	if e.removals[at] == nil {
		e.removals[at] = &removal{object: object, members: map[int]bool{}}
	}
	e.removals[at].members[member.Span().Start] = true
}

// An entry is a member with the text around it, which holds only space, comments and a comma.
type entry struct {
	jsondoc.Value
	before, after jsondoc.Span
}

func entriesOf(object jsondoc.Value) (entries []entry) {
	gap := jsondoc.Span{Start: object.Span().Start + 1}
	for _, member := range object.Members() {
		gap.End = member.NameSpan().Start
		if len(entries) > 0 {
			entries[len(entries)-1].after = gap
		}
		after := jsondoc.Span{Start: member.Span().End, End: object.Span().End - 1}
		entries = append(entries, entry{Value: member, before: gap, after: after})
		gap = after
	}
	return entries
}

func (e *editor) spliceOut(r *removal) {
	entries := entriesOf(r.object)
	// The tail is the removed members that none which stays comes after.
	tail := len(entries)
	for tail > 0 && r.members[entries[tail-1].Span().Start] {
		tail--
	}
	for _, member := range entries[:tail] {
		if r.members[member.Span().Start] {
			e.cutMember(member)
			e.cutSpaceAfter(e.cutComma(member))
		}
	}
	if tail < len(entries) {
		e.cutTail(entries[:tail], entries[tail:])
	}
}

// cutTail removes the last members of an object, each with the space before it.
func (e *editor) cutTail(staying, tail []entry) {
	closingGap := tail[len(tail)-1].after
	if _, hasTrailingComma := e.commaIn(closingGap); !hasTrailingComma && len(staying) > 0 {
		e.cutComma(staying[len(staying)-1])
	}
	// A comment of one line needs the line end that follows it, unless the closing gap starts with another.
	isLineEndLeft := strings.Contains(e.between(closingGap), "\n") && !hasComment(e.between(closingGap))
	for i := len(tail) - 1; i >= 0; i-- {
		member := tail[i]
		before := e.between(member.before)
		isLineEndLeft = isLineEndLeft && !hasComment(e.inside(member))
		if isLineEndLeft || !hasComment(before) {
			e.splice(member.before.Start+len(strings.TrimRight(before, whitespace)), member.before.End, "")
		}
		isLineEndLeft = isLineEndLeft && !hasComment(before)
		e.cutMember(member)
		e.cutComma(member)
	}
}

// cutMember removes a member's name and value, and keeps any comment between the two.
func (e *editor) cutMember(member entry) {
	kept := ""
	if inside := e.inside(member); hasComment(inside) {
		colon := bytes.IndexByte(jsonc.ToJSON([]byte(inside)), ':')
		kept = inside[:colon] + inside[colon+1:]
	}
	e.splice(member.NameSpan().Start, member.Span().End, kept)
}

// cutComma removes the comma after a member, if there is one, and returns the offset that follows it.
func (e *editor) cutComma(member entry) int {
	comma, ok := e.commaIn(member.after)
	if !ok {
		return member.after.Start
	}
	e.splice(comma, comma+1, "")
	return comma + 1
}

func (e *editor) cutSpaceAfter(offset int) {
	rest := strings.TrimLeft(e.text[offset:], whitespace)
	e.splice(offset, len(e.text)-len(rest), "")
}

// commaIn finds the comma of a gap that is not in a comment.
func (e *editor) commaIn(gap jsondoc.Span) (offset int, ok bool) {
	at := bytes.IndexByte(jsonc.ToJSON([]byte(e.between(gap))), ',')
	return gap.Start + at, at >= 0
}

func (e *editor) between(gap jsondoc.Span) string { return e.text[gap.Start:gap.End] }

// inside returns what lies between a member's name and its value.
func (e *editor) inside(member entry) string {
	return e.text[member.NameSpan().End:member.Span().Start]
}

func hasComment(gap string) bool { return strings.Contains(gap, "/") }
