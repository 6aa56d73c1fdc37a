// Package woff unpacks the tables of a web font, in either version of the format.
//
// The outlines and metrics of the result are those of the font that was packed. Errors are noun phrases, for the caller
// to put in a sentence.
package woff

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zlib"
)

// MaxBytes bounds the tables of one font, once they are unpacked.
const MaxBytes = 256 << 20

var (
	errDamaged  = errors.New("a web font that is cut short or damaged")
	errTooLarge = fmt.Errorf("a web font that unpacks to more than %d MiB", MaxBytes>>20)
)

// Is reports whether a file is a web font.
func Is(data []byte) bool {
	return bytes.HasPrefix(data, []byte("wOFF")) || bytes.HasPrefix(data, []byte("wOF2"))
}

// Tables returns the tables, by tag, of a file that Is a web font.
func Tables(data []byte) (map[string][]byte, error) {
	if bytes.HasPrefix(data, []byte("wOF2")) {
		return tablesOfVersion2(data)
	}
	const countField, headerSize = 12, 44
	count := readerAt(data, countField).unsigned(2)
	directory := readerAt(data, headerSize)
	tables := map[string][]byte{}
	total := 0
	for range count {
		tag := string(directory.take(4))
		stored := readerAt(data, directory.unsigned(4))
		table := stored.take(directory.unsigned(4))
		length := directory.unsigned(4)
		directory.take(4) // This is a checksum.
		total += length
		if total > MaxBytes {
			return nil, errTooLarge
		}
		if len(table) < length {
			table = inflate(table, length)
		}
		if directory.failed || stored.failed || len(table) != length {
			return nil, errDamaged
		}
		tables[tag] = table
	}
	return tables, nil
}

// inflate returns fewer bytes than were asked for if the table is damaged.
func inflate(packed []byte, length int) []byte {
	stream, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil
	}
	return readUpTo(stream, length)
}

// readUpTo takes memory only for the bytes that really come.
func readUpTo(stream io.Reader, length int) []byte {
	data, _ := io.ReadAll(io.LimitReader(stream, int64(length))) // An error leaves the data short.
	return data
}

// A reader takes big-endian fields from the front of some bytes. Past their end it gives zeros, and has failed.
type reader struct {
	rest   []byte
	failed bool
}

func readerAt(data []byte, offset int) *reader {
	r := &reader{rest: data}
	r.take(offset)
	return r
}

func (r *reader) take(count int) []byte {
	if count < 0 || count > len(r.rest) {
		r.rest, r.failed = nil, true
		return nil
	}
	taken := r.rest[:count]
	r.rest = r.rest[count:]
	return taken
}

func (r *reader) unsigned(size int) (value int) {
	for _, part := range r.take(size) {
		value = value<<8 | int(part)
	}
	return value
}

// base128 reads seven bits from each of up to five bytes.
func (r *reader) base128() (value int) {
	for range 5 {
		part := r.unsigned(1)
		value = value<<7 | part&0x7f
		if part < 0x80 {
			return value
		}
	}
	r.failed = true
	return 0
}

// short reads a number of 16 bits that is stored in one byte if it is small.
func (r *reader) short() int {
	const word, plusTwice, plusOnce = 253, 254, 255
	switch first := r.unsigned(1); first {
	case word:
		return r.unsigned(2)
	case plusTwice:
		return r.unsigned(1) + 2*word
	case plusOnce:
		return r.unsigned(1) + word
	default:
		return first
	}
}
