// Package jsondoc reads JSON into a tree that remembers where each value was written, so that a diagnostic can point
// at it. It writes the tree back minified, with its key order and number spelling intact.
//
// A document is its text and one flat list of nodes, so parsing allocates little, and nothing is converted until it is
// asked for. A document is not safe for concurrent use, even for reading.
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

// MaxBytes is the size past which a text is refused.
const MaxBytes = 512 << 20

// maxDepth bounds nesting, so that code which walks a document by recursion is safe.
const maxDepth = 256

// TooDeep is the Cause of the SyntaxError for a document that is nested too deeply.
var TooDeep = fmt.Sprintf("nesting past the limit of %d levels", maxDepth)

// A SyntaxError says where and why a text is not JSON.
type SyntaxError struct {
	Position
	Cause string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Cause)
}

// Parse reads UTF-8 text that a person wrote. Comments and trailing commas are allowed, but a repeated member name is
// not. The error is a *SyntaxError.
func Parse(text []byte) (Value, error) {
	if len(text) > MaxBytes {
		return Value{}, tooLarge(text)
	}
	// This replaces comments and trailing commas with spaces, so positions do not move.
	plain := jsonc.ToJSON(text)
	doc := &document{text: string(plain)}
	doc.lines.text = doc.text

	offset, cause := validate(plain)
	if cause == "" {
		return doc.index()
	}
	if spoiled := Spoiled(text); spoiled != nil {
		return Value{}, spoiled
	}
	return Value{}, &SyntaxError{Position: doc.lines.locate(offset), Cause: cause}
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
	cause := fmt.Sprintf("%d bytes of JSON, past the limit of %d MiB", len(text), MaxBytes>>20)
	return &SyntaxError{Position: Position{Line: 1, Column: 1}, Cause: cause}
}

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// validate says where and why a text is not one JSON value. The cause is "" if it is one.
func validate(text []byte) (offset int, cause string) {
	decoder := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(decoder)
	defer decoder.Reset(new(bytes.Buffer)) // The pool must not keep the text in memory.
	decoder.Reset(bytes.NewBuffer(text))

	if _, err := decoder.ReadValue(); err != nil {
		return explain(text, err)
	}
	if rest := bytes.TrimLeft(text[decoder.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return len(text) - len(rest), "more text after the end of the document"
	}
	return 0, ""
}

// explain words the decoder's error for the person who wrote the text.
func explain(text []byte, err error) (offset int, cause string) {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return len(text), "the file ends in the middle of a value"
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return 0, "an empty file"
	}
	offset = int(syntax.ByteOffset)
	switch {
	case errors.Is(err, jsontext.ErrDuplicateName):
		return offset, fmt.Sprintf("the name %q twice in one object", syntax.JSONPointer.LastToken())
	case strings.Count(string(syntax.JSONPointer), "/") >= maxDepth:
		return offset, TooDeep
	case isStrayBackslash(text, offset):
		return offset, `a single backslash; in a path, write / or \\`
	default:
		return offset, syntax.Err.Error()
	}
}

// isStrayBackslash reports whether a fault is a bad escape, or a string that runs on since its last quote was escaped.
func isStrayBackslash(text []byte, offset int) bool {
	rest := text[offset:]
	if bytes.HasPrefix(rest, []byte(`\`)) {
		return true
	}
	line := text[bytes.LastIndexByte(text[:offset], '\n')+1 : offset]
	return bytes.HasPrefix(rest, []byte("\n")) && bytes.Contains(line, []byte(`\"`))
}
