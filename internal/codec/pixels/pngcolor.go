package pixels

import (
	"bytes"
	"encoding/binary"
)

// opaque is full alpha in an RGBA pixel that is read as a little-endian word.
const opaque = 0xff << 24

// A rowExpander turns an unfiltered row into the RGBA pixels that fill dst.
type rowExpander func(dst, row []byte)

// expander returns the fastest way to get 8-bit pixels from this file's rows.
func (p *pngFile) expander() rowExpander {
	switch {
	case p.channels == 1 && p.depth <= 8:
		return p.tableExpander()
	case p.depth == 8 && p.colorType == pngRGBA:
		return func(dst, row []byte) { copy(dst, row) }
	case p.depth == 8 && p.colorType == pngRGB && p.transparency == nil:
		return expandRGB
	default:
		return p.expandAny
	}
}

// expandRGBPortable adds full alpha, to two pixels at a time while a whole word can be read.
func expandRGBPortable(dst, row []byte) {
	const rgb = 0xffffff
	for len(dst) >= 8 && len(row) >= 8 {
		pair := binary.LittleEndian.Uint64(row)
		first := pair&rgb | opaque
		second := pair<<8&(rgb<<32) | opaque<<32
		binary.LittleEndian.PutUint64(dst, first|second)
		dst, row = dst[8:], row[6:]
	}
	for len(dst) >= 4 {
		dst[0], dst[1], dst[2], dst[3] = row[0], row[1], row[2], 0xff
		dst, row = dst[4:], row[3:]
	}
}

// tableExpander expands palette indices and grey levels, of up to 8 bits, through a table.
func (p *pngFile) tableExpander() rowExpander {
	var table [256]uint32
	levels := 1 << p.depth
	for i := range levels {
		if p.colorType == pngGray {
			table[i] = p.grayColor(i)
		} else {
			table[i] = p.paletteColor(i)
		}
	}
	depth := p.depth
	mask := byte(levels - 1)
	return func(dst, row []byte) {
		for bit := 0; len(dst) >= 4; bit += depth {
			// The leftmost pixel of a byte is in its high bits.
			index := row[bit>>3] >> uint(8-depth-bit&7) & mask
			binary.LittleEndian.PutUint32(dst, table[index])
			dst = dst[4:]
		}
	}
}

func (p *pngFile) grayColor(level int) uint32 {
	white := 1<<p.depth - 1
	color := uint32(level*255/white) * 0x010101
	if len(p.transparency) == 2 && int(p.transparency[1])&white == level {
		return color
	}
	return color | opaque
}

// paletteColor gives black for an index past the end of the palette, as browsers do.
func (p *pngFile) paletteColor(index int) uint32 {
	color := [4]byte{3: 0xff}
	if 3*index+2 < len(p.palette) {
		copy(color[:3], p.palette[3*index:])
	}
	if index < len(p.transparency) {
		color[3] = p.transparency[index]
	}
	return binary.LittleEndian.Uint32(color[:])
}

// A pngLayout locates the samples of a stored pixel that has 8 or 16 bits a sample. Red is at offset 0, and a grey
// pixel has its green and blue there too.
type pngLayout struct {
	size        int
	green, blue int
	alpha       int    // 0 if the file has no alpha channel
	transparent []byte // the stored pixel that stands for "transparent", if there is one
}

func (p *pngFile) layout() pngLayout {
	sampleSize := p.depth / 8
	layout := pngLayout{size: sampleSize * p.channels, transparent: p.transparency}
	if p.channels >= 3 {
		layout.green = sampleSize
		layout.blue = 2 * sampleSize
	}
	if p.colorType == pngGrayAlpha || p.colorType == pngRGBA {
		layout.alpha = layout.size - sampleSize
	}
	// The chunk gives 16 bits to each sample, whatever the depth.
	if key := p.transparency; sampleSize == 1 && len(key) == 6 {
		layout.transparent = []byte{key[1], key[3], key[5]}
	}
	return layout
}

// expandAny keeps the high byte of a 16-bit sample, after matching the whole of it against the transparent colour.
func (p *pngFile) expandAny(dst, row []byte) {
	layout := p.layout()
	for len(dst) >= 4 {
		dst[0], dst[1], dst[2], dst[3] = row[0], row[layout.green], row[layout.blue], 0xff
		if layout.alpha != 0 {
			dst[3] = row[layout.alpha]
		} else if bytes.Equal(row[:layout.size], layout.transparent) {
			dst[3] = 0
		}
		dst, row = dst[4:], row[layout.size:]
	}
}

// expand16 turns a row of big-endian 16-bit samples into little-endian 16-bit RGBA.
func (p *pngFile) expand16(dst, row []byte) {
	layout := p.layout()
	for len(dst) >= 8 {
		alpha := uint16(0xffff)
		if layout.alpha != 0 {
			alpha = binary.BigEndian.Uint16(row[layout.alpha:])
		} else if bytes.Equal(row[:layout.size], layout.transparent) {
			alpha = 0
		}
		binary.LittleEndian.PutUint16(dst, binary.BigEndian.Uint16(row))
		binary.LittleEndian.PutUint16(dst[2:], binary.BigEndian.Uint16(row[layout.green:]))
		binary.LittleEndian.PutUint16(dst[4:], binary.BigEndian.Uint16(row[layout.blue:]))
		binary.LittleEndian.PutUint16(dst[6:], alpha)
		dst, row = dst[8:], row[layout.size:]
	}
}
