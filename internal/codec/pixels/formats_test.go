package pixels

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/gif"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/tiff"
)

// fields writes numbers by their types, and texts and bytes as they are.
func fields(order binary.ByteOrder, values ...any) (data []byte) {
	for _, value := range values {
		if text, ok := value.(string); ok {
			value = []byte(text)
		}
		data, _ = binary.Append(data, order, value)
	}
	return data
}

func tga(header tgaHeader, body ...byte) []byte {
	header.Width, header.Height = 2, 2
	return fields(binary.LittleEndian, header, body)
}

func bmp(height int32, depth uint16, compression uint32, table []uint32, body ...byte) []byte {
	start := uint32(54 + 4*len(table))
	return fields(binary.LittleEndian, "BM", uint64(0), start,
		uint32(40), int32(2), height, uint16(1), depth, compression, [5]uint32{}, table, body)
}

func psd(mode, channels, depth uint16, resources, layers []byte, merged ...byte) []byte {
	header := psdHeader{Version: 1, Channels: channels, Height: 2, Width: 2, Depth: depth, Mode: mode}
	copy(header.Signature[:], psdSignature)
	return fields(binary.BigEndian, header, uint32(0), uint32(len(resources)), resources,
		uint32(len(layers)), layers, merged)
}

func layerCount(count int16) []byte { return fields(binary.BigEndian, uint32(2), count) }

func tiffOf(picture image.Image) []byte {
	var file bytes.Buffer
	_ = tiff.Encode(&file, picture, &tiff.Options{Compression: tiff.Deflate})
	return file.Bytes()
}

// twoFrames has a first frame that covers only the top row.
func twoFrames() []byte {
	palette := color.Palette{color.RGBA{R: 255, A: 255}, color.RGBA{G: 255, A: 255}}
	first := image.NewPaletted(image.Rect(0, 0, 2, 1), palette)
	first.Pix[1] = 1
	second := image.NewPaletted(image.Rect(0, 0, 2, 2), palette)
	var file bytes.Buffer
	config := image.Config{ColorModel: palette, Width: 2, Height: 2}
	_ = gif.EncodeAll(&file, &gif.GIF{Image: []*image.Paletted{first, second}, Delay: []int{1, 1}, Config: config})
	return file.Bytes()
}

var (
	red, green, blue = []byte{255, 0, 0, 255}, []byte{0, 255, 0, 255}, []byte{0, 0, 255, 255}
	white, unseen    = []byte{255, 255, 255, 255}, []byte{0, 0, 0, 0}
	halfRed          = []byte{255, 0, 0, 128}

	fourColors = slices.Concat(red, green, blue, white)
	redOnBlue  = slices.Concat(red, red, blue, blue)
	bmpColors  = []uint32{0xff0000, 0xff00, 0xff, 0xffffff}
	// psdPlanes is fourColors, with a fourth channel of which the first sample is a half.
	psdPlanes = []byte{0, 0, 255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 128, 255, 255, 255}
)

