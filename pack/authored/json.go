package authored

import (
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/pack/jsondoc"
)

// From converts parsed JSON. An absent value becomes nil.
func From(v jsondoc.Value) any {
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
			list[i] = From(item)
		}
		return list
	case jsondoc.Object:
		object := NewObject()
		for name, member := range v.Members() {
			object.Set(name, From(member))
		}
		return object
	}
	return nil
}

// JSON writes a value as a body has it: typed arrays as arrays of numbers, and what is not finite as null.
func JSON(value any) []byte { return appendValue(nil, value) }

// Describe says what a value is, briefly, for a diagnostic.
func Describe(value any) string {
	switch v := value.(type) {
	case nil:
		return "nothing"
	case Binary:
		return "a " + v.Class + " of " + strconv.Itoa(len(v.Data)) + " bytes"
	}
	const longest = 80
	text := string(JSON(value))
	characters := 0
	for offset := range text {
		if characters == longest {
			return text[:offset] + "…"
		}
		characters++
	}
	return text
}

func appendValue(dst []byte, value any) []byte {
	switch v := value.(type) {
	case bool:
		return strconv.AppendBool(dst, v)
	case float64:
		return appendNumber(dst, v, 64)
	case string:
		return appendString(dst, v)
	case []any:
		return appendList(dst, v, appendValue)
	case Binary:
		return appendBinary(dst, v)
	case *Object:
		if v != nil {
			return appendObject(dst, v)
		}
	}
	return append(dst, "null"...)
}

func appendString(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // The error only says that bytes which are not UTF-8 became U+FFFD.
	return dst
}

func appendList[T any](dst []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	dst = append(dst, '[')
	for i, item := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendItem(dst, item)
	}
	return append(dst, ']')
}

func appendObject(dst []byte, object *Object) []byte {
	dst = append(dst, '{')
	for i, name := range object.names {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendString(dst, name)
		dst = append(dst, ':')
		dst = appendValue(dst, object.values[name])
	}
	return append(dst, '}')
}

// appendBinary gives the elements of a Float32Array only the digits that tell one float32 from another.
func appendBinary(dst []byte, v Binary) []byte {
	bits := 64
	if v.Class == Float32 {
		bits = 32
	}
	return appendList(dst, Numbers[float64](v), func(dst []byte, number float64) []byte {
		return appendNumber(dst, number, bits)
	})
}

// appendNumber uses an exponent where JavaScript does.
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
