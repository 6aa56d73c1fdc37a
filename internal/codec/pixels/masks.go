package pixels

import "math/bits"

// masks say which bits of a little-endian pixel hold red, green, blue and alpha. TGA and BMP store pixels so.
type masks [4]uint32

var (
	bgr  = masks{0xff0000, 0xff00, 0xff, 0}
	bgra = masks{0xff0000, 0xff00, 0xff, 0xff000000}
)

// masksOfDepth returns those of a file that names none.
func masksOfDepth(depth int) masks {
	switch depth {
	case 24:
		return bgr
	case 32:
		return bgra
	}
	return masks{0x7c00, 0x3e0, 0x1f, 0}
}

// convert fills pix from pixels of size bytes. With no mask for alpha, they are opaque.
func (m masks) convert(pix, stored []byte, size int) {
	switch {
	case m == bgra && size == 4:
		for x := range len(pix) / 4 {
			p := stored[4*x:][:4]
			setPixel(pix, x, p[2], p[1], p[0], p[3])
		}
	case m == bgr && size >= 3:
		for x := range len(pix) / 4 {
			p := stored[size*x:][:3]
			setPixel(pix, x, p[2], p[1], p[0], 0xff)
		}
	default:
		for x := range len(pix) / 4 {
			value := littleEndian(stored[size*x:][:size])
			setPixel(pix, x, field(value, m[0], 0), field(value, m[1], 0), field(value, m[2], 0), field(value, m[3], 0xff))
		}
	}
}

// field scales the bits under a mask to a byte.
func field(value, mask uint32, absent byte) byte {
	if mask == 0 {
		return absent
	}
	shift := bits.TrailingZeros32(mask)
	most := uint64(mask >> shift)
	return byte((uint64(value&mask>>shift)*255 + most/2) / most)
}

func littleEndian(stored []byte) (value uint32) {
	for i, part := range stored {
		value |= uint32(part) << (8 * i)
	}
	return value
}

func setPixel(pix []byte, index int, r, g, b, a byte) {
	*(*[4]byte)(pix[4*index:]) = [4]byte{r, g, b, a}
}

// isAllClear reports an alpha of zero throughout. Programs that know no alpha leave that in the fourth byte.
func isAllClear(pix []byte) bool {
	for at := 3; at < len(pix); at += 4 {
		if pix[at] != 0 {
			return false
		}
	}
	return true
}

func makeOpaque(pix []byte) {
	for at := 3; at < len(pix); at += 4 {
		pix[at] = 0xff
	}
}
