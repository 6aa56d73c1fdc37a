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

// opaque is full alpha in a pixel. If it were a constant, the compiler would split the store of a pixel in three.
var opaque uint32 = 0xff << 24

// putPixel writes an opaque pixel, of a colour that has red in its lowest byte.
func putPixel(dst []byte, x int, color uint32) {
	binary.LittleEndian.PutUint32(dst[4*x:4*x+4:4*x+4], color|opaque)
}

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
		putPixel(dst, x, uint32(level)*0x010101)
	}
}

func interleave(dst, red, green, blue []byte) {
	green, blue = green[:len(red)], blue[:len(red)]
	for x := range red {
		putPixel(dst, x, uint32(red[x])|uint32(green[x])<<8|uint32(blue[x])<<16)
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

// The portable conversion works out all three colours in one word, as the sum of a term for each component. Each
// colour has ten bits, in which a level of 0 is stored as 256. Below green are the 16 bits of its fraction, since
// it is rounded only after two terms are added.
const (
	redLane, blueLane, greenFraction, greenLane = 0, 16, 32, 48

	everyLane = 1<<redLane | 1<<blueLane | 1<<greenLane
)

// cbTerms and crTerms have the term for each value of those components.
var cbTerms, crTerms = func() (cbTerms, crTerms [256]int64) {
	const half = 1 << 15
	for i := range cbTerms {
		chroma := int64(i - 128)
		blue := (bluePerCb*chroma + half) >> 16
		red := (redPerCr*chroma + half) >> 16
		cbTerms[i] = blue<<blueLane + (greenPerCb*chroma+half)<<greenFraction + 256*everyLane
		crTerms[i] = red<<redLane + (greenPerCr*chroma)<<greenFraction
	}
	return cbTerms, crTerms
}()

func convertYCbCrPortable(dst, lumas, blues, reds []byte) {
	blues, reds = blues[:len(lumas)], reds[:len(lumas)]
	for x, luma := range lumas {
		colors := int64(luma)*everyLane + cbTerms[blues[x]] + crTerms[reds[x]]
		// Bit 8 of a colour is set if it is from 0 to 255, and bit 9 if it is higher.
		if colors&(256*everyLane) != 256*everyLane {
			inRange := colors >> 8 & everyLane
			tooHigh := colors >> 9 & everyLane
			colors = colors&(inRange*0xff) | tooHigh*0xff
		}
		redAndBlue := uint32(colors) & 0xff00ff
		green := uint32(colors>>(greenLane-8)) & 0xff00
		putPixel(dst, x, redAndBlue|green)
	}
}
