// Package fbxfile writes FBX files for tests, in the binary form and as text.
package fbxfile

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strings"
)

// A Record has values of these types: int, float64, byte, string, Name, []byte, and lists of int32, int64, float32 and
// float64.
type Record struct {
	Name     string
	Values   []any
	Children []*Record
}

// A Name is that of an object, with its class.
type Name struct{ Class, Name string }

// Bits are numbers that the text form writes as the integers with the same bits.
type Bits []float32

// Add appends a record to those inside this one, and returns it.
func (r *Record) Add(name string, values ...any) *Record {
	child := &Record{Name: name, Values: values}
	r.Children = append(r.Children, child)
	return child
}

// Text returns the text form of the records inside this one.
func (r *Record) Text() string { return "; FBX 7.5.0 project file\n" + r.textInside("") }

func (r *Record) textInside(indent string) string {
	var text strings.Builder
	for _, child := range r.Children {
		var values []string
		for _, value := range child.Values {
			values = append(values, valueText(value))
		}
		fmt.Fprintf(&text, "%s%s: %s", indent, child.Name, strings.Join(values, ", "))
		if len(child.Children) > 0 {
			fmt.Fprintf(&text, " {\n%s%s}", child.textInside(indent+"\t"), indent)
		}
		text.WriteString("\n")
	}
	return text.String()
}

func valueText(value any) string {
	switch value := value.(type) {
	case int, float64:
		return fmt.Sprint(value)
	case byte:
		return string(rune(value))
	case string:
		return `"` + strings.ReplaceAll(value, `"`, "&quot;") + `"`
	case Name:
		return valueText(value.Class + "::" + value.Name)
	case []byte:
		return ",\n" + valueText(base64.StdEncoding.EncodeToString(value))
	case Bits:
		var words []int32
		for _, number := range value {
			words = append(words, int32(math.Float32bits(number)))
		}
		return valueText(words)
	}
	numbers := strings.ReplaceAll(strings.Trim(fmt.Sprint(value), "[]"), " ", ",")
	return fmt.Sprintf("*%d {\n\ta: %s\n}", reflect.ValueOf(value).Len(), numbers)
}

// A Layout is one way to write the binary form.
type Layout struct {
	Version            int
	Deflate, BigEndian bool
}

type writer struct {
	Layout
	data []byte
}

// Binary returns the binary form of the records inside this one.
func (r *Record) Binary(layout Layout) string {
	w := &writer{Layout: layout, data: []byte("Kaydara FBX Binary  \x00\x1a")}
	w.put(layout.BigEndian, uint32(layout.Version))
	w.list(r.Children)
	return string(w.data)
}

func (w *writer) encode(value any) []byte {
	var order binary.ByteOrder = binary.LittleEndian
	if w.BigEndian {
		order = binary.BigEndian
	}
	encoded, err := binary.Append(nil, order, value)
	if err != nil {
		panic(err)
	}
	return encoded
}

func (w *writer) put(values ...any) {
	for _, value := range values {
		w.data = append(w.data, w.encode(value)...)
	}
}

// offsets encodes the three numbers that start a record.
func (w *writer) offsets(end, valueCount, valueBytes int) []byte {
	if w.Version >= 7500 {
		return w.encode([]uint64{uint64(end), uint64(valueCount), uint64(valueBytes)})
	}
	return w.encode([]uint32{uint32(end), uint32(valueCount), uint32(valueBytes)})
}

func (w *writer) list(records []*Record) {
	for _, record := range records {
		start := len(w.data)
		w.put(w.offsets(0, 0, 0), byte(len(record.Name)), []byte(record.Name))
		valuesStart := len(w.data)
		for _, value := range record.Values {
			w.value(value)
		}
		valueBytes := len(w.data) - valuesStart
		if len(record.Children) > 0 {
			w.list(record.Children)
		}
		copy(w.data[start:], w.offsets(len(w.data), len(record.Values), valueBytes))
	}
	w.put(w.offsets(0, 0, 0), byte(0))
}

var arrayLetters = map[reflect.Kind]byte{
	reflect.Int32: 'i', reflect.Int64: 'l', reflect.Float32: 'f', reflect.Float64: 'd',
}

func (w *writer) value(value any) {
	switch value := value.(type) {
	case int:
		w.put(byte('L'), int64(value))
	case float64:
		w.put(byte('D'), value)
	case byte:
		w.put(byte('C'), value)
	case string:
		w.put(byte('S'), uint32(len(value)), []byte(value))
	case Name:
		w.value(value.Name + "\x00\x01" + value.Class)
	case []byte:
		w.put(byte('R'), uint32(len(value)), value)
	default:
		w.array(reflect.ValueOf(value))
	}
}

func (w *writer) array(list reflect.Value) {
	data := w.encode(list.Interface())
	var encoding uint32
	if w.Deflate {
		var deflated bytes.Buffer
		stream := zlib.NewWriter(&deflated)
		_, _ = stream.Write(data)
		_ = stream.Close()
		data = deflated.Bytes()
		encoding = 1
	}
	w.put(arrayLetters[list.Type().Elem().Kind()], uint32(list.Len()), encoding, uint32(len(data)), data)
}
