package pixels

import (
	"bytes"
	"encoding/binary"
)

const opaque = 0xff << 24

// expander returns the function that turns an unfiltered row into the RGBA pixels that fill dst.
func (p *pngFile) expander() func(dst, row []byte) {
	switch {
	case p.channels == 1 && p.depth <= 8:
		return p.lookup()
	case p.depth == 8 && p.colorType == pngRGBA:
		return func(dst, row []byte) { copy(dst, row) }
	case p.depth == 8 && p.colorType == pngRGB && p.transparency == nil:
		return expandRGB
	default:
		return p.expandAny
	}
}

func expandRGB(dst, row []byte) {
	for ; len(dst) >= 8 && len(row) >= 8; dst, row = dst[8:], row[6:] {
		pair := binary.LittleEndian.Uint64(row)
		binary.LittleEndian.PutUint64(dst, pair&0xffffff|pair<<8&(0xffffff<<32)|opaque|opaque<<32)
	}
	for ; len(dst) >= 4; dst, row = dst[4:], row[3:] {
		dst[0], dst[1], dst[2], dst[3] = row[0], row[1], row[2], 0xff
	}
}

// lookup expands palette indices and grey levels, of up to 8 bits, through a table.
func (p *pngFile) lookup() func(dst, row []byte) {
	var table [256]uint32
	levels := 1 << p.depth
	for i := range levels {
		if p.colorType == pngGray {
			table[i] = uint32(i*255/(levels-1))*0x010101 | opaque
			if len(p.transparency) == 2 && int(p.transparency[1])&(levels-1) == i {
				table[i] &^= opaque
			}
			continue
		}
		if table[i] = opaque; 3*i+2 < len(p.palette) {
			table[i] |= uint32(p.palette[3*i]) | uint32(p.palette[3*i+1])<<8 | uint32(p.palette[3*i+2])<<16
		}
		if i < len(p.transparency) {
			table[i] = table[i]&^opaque | uint32(p.transparency[i])<<24
		}
	}
	depth, mask := p.depth, byte(levels-1)
	return func(dst, row []byte) {
		for bit := 0; len(dst) >= 4; dst, bit = dst[4:], bit+depth {
			binary.LittleEndian.PutUint32(dst, table[row[bit>>3]>>uint(8-depth-bit&7)&mask])
		}
	}
}

// expandAny keeps the high byte of a 16-bit sample, after matching the whole
// of it against the transparent colour. A transparent pixel keeps its colour.
func (p *pngFile) expandAny(dst, row []byte) {
	size := p.depth / 8
	step, hasAlpha := size*p.channels, p.channels%2 == 0
	green, blue := 0, 0
	if p.channels >= 3 {
		green, blue = size, 2*size
	}
	key := p.transparency
	if size == 1 && len(key) == 6 {
		key = []byte{key[1], key[3], key[5]}
	}
	for ; len(dst) >= 4; dst, row = dst[4:], row[step:] {
		dst[0], dst[1], dst[2], dst[3] = row[0], row[green], row[blue], 0xff
		if hasAlpha {
			dst[3] = row[step-size]
		} else if bytes.Equal(row[:step], key) {
			dst[3] = 0
		}
	}
}
