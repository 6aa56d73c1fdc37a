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
	var previous, colours [16]uint32
	var encoded bitString
	for top := 0; top < height; top += 4 {
		for left := 0; left < width; left += 4 {
			for y := range 4 {
				row := picture.Pix[min(top+y, height-1)*picture.Stride:]
				for x := range 4 {
					colours[4*y+x] = binary.LittleEndian.Uint32(row[4*min(left+x, width-1):])
				}
			}
			if left == 0 || colours != previous {
				previous, encoded = colours, e.encode(&colours)
			}
			binary.LittleEndian.PutUint64(out, encoded.low)
			binary.LittleEndian.PutUint64(out[8:], encoded.high)
			out = out[blockBytes:]
		}
	}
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
