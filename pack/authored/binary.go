package authored

import (
	"encoding/binary"
	"math"
)

// A Binary is a typed array or an ArrayBuffer. Its bytes are little-endian.
type Binary struct {
	// Class is the name of its JavaScript class.
	Class string
	Data  []byte
}

// The classes that assets use.
const (
	Uint8   = "Uint8Array"
	Uint16  = "Uint16Array"
	Uint32  = "Uint32Array"
	Float32 = "Float32Array"
)

// elements gives the size of an element of a class, and how to read one. Any other class is bytes.
func elements(class string) (size int, read func([]byte) float64) {
	order := binary.LittleEndian
	switch class {
	case "Int8Array":
		return 1, func(b []byte) float64 { return float64(int8(b[0])) }
	case "Int16Array":
		return 2, func(b []byte) float64 { return float64(int16(order.Uint16(b))) }
	case Uint16:
		return 2, func(b []byte) float64 { return float64(order.Uint16(b)) }
	case "Int32Array":
		return 4, func(b []byte) float64 { return float64(int32(order.Uint32(b))) }
	case Uint32:
		return 4, func(b []byte) float64 { return float64(order.Uint32(b)) }
	case Float32:
		return 4, func(b []byte) float64 { return float64(math.Float32frombits(order.Uint32(b))) }
	case "Float64Array":
		return 8, func(b []byte) float64 { return math.Float64frombits(order.Uint64(b)) }
	default:
		return 1, func(b []byte) float64 { return float64(b[0]) }
	}
}

// A Number is an element of a typed array.
type Number interface {
	uint8 | uint16 | uint32 | float32 | float64
}

// Numbers reads a typed array, or an array of numbers. It returns nil for anything else.
func Numbers[T Number](value any) []T {
	switch v := value.(type) {
	case Binary:
		size, read := elements(v.Class)
		numbers := make([]T, len(v.Data)/size)
		for i := range numbers {
			numbers[i] = T(read(v.Data[i*size:]))
		}
		return numbers
	case []any:
		numbers := make([]T, len(v))
		for i, item := range v {
			number, ok := item.(float64)
			if !ok {
				return nil
			}
			numbers[i] = T(number)
		}
		return numbers
	}
	return nil
}

// Bytes returns the memory of a typed array, or an array of numbers as bytes.
func Bytes(value any) []byte {
	if v, ok := value.(Binary); ok {
		return v.Data
	}
	return Numbers[byte](value)
}

// Typed returns numbers as a typed array of a class that has elements of their type.
func Typed[T Number](class string, numbers []T) Binary {
	data, _ := binary.Append(nil, binary.LittleEndian, numbers) // Only a type of no fixed size can fail.
	return Binary{Class: class, Data: data}
}
