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

	"github.com/packcook/packcook/internal/codec/cursor"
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
	count := cursor.At(data, countField).Unsigned(2)
	directory := cursor.At(data, headerSize)
	tables := map[string][]byte{}
	total := 0
	for range count {
		tag := string(directory.Take(4))
		stored := cursor.At(data, directory.Unsigned(4))
		table := stored.Take(directory.Unsigned(4))
		length := directory.Unsigned(4)
		directory.Take(4) // This is a checksum.
		total += length
		if total > MaxBytes {
			return nil, errTooLarge
		}
		if len(table) < length {
			table = inflate(table, length)
		}
		if directory.Failed || stored.Failed || len(table) != length {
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

// readBase128 reads seven bits from each of up to five bytes.
func readBase128(r *cursor.Reader) (value int) {
	for range 5 {
		part := r.Unsigned(1)
		value = value<<7 | part&0x7f
		if part < 0x80 {
			return value
		}
	}
	r.Failed = true
	return 0
}

// readShort reads a number of 16 bits that is stored in one byte if it is small.
func readShort(r *cursor.Reader) int {
	const word, plusTwice, plusOnce = 253, 254, 255
	switch first := r.Unsigned(1); first {
	case word:
		return r.Unsigned(2)
	case plusTwice:
		return r.Unsigned(1) + 2*word
	case plusOnce:
		return r.Unsigned(1) + word
	default:
		return first
	}
}
