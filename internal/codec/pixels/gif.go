package pixels

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
)

// pixelsPerLZWByte allows a code of 12 bits to stand for 4096 pixels.
const pixelsPerLZWByte = 2731

func openGIF(data []byte) (*File, error) {
	config, err := gif.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, readError(err)
	}
	if err := checkSize(config.Width, config.Height, int64(len(data))*pixelsPerLZWByte); err != nil {
		return nil, err
	}
	decode := func() ([]byte, error) { return decodeGIF(data, config) }
	return newFile(GIF, config.Width, config.Height, 5, decode), nil
}

// decodeGIF returns the first frame. Whatever that leaves uncovered is transparent, as in a browser.
func decodeGIF(data []byte, config image.Config) ([]byte, error) {
	decoded, err := gif.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, readError(err)
	}
	frame := decoded.(*image.Paletted)
	var palette [256]color.RGBA
	for i, entry := range frame.Palette {
		palette[i] = entry.(color.RGBA)
	}
	pix := make([]byte, 4*config.Width*config.Height)
	for y := frame.Rect.Min.Y; y < frame.Rect.Max.Y; y++ {
		for x := frame.Rect.Min.X; x < frame.Rect.Max.X; x++ {
			entry := palette[frame.ColorIndexAt(x, y)]
			setPixel(pix, y*config.Width+x, entry.R, entry.G, entry.B, entry.A)
		}
	}
	return pix, nil
}
