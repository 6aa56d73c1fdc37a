package jpeg

import "encoding/binary"

// A colorSpace says what a file's components stand for.
type colorSpace int

const (
	gray colorSpace = iota
	yCbCr
	rgb
	// cmyk is stored as Adobe's programs write it, with 255 for no ink.
	cmyk
	// ycck is cmyk with its first three components inverted, and then coded as yCbCr.
	ycck
)

// opaque is full alpha in an RGBA pixel that is read as a little-endian word.
const opaque = 0xff << 24

// convert fills dst with RGBA pixels, from a row of each component.
func (c colorSpace) convert(dst []byte, rows *[4][]byte) {
	switch c {
	case gray:
		convertGray(dst, rows[0])
	case yCbCr:
		convertYCbCr(dst, rows[0], rows[1], rows[2])
	case rgb:
		interleave(dst, rows[0], rows[1], rows[2])
	case cmyk:
		interleave(dst, rows[0], rows[1], rows[2])
		applyBlack(dst, rows[3], 0)
	case ycck:
		convertYCbCr(dst, rows[0], rows[1], rows[2])
		applyBlack(dst, rows[3], 0xff)
	}
}

func convertGray(dst, levels []byte) {
	for x, level := range levels {
		binary.LittleEndian.PutUint32(dst[4*x:4*x+4], uint32(level)*0x010101|opaque)
	}
}

func interleave(dst, red, green, blue []byte) {
	green, blue = green[:len(red)], blue[:len(red)]
	for x := range red {
		binary.LittleEndian.PutUint32(dst[4*x:4*x+4], uint32(red[x])|uint32(green[x])<<8|uint32(blue[x])<<16|opaque)
	}
}

// applyBlack darkens pixels by the black ink, after it flips the given bits of each colour. No profile is applied.
func applyBlack(pix, black []byte, flip byte) {
	for x, light := range black {
		color := pix[4*x : 4*x+3]
		for i, level := range color {
			color[i] = byte((uint32(level^flip)*uint32(light) + 127) / 255)
		}
	}
}

// The factors of JFIF's conversion from YCbCr, times 2^16.
const (
	redPerCr   = 91881  // 1.402
	greenPerCb = -22554 // −0.34414
	greenPerCr = -46802 // −0.71414
	bluePerCb  = 116130 // 1.772
)

// clamped maps a level from −256 to 767, with 256 added, to the nearest byte.
var clamped = func() (table [1024]byte) {
	for i := range table {
		table[i] = byte(min(max(i-256, 0), 255))
	}
	return table
}()

func convertYCbCrPortable(dst, lumas, blues, reds []byte) {
	const roundedOffset = 256<<16 + 1<<15
	blues, reds = blues[:len(lumas)], reds[:len(lumas)]
	for x, luma := range lumas {
		level := int32(luma)<<16 + roundedOffset
		cb, cr := int32(blues[x])-128, int32(reds[x])-128
		r := clamped[(level+redPerCr*cr)>>16&1023]
		g := clamped[(level+greenPerCb*cb+greenPerCr*cr)>>16&1023]
		b := clamped[(level+bluePerCb*cb)>>16&1023]
		binary.LittleEndian.PutUint32(dst[4*x:4*x+4], uint32(r)|uint32(g)<<8|uint32(b)<<16|opaque)
	}
}
