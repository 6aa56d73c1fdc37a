package jsondoc

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A document is a valid JSON text and its values.
type document struct {
	text string
	// nodes lists the values in the order in which they start, so the root is first.
	nodes []node
	// generated says that nobody wrote the text, so positions in it would help nobody.
	generated bool
	lines     locator

	// These hold the edits that Replace and Add have made, as JSON, by the position of a node.
	replaced map[int32]string
	added    map[int32]string
}

// A node is the value at text[start:end]. Its descendants follow it in the list, up to the position next.
// In an object, each member is two nodes: its name, and then its value.
type node struct {
	start, end, next int32
}

// index builds the nodes, and returns the root. It trusts the text to be valid.
func (d *document) index() (Value, error) {
	text := d.text
	nodes := make([]node, 0, len(text)/16+4)
	// open holds the positions of the containers whose end is yet to come.
	open := make([]int32, 0, 16)
	for i := 0; i < len(text); i++ {
		start := i
		switch text[i] {
		case ' ', '\n', '\t', '\r', ',', ':':
			continue
		case '}', ']':
			closed := &nodes[open[len(open)-1]]
			closed.end = int32(i + 1)
			closed.next = int32(len(nodes))
			open = open[:len(open)-1]
			continue
		case '{', '[':
			if len(open) == maxDepth {
				return Value{}, &SyntaxError{Position: d.positionAt(i), Cause: TooDeep}
			}
			open = append(open, int32(len(nodes)))
		case '"':
			i = closingQuote(text, i)
		default:
			i = lastOfLiteral(text, i)
		}
		nodes = append(nodes, node{start: int32(start), end: int32(i + 1), next: int32(len(nodes) + 1)})
	}
	d.nodes = nodes
	return Value{doc: d}, nil
}

// closingQuote returns the offset of the quote that ends the string which starts at start.
func closingQuote(text string, start int) int {
	i := start + 1
	for text[i] != '"' {
		if text[i] == '\\' {
			i++
		}
		i++
	}
	return i
}

// lastOfLiteral returns the offset of the last byte of the number, true, false or null which starts at start.
func lastOfLiteral(text string, start int) int {
	end := start + 1
	for end < len(text) && text[end] > ' ' && text[end] != ',' && text[end] != ']' && text[end] != '}' {
		end++
	}
	return end - 1
}

// raw returns the text of a node.
func (d *document) raw(at int32) string {
	return d.text[d.nodes[at].start:d.nodes[at].end]
}

// unquote returns the content of a node that is a string.
func (d *document) unquote(at int32) string {
	quoted := d.raw(at)
	if strings.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	plain, _ := jsontext.AppendUnquote(nil, quoted) // The text is valid.
	return string(plain)
}
