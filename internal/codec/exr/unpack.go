package exr

import (
	"bytes"
	"image"
	"io"
	"slices"
	"strconv"

	"github.com/klauspost/compress/zlib"
)

type compression byte

const (
	plain compression = iota
	rle
	zipRow
	zipBlock
	piz
)

// rowsOfBlock has the compressions that can be read.
var rowsOfBlock = map[compression]int{plain: 1, rle: 1, zipRow: 1, zipBlock: 16, piz: 32}

func (c compression) String() string {
	names := []string{"none", "RLE", "ZIPS", "ZIP", "PIZ", "PXR24", "B44", "B44A", "DWAA", "DWAB"}
	if int(c) < len(names) {
		return names[c]
	}
	return "number " + strconv.Itoa(int(c))
}

// An unpacker undoes the compression of one block after another, in the same memory.
type unpacker struct {
	rows, deltas []byte
	inflater     io.ReadCloser
	piz          *pizDecoder
}

// unpack returns a block's rows, which last until the next call.
func (u *unpacker) unpack(method compression, packed []byte, channels []channel, size image.Point) ([]byte, error) {
	pixelBytes := 0
	for _, c := range channels {
		pixelBytes += c.size()
	}
	if int64(size.X)*int64(size.Y) > MostRatio*int64(len(packed))/int64(pixelBytes) {
		return nil, errDamaged
	}
	length := pixelBytes * size.X * size.Y
	// A block that compression would not shrink is stored plainly.
	if len(packed) >= length {
		return packed, nil
	}
	u.rows = resized(u.rows, length)
	u.deltas = resized(u.deltas, length)
	ok := false
	switch method {
	case rle:
		ok = expandRuns(u.deltas, packed)
		undoDeltas(u.rows, u.deltas)
	case zipRow, zipBlock:
		ok = u.inflate(packed) == nil
		undoDeltas(u.rows, u.deltas)
	case piz:
		if u.piz == nil {
			u.piz = new(pizDecoder)
		}
		ok = u.piz.decode(u.rows, packed, channels, size)
	}
	if !ok {
		return nil, errDamaged
	}
	return u.rows, nil
}

// resized returns a slice of some length, in the old one's memory if that is enough.
func resized[T any](old []T, length int) []T { return slices.Grow(old[:0], length)[:length] }

func (u *unpacker) inflate(packed []byte) (err error) {
	if u.inflater == nil {
		u.inflater, err = zlib.NewReader(bytes.NewReader(packed))
	} else {
		err = u.inflater.(zlib.Resetter).Reset(bytes.NewReader(packed), nil)
	}
	if err == nil {
		_, err = io.ReadFull(u.inflater, u.deltas)
	}
	return err
}

// expandRuns fills dst. A negative count precedes that many bytes, and any other precedes one to repeat.
func expandRuns(dst, packed []byte) bool {
	for len(packed) > 1 {
		count := int(int8(packed[0]))
		switch {
		case count < 0 && -count < len(packed) && -count <= len(dst):
			dst = dst[copy(dst, packed[1:1-count]):]
			packed = packed[1-count:]
		case count >= 0 && count < len(dst):
			for i := range count + 1 {
				dst[i] = packed[1]
			}
			dst = dst[count+1:]
			packed = packed[2:]
		default:
			return false
		}
	}
	return len(dst) == 0
}

// undoDeltas sums differences. Their first half gives the even bytes of the rows, and their second the odd.
func undoDeltas(rows, deltas []byte) {
	sum := byte(128)
	half := len(deltas) / 2
	for i, delta := range deltas[:half] {
		sum += delta - 128
		rows[2*i] = sum
	}
	for i, delta := range deltas[half:] {
		sum += delta - 128
		rows[2*i+1] = sum
	}
}
