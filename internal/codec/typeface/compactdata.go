package typeface

import (
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/codec/cursor"
)

// escape is the first byte of a two-byte operator. Such an operator is numbered escaped plus its second byte.
const escape, escaped = 12, 0x100

// An index is a list of byte strings.
type index struct {
	count, offsetSize int
	offsets, data     []byte
}

// readIndex reads a list whose count has countSize bytes.
func readIndex(r *cursor.Reader, countSize int) index {
	list := index{count: r.Unsigned(countSize)}
	if list.count == 0 {
		return list
	}
	list.offsetSize = r.Unsigned(1)
	list.offsets = r.Take((list.count + 1) * list.offsetSize)
	list.data = r.Take(list.offset(list.count))
	if r.Failed {
		return index{}
	}
	return list
}

// offset returns where an item starts in data. The file counts from 1.
func (list index) offset(i int) int {
	return cursor.At(list.offsets, i*list.offsetSize).Unsigned(list.offsetSize) - 1
}

// item returns a reader that has failed if there is no such item.
func (list index) item(i int) *cursor.Reader {
	if i < 0 || i >= list.count {
		return &cursor.Reader{Failed: true}
	}
	start := list.offset(i)
	return cursor.At(list.data, start).Part(list.offset(i+1) - start)
}

// readOperator finishes reading the operator that starts with a byte.
func readOperator(r *cursor.Reader, first int) int {
	if first == escape {
		return escaped + r.Unsigned(1)
	}
	return first
}

// readInteger finishes reading a number in one of the forms that dictionaries and glyphs share.
func readInteger(r *cursor.Reader, first int) (value float64, ok bool) {
	switch {
	case first == 28:
		return float64(r.Signed(2)), true
	case first < 32 || first == 255:
		return 0, false
	case first < 247:
		return float64(first - 139), true
	case first < 251:
		return float64((first-247)<<8 + r.Unsigned(1) + 108), true
	}
	return float64(-(first-251)<<8 - r.Unsigned(1) - 108), true
}

// readDecimal reads a number that is spelled with a character to each half of a byte.
func readDecimal(r *cursor.Reader) float64 {
	spellings := [16]string{"0", "1", "2", "3", "4", "5", "6", "7", "8", "9", ".", "e", "e-", "", "-", ""}
	var text strings.Builder
	for pair := 0; pair&15 != 15 && !r.Failed; {
		pair = r.Unsigned(1)
		text.WriteString(spellings[pair>>4] + spellings[pair&15])
	}
	value, _ := strconv.ParseFloat(text.String(), 32) // The format lets a number be empty, for 0.
	return value
}
