package pixels

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"slices"

	"golang.org/x/image/tiff"
)

func isTIFF(data []byte) bool {
	return bytes.HasPrefix(data, []byte("II*\x00")) || bytes.HasPrefix(data, []byte("MM\x00*"))
}

func openTIFF(data []byte) (*File, error) {
	config, err := tiff.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, readError(err)
	}
	// A pixel may be a single bit.
	if err := checkSize(config.Width, config.Height, 8*pixelsPerLZWByte*int64(len(data))); err != nil {
		return nil, err
	}
	decode := func(convert func(image.Image) []byte) ([]byte, error) {
		decoded, err := tiff.Decode(bytes.NewReader(data))
		if err != nil {
			return nil, readError(err)
		}
		return convert(decoded), nil
	}
	file := newFile(TIFF, config.Width, config.Height, 12, func() ([]byte, error) { return decode(narrowPixels) })
	file.Orientation = exifOrientation(data)
	switch config.ColorModel.(type) {
	case color.Palette: // A palette cannot be compared.
	default:
		wide := []color.Model{color.Gray16Model, color.RGBA64Model, color.NRGBA64Model}
		file.Is16Bit = slices.Contains(wide, config.ColorModel)
	}
	file.decode16 = func() ([]byte, error) { return decode(widePixels) }
	return file, nil
}

// unmultiplied returns a pixel whose colour is not multiplied by its alpha.
func unmultiplied(picture image.Image, x, y int) color.NRGBA64 {
	// The general conversion goes by way of multiplied colour, which would lose that of a clear pixel.
	if wide, isStraight := picture.(*image.NRGBA64); isStraight {
		return wide.NRGBA64At(x, y)
	}
	c := picture.(image.RGBA64Image).RGBA64At(x, y)
	if c.A == 0 || c.A == 0xffff {
		return color.NRGBA64(c)
	}
	divided := func(value uint16) uint16 { return uint16(min(uint32(value)*0xffff/uint32(c.A), 0xffff)) }
	return color.NRGBA64{R: divided(c.R), G: divided(c.G), B: divided(c.B), A: c.A}
}

func narrowPixels(picture image.Image) []byte {
	if narrow, ok := picture.(*image.NRGBA); ok {
		return narrow.Pix
	}
	if narrow, ok := picture.(*image.RGBA); ok && narrow.Opaque() {
		return narrow.Pix
	}
	size := picture.Bounds().Size()
	pix := make([]byte, 0, 4*size.X*size.Y)
	for i := range size.X * size.Y {
		c := unmultiplied(picture, i%size.X, i/size.X)
		pix = append(pix, byte(c.R>>8), byte(c.G>>8), byte(c.B>>8), byte(c.A>>8))
	}
	return pix
}

func widePixels(picture image.Image) []byte {
	size := picture.Bounds().Size()
	pix := make([]byte, 0, 8*size.X*size.Y)
	for i := range size.X * size.Y {
		c := unmultiplied(picture, i%size.X, i/size.X)
		for _, sample := range [...]uint16{c.R, c.G, c.B, c.A} {
			pix = binary.LittleEndian.AppendUint16(pix, sample)
		}
	}
	return pix
}
