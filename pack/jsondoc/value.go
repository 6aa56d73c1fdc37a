package jsondoc

import (
	"iter"
	"math"
	"strconv"
	"strings"
)

// A Type is one of JSON's six types, or Absent.
type Type byte

// The types of a Value.
const (
	Absent Type = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// A Value is a place in a document. Looking into a value of the wrong type
// finds nothing, so look-ups chain without checks. The zero Value is absent.
type Value struct {
	doc *document
	// at is the position of the value's node or, for an absent value, of the last one that a look-up found.
	at int32
	// missing is the member that this last one lacks. It is "" for a value that exists.
	missing string
}

// Type returns the value's JSON type.
func (v Value) Type() Type {
	if v.doc == nil || v.missing != "" {
		return Absent
	}
	switch v.doc.text[v.doc.nodes[v.at].start] {
	case '{':
		return Object
	case '[':
		return Array
	case '"':
		return String
	case 't', 'f':
		return Bool
	case 'n':
		return Null
	default:
		return Number
	}
}

// Exists reports whether the document has this value, even as null.
func (v Value) Exists() bool { return v.Type() != Absent }

// Get returns the member with a name, which should not be empty.
func (v Value) Get(name string) Value {
	if v.Type() == Object {
		nodes := v.doc.nodes
		for at := v.at + 1; at < nodes[v.at].next; at = nodes[at+1].next {
			// Most names differ in their first byte, and so need no unquoting.
			first := v.doc.text[nodes[at].start+1]
			mayMatch := name == "" || first == name[0] || first == '\\'
			if mayMatch && v.doc.unquote(at) == name {
				return Value{doc: v.doc, at: at + 1}
			}
		}
	}
	if v.missing == "" {
		v.missing = name
	}
	return v
}

// Members yields an object's members in the order written.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Type() != Object {
			return
		}
		nodes := v.doc.nodes
		for at := v.at + 1; at < nodes[v.at].next; at = nodes[at+1].next {
			if !yield(v.doc.unquote(at), Value{doc: v.doc, at: at + 1}) {
				return
			}
		}
	}
}

// Items yields an array's items.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if v.Type() != Array {
			return
		}
		nodes := v.doc.nodes
		i := 0
		for at := v.at + 1; at < nodes[v.at].next; at = nodes[at].next {
			if !yield(i, Value{doc: v.doc, at: at}) {
				return
			}
			i++
		}
	}
}

// Len counts the items of an array or the members of an object, by walking them.
func (v Value) Len() int {
	kind := v.Type()
	if kind != Array && kind != Object {
		return 0
	}
	count := 0
	nodes := v.doc.nodes
	for at := v.at + 1; at < nodes[v.at].next; at = nodes[at].next {
		count++
	}
	if kind == Object {
		return count / 2
	}
	return count
}

// Text returns a string's content, or "". It shares the document's memory.
func (v Value) Text() string {
	if v.Type() != String {
		return ""
	}
	return v.doc.unquote(v.at)
}

// True reports whether the value is the literal true.
func (v Value) True() bool { return v.Type() == Bool && v.doc.raw(v.at) == "true" }

// Float returns a number that is finite as a float64.
func (v Value) Float() (float64, bool) {
	if v.Type() != Number {
		return 0, false
	}
	number, err := strconv.ParseFloat(v.doc.raw(v.at), 64)
	return number, err == nil
}

// Int returns a whole number that JavaScript holds exactly, however it is spelled.
func (v Value) Int() (int, bool) {
	number, ok := v.Float()
	if !ok || number != math.Trunc(number) || math.Abs(number) > 1<<53 {
		return 0, false
	}
	return int(number), true
}

// Describe says what the value is, briefly, for a diagnostic.
func (v Value) Describe() string {
	switch v.Type() {
	case Absent:
		return "nothing"
	case Object:
		return "an object"
	case Array:
		return "an array of " + strconv.Itoa(v.Len())
	default:
		const longest = 80
		raw := v.doc.raw(v.at)
		if len(raw) > longest {
			return strings.ToValidUTF8(raw[:longest], "") + "…"
		}
		return raw
	}
}
