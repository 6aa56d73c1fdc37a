// Package jsonout writes the minified JSON that packcook ships: index rows, bodies and receipts.
//
// Members come out in the order of the calls, so the bytes depend on nothing else. It uses no reflection and allocates
// only to grow its buffer, because every edit rewrites the whole index. The caller is trusted to close what it opens,
// and to give member names that need no escaping.
package jsonout

import (
	"encoding/binary"
	"encoding/hex"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A Writer appends JSON to Bytes. It puts a comma before each member or item but the first of its container.
//
// Member and Item start a value and return the Writer, so that one line writes one member:
//
//	w.Member("kind").String(kind)
type Writer struct {
	Bytes []byte
}

// Item starts the next value of an array.
func (w *Writer) Item() *Writer {
	if last := w.Bytes[len(w.Bytes)-1]; last != '{' && last != '[' {
		w.Bytes = append(w.Bytes, ',')
	}
	return w
}

// Member starts the next member of an object.
func (w *Writer) Member(name string) *Writer {
	if w.Bytes[len(w.Bytes)-1] != '{' {
		w.Bytes = append(w.Bytes, ',')
	}
	w.Bytes = append(w.Bytes, '"')
	w.Bytes = append(w.Bytes, name...)
	w.Bytes = append(w.Bytes, '"', ':')
	return w
}

// Key is Member for a name that comes from a user, and so may need escaping.
func (w *Writer) Key(name string) *Writer {
	w.Item().String(name)
	w.Bytes = append(w.Bytes, ':')
	return w
}

// BeginObject opens an object.
func (w *Writer) BeginObject() { w.Bytes = append(w.Bytes, '{') }

// EndObject closes an object.
func (w *Writer) EndObject() { w.Bytes = append(w.Bytes, '}') }

// BeginArray opens an array.
func (w *Writer) BeginArray() { w.Bytes = append(w.Bytes, '[') }

// EndArray closes an array.
func (w *Writer) EndArray() { w.Bytes = append(w.Bytes, ']') }

// Raw writes text that is JSON already.
func (w *Writer) Raw(json string) { w.Bytes = append(w.Bytes, json...) }

// Value writes a parsed value.
func (w *Writer) Value(v jsondoc.Value) { w.Bytes = v.AppendTo(w.Bytes) }

// String writes a string. Bytes that are not UTF-8 become U+FFFD.
func (w *Writer) String(text string) {
	w.Bytes, _ = jsontext.AppendQuote(w.Bytes, text) // The error only tells of those bytes.
}

// Word writes a string that needs no escaping, such as one of the engine's keywords.
func (w *Writer) Word(text string) {
	w.Bytes = append(w.Bytes, '"')
	w.Bytes = append(w.Bytes, text...)
	w.Bytes = append(w.Bytes, '"')
}

// Int writes a whole number.
func (w *Writer) Int(number int64) { w.Bytes = strconv.AppendInt(w.Bytes, number, 10) }

// Bool writes true or false.
func (w *Writer) Bool(value bool) { w.Bytes = strconv.AppendBool(w.Bytes, value) }

// GUID writes a GUID in lowercase.
func (w *Writer) GUID(guid pack.GUID) {
	w.Bytes = append(w.Bytes, '"')
	w.Bytes, _ = guid.AppendText(w.Bytes) // It never fails.
	w.Bytes = append(w.Bytes, '"')
}

// Digest writes the string "blake3:<hex>".
func (w *Writer) Digest(digest *pack.Digest) { w.Hex("blake3:", digest[:]) }

// SHA256 writes the string "sha256:<hex>".
func (w *Writer) SHA256(digest *pack.SHA256) { w.Hex("sha256:", digest[:]) }

// Hex writes a string of a prefix and up to 32 bytes in hexadecimal.
func (w *Writer) Hex(prefix string, data []byte) {
	var digits [2 * len(pack.Digest{})]byte
	for i, b := range data {
		binary.BigEndian.PutUint16(digits[2*i:], digitPairs[b])
	}
	w.Bytes = append(w.Bytes, '"')
	w.Bytes = append(w.Bytes, prefix...)
	w.Bytes = append(w.Bytes, digits[:2*len(data)]...)
	w.Bytes = append(w.Bytes, '"')
}

// digitPairs holds each byte in hexadecimal. Half of the index is digests, and a look-up is faster than package hex.
var digitPairs = func() (pairs [256]uint16) {
	for b := range pairs {
		pairs[b] = binary.BigEndian.Uint16(hex.AppendEncode(nil, []byte{byte(b)}))
	}
	return pairs
}()

// OptionalString writes a member, unless its text is empty.
func (w *Writer) OptionalString(name, text string) {
	if text != "" {
		w.Member(name).String(text)
	}
}

// OptionalRaw writes a member that is JSON already, unless its text is empty.
func (w *Writer) OptionalRaw(name, json string) {
	if json != "" {
		w.Member(name).Raw(json)
	}
}
