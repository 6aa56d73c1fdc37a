package authored

import (
	"errors"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/packcook/packcook/pack/jsondoc"
)

// binaryKey marks a Binary in a Message: {"$binary": position, "class": name}.
const binaryKey = "$binary"

// A Message is a value on its way to or from another program: JSON, with the
// bytes of its typed arrays beside it.
type Message struct {
	JSON  []byte
	Blobs [][]byte
}

// Encode returns the message that carries a value.
func Encode(value any) Message {
	w := writer{blobs: [][]byte{}}
	return Message{w.append(nil, value), w.blobs}
}

// Decode returns the value that a message carries.
func (m Message) Decode() (any, error) {
	root, err := jsondoc.Generated(m.JSON)
	if err != nil {
		return nil, err
	}
	return decode(root, m.Blobs), nil
}

// BlobSizes reads the `blobs` member with which a frame announces the bytes that follow it.
func (m Message) BlobSizes() (sizes []int, err error) {
	root, err := jsondoc.Generated(m.JSON)
	if err == nil && root.Get("op").Text() == "" {
		err = errors.New("a frame with no op")
	}
	for _, item := range root.Get("blobs").Items() {
		size, _ := item.Int()
		sizes = append(sizes, max(size, 0))
	}
	return sizes, err
}

// From converts parsed JSON.
func From(v jsondoc.Value) any { return decode(v, nil) }

func decode(v jsondoc.Value, blobs [][]byte) any {
	switch v.Type() {
	case jsondoc.Bool:
		return v.True()
	case jsondoc.Number:
		number, _ := v.Float()
		return number
	case jsondoc.String:
		return v.Text()
	case jsondoc.Array:
		list := make([]any, v.Len())
		for i, item := range v.Items() {
			list[i] = decode(item, blobs)
		}
		return list
	case jsondoc.Object:
		if at, ok := v.Get(binaryKey).Int(); ok && at >= 0 && at < len(blobs) {
			return Binary{v.Get("class").Text(), blobs[at]}
		}
		object := NewObject()
		for name, member := range v.Members() {
			object.Set(name, decode(member, blobs))
		}
		return object
	}
	return nil
}

// JSON writes a value as a Pack body has it: typed arrays as arrays of numbers, and what is not finite as null.
func JSON(value any) []byte { return (&writer{}).append(nil, value) }

// Describe says what a value is, briefly, for a diagnostic.
func Describe(value any) string {
	switch v := value.(type) {
	case nil:
		return "nothing"
	case Binary:
		return "a " + v.Class + " of " + strconv.Itoa(len(v.Data)) + " bytes"
	}
	text := JSON(value)
	if utf8.RuneCount(text) > 80 {
		return string([]rune(string(text[:min(len(text), 320)]))[:80]) + "…"
	}
	return string(text)
}

// A writer keeps typed arrays apart if blobs is not nil.
type writer struct{ blobs [][]byte }

func (w *writer) append(dst []byte, value any) []byte {
	switch v := value.(type) {
	case bool:
		return strconv.AppendBool(dst, v)
	case float64:
		return appendNumber(dst, v, 64)
	case string:
		return jsondoc.AppendQuote(dst, v)
	case []any:
		return jsondoc.AppendList(dst, v, func(dst []byte, item *any) []byte { return w.append(dst, *item) })
	case Binary:
		return w.appendBinary(dst, v)
	case *Object:
		if v == nil {
			break
		}
		dst = append(dst, '{')
		for i, name := range v.names {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = w.append(append(jsondoc.AppendQuote(dst, name), ':'), v.values[name])
		}
		return append(dst, '}')
	}
	return append(dst, "null"...)
}

func (w *writer) appendBinary(dst []byte, v Binary) []byte {
	if w.blobs != nil {
		w.blobs = append(w.blobs, v.Data)
		return w.append(dst, NewObject(binaryKey, len(w.blobs)-1, "class", v.Class))
	}
	bits := 64
	if v.Class == Float32 {
		bits = 32
	}
	return jsondoc.AppendList(dst, Numbers[float64](v), func(dst []byte, number *float64) []byte { return appendNumber(dst, *number, bits) })
}

func appendNumber(dst []byte, number float64, bits int) []byte {
	switch size := math.Abs(number); {
	case math.IsNaN(number) || math.IsInf(number, 0):
		return append(dst, "null"...)
	case size == 0:
		return append(dst, '0')
	case size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(dst, number, 'e', -1, bits)
	default:
		return strconv.AppendFloat(dst, number, 'f', -1, bits)
	}
}
