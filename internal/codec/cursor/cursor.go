// Package cursor reads the fields of a binary file in order, for the codecs.
//
// Past the end of its bytes a Reader gives zeros and has failed, so a parser need test only once, when it is done.
package cursor

import (
	"bytes"
	"encoding/binary"
)

// A Reader takes fields from the front of some bytes. Numbers are big-endian unless a method says otherwise.
type Reader struct {
	Rest   []byte
	Failed bool
}

// At returns a reader of the data from an offset on.
func At(data []byte, offset int) *Reader {
	r := &Reader{Rest: data}
	r.Take(offset)
	return r
}

// Take returns the next bytes, in the same memory.
func (r *Reader) Take(count int) []byte {
	if count < 0 || count > len(r.Rest) {
		r.Rest = nil
		r.Failed = true
		return nil
	}
	taken := r.Rest[:count]
	r.Rest = r.Rest[count:]
	return taken
}

// Part takes some bytes as a reader of their own, which has failed if r has.
func (r *Reader) Part(count int) *Reader {
	taken := r.Take(count)
	return &Reader{Rest: taken, Failed: r.Failed}
}

// Section takes a Part that starts with its own length, which has lengthSize bytes.
func (r *Reader) Section(lengthSize int) *Reader { return r.Part(r.Unsigned(lengthSize)) }

// Unsigned reads a number of size bytes.
func (r *Reader) Unsigned(size int) int {
	value := 0
	for _, b := range r.Take(size) {
		value = value<<8 | int(b)
	}
	return value
}

// Signed reads a two's complement number of size bytes.
func (r *Reader) Signed(size int) int {
	spare := 64 - 8*size
	return int(int64(r.Unsigned(size)) << spare >> spare)
}

// LittleInt32 reads a little-endian two's complement number of four bytes.
func (r *Reader) LittleInt32() int {
	field := r.Take(4)
	if r.Failed {
		return 0
	}
	return int(int32(binary.LittleEndian.Uint32(field)))
}

// Name reads text up to and with a NUL.
func (r *Reader) Name() string {
	text := r.Take(bytes.IndexByte(r.Rest, 0))
	r.Take(1)
	return string(text)
}
