// Package uastc encodes and decodes UASTC LDR 4×4, as the Khronos Data Format specification defines it.
//
// A block is 16 texels in 128 bits. It holds one or two lines through colour space, each with two ends, and for each
// texel a weight that places it on a line. Two lines either divide the texels into subsets, or divide the channels into
// planes. The block's mode says which, and how finely ends and weights are stored. A block also has hints, which spare
// a transcoder to ETC any search.
//
// The arithmetic is all integer, so the bytes are the same on every processor. Encode gives each block the least
// error, whatever its neighbours are, so an image may be encoded in any parts. Trade gives up some of that for blocks
// that zstd compresses well, which is known as rate-distortion optimisation.
package uastc

import (
	"encoding/binary"
	"fmt"
	"image"
	"iter"
	"sync"
)

const blockBytes = 16

// Size returns the length of an encoded image.
func Size(width, height int) int { return (width + 3) / 4 * ((height + 3) / 4) * blockBytes }

// prepare fills the tables on first use, so that a build with no such texture does not pay for them.
var prepare = sync.OnceFunc(func() {
	prepareModes()
	prepareETC()
	prepareEAC()
})

// Encode writes an image's blocks, row by row, to the first Size bytes of out. Blocks that reach past an edge repeat
// the edge's texels.
func Encode(out []byte, picture *image.NRGBA) {
	prepare()
	var e encoder
	var recent memo
	for colours := range blocksOf(picture) {
		known := recent.entry(colours)
		if known.encoded.length == 0 || known.colours != *colours {
			known.colours = *colours
			known.encoded = e.encode(colours)
		}
		out = writeBlock(out, known.encoded)
	}
}

// blocksOf yields the colours of each block, row by row, in one array that it fills again and again.
func blocksOf(picture *image.NRGBA) iter.Seq[*[16]uint32] {
	return func(yield func(*[16]uint32) bool) {
		width, height := picture.Rect.Dx(), picture.Rect.Dy()
		var colours [16]uint32
		for top := 0; top < height; top += 4 {
			var rows [4][]byte
			for y := range rows {
				start := min(top+y, height-1) * picture.Stride
				rows[y] = picture.Pix[start:][:4*width]
			}
			for left := 0; left < width; left += 4 {
				for y, row := range &rows {
					readFour((*[4]uint32)(colours[4*y:]), row[4*left:])
				}
				if !yield(&colours) {
					return
				}
			}
		}
	}
}

// writeBlock returns what is left of out.
func writeBlock(out []byte, encoded bitString) []byte {
	binary.LittleEndian.PutUint64(out, encoded.low)
	binary.LittleEndian.PutUint64(out[8:], encoded.high)
	return out[blockBytes:]
}

// readFour reads the next four texels of a row, and repeats its last if it has fewer.
func readFour(colours *[4]uint32, row []byte) {
	if len(row) >= 16 {
		colours[0] = binary.LittleEndian.Uint32(row)
		colours[1] = binary.LittleEndian.Uint32(row[4:])
		colours[2] = binary.LittleEndian.Uint32(row[8:])
		colours[3] = binary.LittleEndian.Uint32(row[12:])
		return
	}
	for x := range colours {
		colours[x] = binary.LittleEndian.Uint32(row[min(4*x, len(row)-4):])
	}
}

// A memo keeps recent blocks, since drawn art has the same ones again and again.
type memo [256]memoEntry

type memoEntry struct {
	colours [16]uint32
	encoded bitString
}

// entry returns the one place where a block may be kept. The hash takes six of its texels.
func (m *memo) entry(colours *[16]uint32) *memoEntry {
	const goldenRatio = 0x9e3779b1
	sample := colours[0] + 3*colours[5] + 7*colours[10] + 13*colours[15] + 29*colours[3] + 59*colours[12]
	return &m[sample*goldenRatio>>24]
}

// Decode returns the image that blocks hold.
func Decode(blocks []byte, width, height int) (*image.NRGBA, error) {
	// The second test keeps Size from overflowing.
	if min(width, height) < 1 || max(width, height) > len(blocks) || Size(width, height) != len(blocks) {
		return nil, fmt.Errorf("%d bytes are not the blocks of a %d×%d image", len(blocks), width, height)
	}
	prepare()
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	across := (width + 3) / 4
	for n := range len(blocks) / blockBytes {
		left, top := n%across*4, n/across*4
		texels, valid := decodeBlock(readBlock(blocks[n*blockBytes:]))
		if !valid {
			return nil, fmt.Errorf("the block at texel %d, %d is invalid", left, top)
		}
		for i, t := range texels {
			x, y := left+i%4, top+i/4
			if x < width && y < height {
				binary.LittleEndian.PutUint32(picture.Pix[y*picture.Stride+4*x:], t.colour())
			}
		}
	}
	return picture, nil
}

func readBlock(data []byte) bitString {
	return bitString{low: binary.LittleEndian.Uint64(data), high: binary.LittleEndian.Uint64(data[8:])}
}
