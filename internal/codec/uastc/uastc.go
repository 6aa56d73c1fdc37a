// Package uastc encodes and decodes UASTC LDR 4×4, as the Khronos Data Format
// specification defines it. The arithmetic is all integer, and a block's bytes
// depend on its own texels only, so an image may be encoded in any pieces.
package uastc

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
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

// Encode writes an image's blocks, row by row, to the first Size bytes of out.
// Blocks that reach past an edge repeat the edge's texels.
func Encode(out []byte, picture *image.NRGBA) {
	prepare()
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	var e encoder
	var recent memo
	var colours [16]uint32
	for top := 0; top < height; top += 4 {
		var rows [4][]byte
		for y := range rows {
			rows[y] = picture.Pix[min(top+y, height-1)*picture.Stride:][:4*width]
		}
		for left := 0; left < width; left += 4 {
			for y, row := range &rows {
				readFour((*[4]uint32)(colours[4*y:]), row[4*left:])
			}
			known := recent.entry(&colours)
			if known.encoded.length == 0 || known.colours != colours {
				known.colours, known.encoded = colours, e.encode(&colours)
			}
			binary.LittleEndian.PutUint64(out, known.encoded.low)
			binary.LittleEndian.PutUint64(out[8:], known.encoded.high)
			out = out[blockBytes:]
		}
	}
}

func readFour(colours *[4]uint32, row []byte) {
	if order := binary.LittleEndian; len(row) >= 16 {
		colours[0], colours[1], colours[2], colours[3] = order.Uint32(row), order.Uint32(row[4:]), order.Uint32(row[8:]), order.Uint32(row[12:])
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

func (m *memo) entry(colours *[16]uint32) *memoEntry {
	const goldenRatio = 0x9e3779b1
	return &m[(colours[0]+3*colours[5]+7*colours[10]+13*colours[15]+29*colours[3]+59*colours[12])*goldenRatio>>24]
}

// Decode returns the image that blocks hold.
func Decode(blocks []byte, width, height int) (*image.NRGBA, error) {
	if min(width, height) < 1 || max(width, height) > len(blocks) || Size(width, height) != len(blocks) {
		return nil, errors.New("the wrong number of blocks")
	}
	prepare()
	picture, across := image.NewNRGBA(image.Rect(0, 0, width, height)), (width+3)/4
	for n := range len(blocks) / blockBytes {
		data := blocks[n*blockBytes:]
		texels, valid := decodeBlock(bitString{low: binary.LittleEndian.Uint64(data), high: binary.LittleEndian.Uint64(data[8:])})
		left, top := n%across*4, n/across*4
		if !valid {
			return nil, fmt.Errorf("an invalid block at texel %d, %d", left, top)
		}
		for i, t := range texels {
			if x, y := left+i%4, top+i/4; x < width && y < height {
				binary.LittleEndian.PutUint32(picture.Pix[y*picture.Stride+4*x:], t.colour())
			}
		}
	}
	return picture, nil
}
