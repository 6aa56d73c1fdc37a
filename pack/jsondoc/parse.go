// Package jsondoc reads JSON into a tree that remembers where each value was
// written, so that a diagnostic can point at it, and writes it back minified
// with its key order and number spelling intact.
//
// A document is not safe for concurrent use.
package jsondoc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/jsonc"
)

// Limits past which Parse refuses a document.
const (
	MaxBytes = 512 << 20
	MaxDepth = 256
)

// A SyntaxError says where and why a text is not JSON.
type SyntaxError struct {
	Position
	Cause string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Cause)
}

// A node spans text[start:end]. Its descendants follow it, up to index next;
// in an object each value follows the node of its name.
type node struct {
	start, end, next int32
}

type document struct {
	text      string
	nodes     []node
	generated bool
	lines     locator
	replaced  map[int32]string
	added     map[int32]string
}

// Parse reads UTF-8 text that a person wrote. Comments and trailing commas are
// allowed; a repeated member name is not. The error is a *SyntaxError.
func Parse(text []byte) (Value, error) {
	if len(text) > MaxBytes {
		return Value{}, tooLarge(text)
	}
	plain := jsonc.ToJSON(text)
	doc := &document{text: string(plain)}
	doc.lines.text = doc.text
	if offset, cause := validate(plain); cause != "" {
		if spoiled := Spoiled(text); spoiled != nil {
			return Value{}, spoiled
		}
		return Value{}, &SyntaxError{doc.lines.locate(offset), cause}
	}
	return doc.index()
}

// From marshals a Go value into a document. Its values have no position.
func From(value any) (Value, error) {
	text, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return Value{}, err
	}
	return (&document{text: string(text), generated: true}).index()
}

// Generated reads JSON that a program wrote. Its values have no position.
func Generated(text []byte) (Value, error) {
	if len(text) > MaxBytes {
		return Value{}, tooLarge(text)
	}
	if _, cause := validate(text); cause != "" {
		return Value{}, &SyntaxError{Cause: cause}
	}
	return (&document{text: string(text), generated: true}).index()
}

func tooLarge(text []byte) error {
	return &SyntaxError{Position{1, 1}, fmt.Sprintf("%d bytes of JSON, past the limit of %d MiB", len(text), MaxBytes>>20)}
}

// TooDeep is the Cause of a document past MaxDepth.
var TooDeep = fmt.Sprintf("nesting past the limit of %d levels", MaxDepth)

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

func validate(text []byte) (offset int, cause string) {
	decoder := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(decoder)
	defer decoder.Reset(new(bytes.Buffer))
	decoder.Reset(bytes.NewBuffer(text))
	_, err := decoder.ReadValue()
	syntax, positioned := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case err == nil:
		if rest := bytes.TrimLeft(text[decoder.InputOffset():], " \t\r\n"); len(rest) > 0 {
			return len(text) - len(rest), "more text after the end of the document"
		}
		return 0, ""
	case errors.Is(err, io.ErrUnexpectedEOF):
		return len(text), "the file ends in the middle of a value"
	case errors.Is(err, jsontext.ErrDuplicateName):
		return int(syntax.ByteOffset), fmt.Sprintf("the name %q twice in one object", syntax.JSONPointer.LastToken())
	case positioned && strings.Count(string(syntax.JSONPointer), "/") >= MaxDepth:
		return int(syntax.ByteOffset), TooDeep
	case positioned && strayBackslash(text, int(syntax.ByteOffset)):
		return int(syntax.ByteOffset), `a single backslash; in a path, write / or \\`
	case positioned:
		return int(syntax.ByteOffset), syntax.Err.Error()
	default:
		return 0, "an empty file"
	}
}

// strayBackslash reports whether a fault is a bad escape, or a string that runs on since its last quote was escaped.
func strayBackslash(text []byte, offset int) bool {
	line, rest := text[bytes.LastIndexByte(text[:offset], '\n')+1:offset], text[offset:]
	return bytes.HasPrefix(rest, []byte(`\`)) || bytes.HasPrefix(rest, []byte("\n")) && bytes.Contains(line, []byte(`\"`))
}

// index builds the nodes of a text that is known to be valid.
func (d *document) index() (Value, error) {
	text := d.text
	nodes := make([]node, 0, len(text)/16+4)
	open := make([]int32, 0, 16)
	for i := 0; i < len(text); i++ {
		start := i
		switch text[i] {
		case ' ', '\n', '\t', '\r', ',', ':':
			continue
		case '{', '[':
			if len(open) == MaxDepth {
				return Value{}, &SyntaxError{Value{doc: d}.positionAt(i), TooDeep}
			}
			open = append(open, int32(len(nodes)))
		case '}', ']':
			closed := &nodes[open[len(open)-1]]
			closed.end, closed.next = int32(i+1), int32(len(nodes))
			open = open[:len(open)-1]
			continue
		case '"':
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		default:
			for i+1 < len(text) && text[i+1] > ' ' && text[i+1] != ',' && text[i+1] != ']' && text[i+1] != '}' {
				i++
			}
		}
		nodes = append(nodes, node{int32(start), int32(i + 1), int32(len(nodes) + 1)})
	}
	d.nodes = nodes
	return Value{doc: d}, nil
}

func (d *document) raw(at int32) string {
	return d.text[d.nodes[at].start:d.nodes[at].end]
}

func (d *document) unquote(at int32) string {
	quoted := d.raw(at)
	if strings.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	plain, _ := jsontext.AppendUnquote(nil, quoted) // validated by Parse
	return string(plain)
}
