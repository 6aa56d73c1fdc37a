// Package wire is the compact binary form of packcook's disposable records: manifests, cache entries and build state.
//
// One function describes a type for both directions, so its writer and its reader cannot drift apart. The form has no
// field names and no version, so only the same description reads it back. Decoding never panics, and a length that the
// input cannot hold is refused before anything is allocated for it.
package wire

import (
	"encoding/binary"
	"errors"
	"unsafe"
)

// ErrMalformed reports bytes that are not what the description expects.
var ErrMalformed = errors.New("malformed record")

// A Codec visits fields in order, either writing them out or filling them in.
type Codec struct {
	reading bool
	// failed says that the input was malformed. Visits go on harmlessly, so a description needs no checks of its own.
	failed bool
	data   []byte
	// text has the bytes of data while reading. Decoded strings share it, which saves an allocation for each.
	text string
	// at is how much of data has been read.
	at int
}

// Append encodes value after dst.
func Append[T any](dst []byte, value *T, describe func(*Codec, *T)) []byte {
	c := Codec{data: dst}
	describe(&c, value)
	return c.data
}

// Decode fills value from the whole of data.
func Decode[T any](data []byte, value *T, describe func(*Codec, *T)) error {
	return decode(data, string(data), value, describe)
}

// DecodeFrozen is Decode for data that will never change again. The strings share it, so nothing is copied.
func DecodeFrozen[T any](data []byte, value *T, describe func(*Codec, *T)) error {
	return decode(data, unsafe.String(unsafe.SliceData(data), len(data)), value, describe)
}

func decode[T any](data []byte, text string, value *T, describe func(*Codec, *T)) error {
	c := Codec{reading: true, data: data, text: text}
	describe(&c, value)
	if c.failed || c.at != len(data) {
		return ErrMalformed
	}
	return nil
}

// take returns the start of the next n bytes, if there are that many.
func (c *Codec) take(n int) (start int, ok bool) {
	if c.failed || n < 0 || n > len(c.data)-c.at {
		c.failed = true
		return 0, false
	}
	start = c.at
	c.at += n
	return start, true
}

// Int visits an integer.
func Int[T ~int | ~int64 | ~uint64](c *Codec, value *T) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, int64(*value))
		return
	}
	decoded, n := binary.Varint(c.data[c.at:])
	if n <= 0 {
		c.failed = true
		return
	}
	c.at += n
	*value = T(decoded)
}

// Bool visits a boolean.
func Bool(c *Codec, value *bool) {
	n := 0
	if *value {
		n = 1
	}
	Int(c, &n)
	if c.reading {
		*value = n != 0
	}
}

// String visits a string.
func String[T ~string](c *Codec, value *T) {
	n := len(*value)
	Int(c, &n)
	if !c.reading {
		c.data = append(c.data, *value...)
		return
	}
	if start, ok := c.take(n); ok {
		*value = T(c.text[start : start+n])
	}
}

// Bytes visits a byte slice. A decoded slice shares the input.
func Bytes(c *Codec, value *[]byte) {
	n := len(*value)
	Int(c, &n)
	if !c.reading {
		c.data = append(c.data, *value...)
		return
	}
	if start, ok := c.take(n); ok {
		*value = c.data[start : start+n : start+n]
	}
}

// Fixed visits bytes whose count both sides know, such as a digest.
func Fixed(c *Codec, value []byte) {
	if !c.reading {
		c.data = append(c.data, value...)
		return
	}
	if start, ok := c.take(len(value)); ok {
		copy(value, c.data[start:])
	}
}

// Slice visits a list whose items each take at least one byte.
func Slice[T any](c *Codec, list *[]T, describe func(*Codec, *T)) {
	n := len(*list)
	Int(c, &n)
	if c.reading && n != 0 {
		if c.failed || n < 0 || n > len(c.data)-c.at {
			c.failed = true
			return
		}
		*list = make([]T, n)
	}
	for i := range *list {
		describe(c, &(*list)[i])
	}
}