var samples = map[string]struct{ file, want []byte }{
	"TGA, bottom first": {
		file: tga(tgaHeader{Type: tgaColor, Depth: 24, IDLength: 1}, 9, 255, 0, 0, 255, 255, 255, 0, 0, 255, 0, 255, 0),
		want: fourColors,
	},
	"TGA, with a run across rows": {
		file: tga(tgaHeader{Type: tgaColor + tgaHasRuns, Depth: 32, Descriptor: tgaTopFirst | tgaRightFirst},
			0x82, 0, 0, 255, 128, 0, 255, 0, 0, 255),
		want: slices.Concat(halfRed, halfRed, blue, halfRed),
	},
	"TGA, whose alpha was never set": {
		file: tga(tgaHeader{Type: tgaColor + tgaHasRuns, Depth: 32}, 0x81, 255, 0, 0, 0, 0x81, 0, 0, 255, 0),
		want: redOnBlue,
	},
	"TGA, with a map of 16 bits": {
		file: tga(tgaHeader{Type: tgaMapped, HasMap: 1, MapFirst: 4, MapLength: 2, MapDepth: 16, Depth: 8},
			0x1f, 0, 0, 0x7c, 4, 4, 5, 5),
		want: redOnBlue,
	},
	"BMP, with padded rows": {
		file: bmp(2, 24, bmpPlain, nil, 255, 0, 0, 255, 255, 255, 9, 9, 0, 0, 255, 0, 255, 0, 9, 9),
		want: fourColors,
	},
	"BMP, with masks and the top first": {
		file: bmp(-2, 16, bmpMasks, []uint32{0xf800, 0x7e0, 0x1f}, 0, 0xf8, 0xe0, 7, 0x1f, 0, 0xff, 0xff),
		want: fourColors,
	},
	"BMP, of 4 bits":           {file: bmp(2, 4, bmpPlain, bmpColors, 0x23, 0, 0, 0, 0x01, 0, 0, 0), want: fourColors},
	"BMP, with runs of 4 bits": {file: bmp(2, 4, bmpRuns4, bmpColors, 2, 0x23, 0, 0, 2, 0x01, 0, 1), want: fourColors},
	"BMP, with a literal and a skip": {
		file: bmp(2, 8, bmpRuns8, bmpColors, 0, 3, 2, 3, 9, 9, 0, 0, 0, 2, 1, 0, 1, 1, 0, 1),
		want: fourColors,
	},
	"PSD, with a saved selection": {file: psd(psdRGB, 4, 8, nil, layerCount(1), psdPlanes...), want: fourColors},
	"PSD, flat and with alpha": {
		file: psd(psdRGB, 4, 8, nil, nil, psdPlanes...),
		want: slices.Concat(halfRed, green, blue, white),
	},
	"PSD, packed and blended with white": {
		file: psd(psdGrey, 2, 8, nil, layerCount(-1), 0, 1, 0, 2, 0, 3, 0, 2, 0, 2,
			0xff, 127, 1, 255, 0, 0xff, 128, 0xff, 255),
		want: []byte{0, 0, 0, 128, 0, 0, 0, 128, 255, 255, 255, 255, 0, 0, 0, 255},
	},
	"GIF": {file: twoFrames(), want: slices.Concat(red, green, unseen, unseen)},
	"TIFF, with a colour under a clear pixel": {
		file: tiffOf(&image.NRGBA64{Pix: bytes.Repeat([]byte{9, 1, 8, 2, 7, 3, 0, 0}, 4), Stride: 16, Rect: twoByTwo}),
		want: bytes.Repeat([]byte{9, 8, 7, 0}, 4),
	},
	"TIFF, with multiplied alpha": {
		file: tiffOf(&image.RGBA{Pix: bytes.Repeat([]byte{128, 0, 0, 128}, 4), Stride: 8, Rect: twoByTwo}),
		want: bytes.Repeat(halfRed, 4),
	},
}

var twoByTwo = image.Rect(0, 0, 2, 2)

func TestFormats(t *testing.T) {
	for name, sample := range samples {
		got, err := decode(sample.file)
		if err != nil || !bytes.Equal(got.Pix, sample.want) {
			t.Errorf("%s: got %v and %v, want %v", name, got, err, sample.want)
		}
		if _, err := decode(sample.file[:len(sample.file)/3]); err == nil {
			t.Errorf("%s: its first third decoded", name)
		}
	}
}

func TestHeightsKeepSixteenBits(t *testing.T) {
	heights := bytes.Repeat([]byte{0x12, 0x34}, 4)
	for _, data := range [][]byte{
		tiffOf(&image.Gray16{Pix: heights, Stride: 4, Rect: twoByTwo}),
		psd(psdGrey, 1, 16, nil, nil, append([]byte{0, 0}, heights...)...),
	} {
		file, err := Open(data)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := file.Decode16(); err != nil || binary.LittleEndian.Uint16(got.Pix) != 0x1234 {
			t.Errorf("%s: got %v and %v", file.Format, got, err)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	blank := fields(binary.BigEndian, "8BIM", uint16(1057), uint16(0), uint32(6), []byte{0, 0, 0, 1, 0, 0})
	huge := tga(tgaHeader{Type: tgaGrey + tgaHasRuns, Depth: 8}, 0xff, 0)
	copy(huge[12:], []byte{0, 0x40, 0, 0x40})
	for cause, data := range map[string][]byte{
		"Maximize Compatibility":   psd(psdRGB, 4, 8, blank, nil, psdPlanes...),
		"the colour mode 4":        psd(4, 4, 8, nil, nil, psdPlanes...),
		"the compression 5":        bmp(2, 24, 5, nil, 0, 0),
		"cut short":                huge,
		"not a known image format": []byte("BMW is a maker of cars, and this is no picture."),
	} {
		if _, err := decode(data); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
