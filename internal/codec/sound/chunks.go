package sound

import (
	"encoding/binary"
	"iter"
)

// A chunk is a named part of a WAV or an AIFF file.
type chunk struct {
	name string
	// size is the length that the file states, which may be wrong.
	size int64
	// rest runs from the chunk's content to the end of the file.
	rest []byte
	// misplaced says that an earlier chunk lacked its padding. A browser does not find this one.
	misplaced bool
}

// content returns as much of the chunk as the file has.
func (c chunk) content() []byte { return c.rest[:min(c.size, int64(len(c.rest)))] }

// chunks yields the chunks of a file. It ignores the size in the file's header, which writers often get wrong.
func chunks(file []byte, order binary.ByteOrder) iter.Seq[chunk] {
	const fileHeaderSize, headerSize = 12, 8
	return func(yield func(chunk) bool) {
		misplaced := false
		for rest := file[fileHeaderSize:]; len(rest) >= headerSize; {
			c := chunk{
				name:      string(rest[:4]),
				size:      int64(order.Uint32(rest[4:])),
				rest:      rest[headerSize:],
				misplaced: misplaced,
			}
			if !yield(c) {
				return
			}
			rest = c.rest[len(c.content()):]
			if c.size%2 == 0 || len(rest) == 0 {
				continue
			}
			// A chunk of odd size is followed by a byte of padding, which some writers forget.
			if startsChunk(rest, order) {
				misplaced = true
			} else {
				rest = rest[1:]
			}
		}
	}
}

// startsChunk reports whether data starts with a printable name, and a size that fits.
func startsChunk(data []byte, order binary.ByteOrder) bool {
	if len(data) < 8 {
		return false
	}
	for _, c := range data[:4] {
		if c < ' ' || c > '~' {
			return false
		}
	}
	return int64(order.Uint32(data[4:])) <= int64(len(data)-8)
}

// soundData returns the content of the chunk that has the samples, in a file of fileSize bytes.
func (c chunk) soundData(fileSize int, order binary.ByteOrder) ([]byte, error) {
	// A writer that cannot seek back leaves the size at 0, or at about the most that 31 or 32 bits hold.
	const leastPlaceholder = 0x7f000000
	available := int64(len(c.rest))
	unstated := c.size == 0 && !startsChunk(c.rest, order)
	if unstated || (c.size >= leastPlaceholder && c.size > available) {
		return c.rest, nil
	}
	// Some writers count the headers as samples. A size beyond even that means that samples are lost.
	if c.size > int64(fileSize) {
		return nil, ErrTruncated
	}
	return c.content(), nil
}
