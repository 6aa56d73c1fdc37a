// Package exr decodes OpenEXR images to half-float RGBA.
//
// It reads scan lines and tiles that are stored plainly or compressed with RLE, ZIP or PIZ. Of a file with several
// parts, layers or levels, it reads the first picture at its full size. Samples are as the file stores them, except
// that an infinity becomes the largest half float and a NaN becomes zero, since either would spoil all that is filtered
// with it.
//
// Errors are noun phrases, for the caller to put in a sentence. A file that ends early gives io.ErrUnexpectedEOF.
package exr

import (
	"encoding/binary"
	"errors"
	"image"
	"io"
	"math"

	"github.com/x448/float16"

	"github.com/packcook/packcook/internal/codec/cursor"
)

// Signature starts every file.
const Signature = "\x76\x2f\x31\x01"

// MostRatio is the most bytes of samples that one byte of a file can stand for, which is deflate's limit.
const MostRatio = 1032

const (
	pixelSize   = 8
	halfOne     = 0x3c00
	halfLargest = 0x7bff
	halfSign    = 0x8000
)

var errDamaged = errors.New("a block of pixels that is damaged")

// Decode returns little-endian half floats, four to a pixel, with the top row first.
// The caller must have judged the size, which a header can overstate.
func (f *File) Decode() ([]byte, error) {
	pix := make([]byte, pixelSize*f.Width*f.Height)
	if !f.hasAlpha() {
		for at := pixelSize - 2; at < len(pix); at += pixelSize {
			binary.LittleEndian.PutUint16(pix[at:], halfOne)
		}
	}
	across := ceilDiv(f.window.Dx(), f.block.X)
	down := ceilDiv(f.window.Dy(), f.block.Y)
	if int64(across)*int64(down) > int64(len(f.offsets)/8) {
		return nil, io.ErrUnexpectedEOF
	}
	var unpacker unpacker
	for i := range across * down {
		corner := f.window.Min.Add(image.Pt(i%across*f.block.X, i/across*f.block.Y))
		area := image.Rectangle{Min: corner, Max: corner.Add(f.block)}.Intersect(f.window)
		packed, err := f.blockAt(binary.LittleEndian.Uint64(f.offsets[8*i:]))
		if err != nil {
			return nil, err
		}
		rows, err := unpacker.unpack(f.compression, packed, f.channels, area.Size())
		if err != nil {
			return nil, err
		}
		f.place(pix, rows, area)
	}
	return pix, nil
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// blockAt returns the packed samples of a block. Its coordinates are skipped, since the table's order gives them.
func (f *File) blockAt(offset uint64) ([]byte, error) {
	if offset == 0 || offset > uint64(len(f.data)) {
		return nil, io.ErrUnexpectedEOF
	}
	r := cursor.At(f.data[offset:], 0)
	r.Take(f.coordinatesSize)
	packed := r.Take(r.LittleInt32())
	if r.Failed {
		return nil, io.ErrUnexpectedEOF
	}
	return packed, nil
}

// place copies the part of a block that is displayed. Each of its rows holds one channel after another.
func (f *File) place(pix, rows []byte, area image.Rectangle) {
	shown := area.Intersect(f.display)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for _, c := range f.channels {
			samples := rows[:c.size()*area.Dx()]
			rows = rows[len(samples):]
			if y < shown.Min.Y || y >= shown.Max.Y {
				continue
			}
			samples = samples[c.size()*(shown.Min.X-area.Min.X):][:c.size()*shown.Dx()]
			first := pixelSize * ((y-f.display.Min.Y)*f.Width + shown.Min.X - f.display.Min.X)
			for _, slot := range c.slots {
				c.convert(pix[first+2*slot:], samples)
			}
		}
	}
}

// convert writes samples to one slot of consecutive pixels.
func (c channel) convert(pix, samples []byte) {
	for x := range len(samples) / c.size() {
		var half uint16
		switch c.sampleType {
		case typeHalf:
			half = binary.LittleEndian.Uint16(samples[2*x:])
		case typeFloat:
			half = float16.Fromfloat32(math.Float32frombits(binary.LittleEndian.Uint32(samples[4*x:]))).Bits()
		default:
			half = float16.Fromfloat32(float32(binary.LittleEndian.Uint32(samples[4*x:]))).Bits()
		}
		binary.LittleEndian.PutUint16(pix[pixelSize*x:], finite(half))
	}
}

func finite(half uint16) uint16 {
	switch magnitude := half &^ halfSign; {
	case magnitude <= halfLargest:
		return half
	case magnitude == halfLargest+1:
		return half - 1
	}
	return 0
}
