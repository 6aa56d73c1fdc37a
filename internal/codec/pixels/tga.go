package pixels

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

// A tgaHeader has the layout of the start of the file.
type tgaHeader struct {
	IDLength, HasMap, Type uint8
	MapFirst, MapLength    uint16
	MapDepth               uint8
	Left, Top              uint16
	Width, Height          uint16
	Depth, Descriptor      uint8
}

const (
	tgaHeaderSize = 18

	tgaMapped = 1
	tgaColor  = 2
	tgaGrey   = 3
	// tgaHasRuns is added to a type.
	tgaHasRuns = 8

	tgaAlphaBits  = 0x0f
	tgaRightFirst = 0x10
	tgaTopFirst   = 0x20
)

// readTGAHeader reports whether the data can be a TGA file. The format has no signature, so the fields must tell.
func readTGAHeader(data []byte) (h tgaHeader, ok bool) {
	if _, err := binary.Decode(data, binary.LittleEndian, &h); err != nil {
		return h, false
	}
	isColorDepth := func(depth uint8) bool { return slices.Contains([]uint8{15, 16, 24, 32}, depth) }
	switch h.Type &^ tgaHasRuns {
	case tgaMapped:
		ok = h.HasMap == 1 && isColorDepth(h.MapDepth) && (h.Depth == 8 || h.Depth == 16)
	case tgaColor:
		ok = isColorDepth(h.Depth)
	case tgaGrey:
		ok = h.Depth == 8 || h.Depth == 16
	}
	return h, ok && h.HasMap <= 1
}

type tgaFile struct {
	tgaHeader
	data, colorMap, stored []byte
}

func openTGA(header tgaHeader, data []byte) (*File, error) {
	t := &tgaFile{tgaHeader: header, data: data}
	mapStart := tgaHeaderSize + int(t.IDLength)
	mapEnd := mapStart + int(t.HasMap)*int(t.MapLength)*wholeBytes(t.MapDepth)
	if mapEnd > len(data) {
		return nil, errTruncated
	}
	t.colorMap, t.stored = data[mapStart:mapEnd], data[mapEnd:]
	// Two bytes can be a run of 128 pixels.
	if err := checkSize(int(t.Width), int(t.Height), 64*int64(len(t.stored))); err != nil {
		return nil, err
	}
	return newFile(TGA, int(t.Width), int(t.Height), 8, t.decode), nil
}

func wholeBytes(bits uint8) int { return (int(bits) + 7) / 8 }

func (t *tgaFile) decode() (pix []byte, err error) {
	width, height, size := int(t.Width), int(t.Height), wholeBytes(t.Depth)
	stored := t.stored
	if t.Type&tgaHasRuns != 0 {
		stored = expandTGARuns(stored, size, width*height*size)
	}
	if len(stored) < width*height*size {
		return nil, errTruncated
	}
	var palette []byte
	if t.Type&^tgaHasRuns == tgaMapped {
		palette = make([]byte, 4*int(t.MapLength))
		t.convertColors(palette, t.colorMap, t.MapDepth)
	}
	pix = make([]byte, 4*width*height)
	for y := range height {
		row := stored[y*width*size:][:width*size]
		if t.Descriptor&tgaTopFirst == 0 {
			y = height - 1 - y
		}
		if !t.convertRow(pix[4*width*y:][:4*width], row, palette) {
			return nil, errors.New("a pixel that its colour map lacks")
		}
	}
	if t.disownsAlpha() || isAllClear(pix) {
		makeOpaque(pix)
	}
	if t.Descriptor&tgaRightFirst != 0 {
		pix = (&Image{Width: width, Height: height, Pix: pix}).Orient(MirrorLeftRight).Pix
	}
	return pix, nil
}

// expandTGARuns returns at least length bytes of pixels, unless the file ends first. A run may cross rows.
func expandTGARuns(packed []byte, pixelSize, length int) []byte {
	stored := make([]byte, 0, length+128*pixelSize)
	for len(stored) < length && len(packed) > pixelSize {
		count := int(packed[0]&0x7f) + 1
		isRun := packed[0]&0x80 != 0
		packed = packed[1:]
		taken := pixelSize
		if isRun {
			for range count {
				stored = append(stored, packed[:pixelSize]...)
			}
		} else {
			taken = min(count*pixelSize, len(packed))
			stored = append(stored, packed[:taken]...)
		}
		packed = packed[taken:]
	}
	return stored
}

func (t *tgaFile) convertRow(pix, row, palette []byte) bool {
	size := wholeBytes(t.Depth)
	switch t.Type &^ tgaHasRuns {
	case tgaColor:
		t.convertColors(pix, row, t.Depth)
	case tgaGrey:
		for x := range len(pix) / 4 {
			grey, alpha := row[size*x], byte(0xff)
			if size == 2 {
				alpha = row[2*x+1]
			}
			setPixel(pix, x, grey, grey, grey, alpha)
		}
	default:
		for x := range len(pix) / 4 {
			index := int(littleEndian(row[size*x:][:size])) - int(t.MapFirst)
			if index < 0 || 4*index >= len(palette) {
				return false
			}
			copy(pix[4*x:], palette[4*index:][:4])
		}
	}
	return true
}

func (t *tgaFile) convertColors(pix, stored []byte, depth uint8) {
	masks := masksOfDepth(int(depth))
	if depth == 16 && t.Descriptor&tgaAlphaBits != 0 {
		masks[3] = 1 << 15
	}
	masks.convert(pix, stored, wholeBytes(depth))
}

// disownsAlpha reports whether the extension area of a later file says that the fourth channel is not alpha.
func (t *tgaFile) disownsAlpha() bool {
	const (
		footerSize     = 26
		alphaTypeField = 494
		lastUnused     = 1 // The type 2 is data that must be kept.
	)
	if len(t.data) < footerSize || !bytes.HasSuffix(t.data, []byte("TRUEVISION-XFILE.\x00")) {
		return false
	}
	area := int64(binary.LittleEndian.Uint32(t.data[len(t.data)-footerSize:]))
	return area != 0 && area+alphaTypeField < int64(len(t.data)) && t.data[area+alphaTypeField] <= lastUnused
}
