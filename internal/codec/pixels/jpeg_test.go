package pixels

import (
	"bytes"
	"image/color"
	"math/bits"
	"testing"
)

// A tiledJPEG is three coding units in a row, each of one colour, so its blocks have only a DC coefficient.
type tiledJPEG struct {
	frame    byte   // the marker: 0xc0 for baseline, 0xc2 for progressive
	sampling []byte // of each component: across, then down, in four bits each
	adobe    []byte // the colour transform, if the file names one
}

func tileLevel(tile, component int) byte { return byte(90 + 30*tile + 17*component) }

func (j tiledJPEG) tileSize() (width, height int) {
	for _, factors := range j.sampling {
		width, height = max(width, 8*int(factors>>4)), max(height, 8*int(factors&15))
	}
	return width, height
}

func (j tiledJPEG) encode() []byte {
	file := []byte{0xff, 0xd8}
	segment := func(marker byte, parts ...[]byte) {
		content := bytes.Join(parts, nil)
		file = append(append(file, 0xff, marker, 0, byte(len(content)+2)), content...)
	}
	if j.adobe != nil {
		segment(0xee, []byte("Adobe\x00\x64\x00\x00\x00\x00"), j.adobe)
	}
	width, height := j.tileSize()
	frame, scan := []byte{8, 0, byte(height), 0, byte(3 * width), byte(len(j.sampling))}, []byte{byte(len(j.sampling))}
	for i, factors := range j.sampling {
		frame, scan = append(frame, byte(i+1), factors, 0), append(scan, byte(i+1), 0)
	}
	segment(0xdb, []byte{0}, bytes.Repeat([]byte{8}, 64))
	segment(j.frame, frame)
	segment(0xc4, []byte{0x00, 0, 0, 0, 9}, make([]byte, 12), []byte{0, 1, 2, 3, 4, 5, 6, 7, 8}) // a size is its own 4-bit code
	segment(0xc4, []byte{0x10, 1}, make([]byte, 15), []byte{0})                                  // a zero bit ends a block
	lastCoefficient, endBits := byte(63), 1
	if j.frame == 0xc2 {
		lastCoefficient, endBits = 0, 0
	}
	segment(0xda, scan, []byte{0, lastCoefficient, 0})
	pending, count := 0, 0
	put := func(value, size int) {
		for pending, count = pending<<size|value&(1<<size-1), count+size; count >= 8; count -= 8 {
			if file = append(file, byte(pending>>(count-8))); file[len(file)-1] == 0xff {
				file = append(file, 0)
			}
		}
	}
	previous := [4]int{128, 128, 128, 128}
	for tile := range 3 {
		for i, factors := range j.sampling {
			for range (factors >> 4) * (factors & 15) {
				step := int(tileLevel(tile, i)) - previous[i]
				size := bits.Len(uint(max(step, -step)))
				if previous[i] += step; step < 0 {
					step--
				}
				put(size, 4)
				put(step, size)
				put(0, endBits)
			}
		}
	}
	put(0x7f, 7)
	return append(file, 0xff, 0xd9)
}

func TestJPEGForms(t *testing.T) {
	ycc := func(c [4]byte) color.Color { return color.YCbCr{c[0], c[1], c[2]} }
	for name, c := range map[string]struct {
		tiledJPEG
		color func(levels [4]byte) color.Color // nil if it must be refused
	}{
		"4:2:0":          {tiledJPEG{0xc0, []byte{0x22, 0x11, 0x11}, nil}, ycc},
		"4:4:0":          {tiledJPEG{0xc0, []byte{0x12, 0x11, 0x11}, nil}, ycc},
		"4:1:1":          {tiledJPEG{0xc0, []byte{0x41, 0x11, 0x11}, nil}, ycc},
		"doubled chroma": {tiledJPEG{0xc0, []byte{0x22, 0x12, 0x12}, nil}, ycc},
		"progressive":    {tiledJPEG{0xc2, []byte{0x22, 0x11, 0x11}, nil}, ycc},
		"RGB":            {tiledJPEG{0xc0, []byte{0x11, 0x11, 0x11}, []byte{0}}, func(c [4]byte) color.Color { return color.RGBA{c[0], c[1], c[2], 255} }},
		"CMYK":           {tiledJPEG{0xc0, []byte{0x11, 0x11, 0x11, 0x11}, []byte{0}}, func(c [4]byte) color.Color { return color.CMYK{^c[0], ^c[1], ^c[2], ^c[3]} }},
		"thirds":         {tiledJPEG{0xc0, []byte{0x31, 0x11, 0x11}, nil}, nil},
		"arithmetic":     {tiledJPEG{0xc9, []byte{0x11, 0x11, 0x11}, nil}, nil},
	} {
		file := c.encode()
		im, err := decode(file)
		if (err == nil) != (c.color != nil) {
			t.Errorf("%s: got %v", name, err)
		}
		if err != nil || c.color == nil {
			continue
		}
		width, _ := c.tileSize()
		for i := range im.Width * im.Height {
			tile := i % im.Width / width
			want := color.NRGBAModel.Convert(c.color([4]byte{tileLevel(tile, 0), tileLevel(tile, 1), tileLevel(tile, 2), tileLevel(tile, 3)}))
			if got := im.NRGBA().At(i%im.Width, i/im.Width); got != want {
				t.Fatalf("%s: pixel %d is %v, want %v", name, i, got, want)
			}
		}
		for length := range len(file) - 2 {
			if _, err := decode(file[:length]); err == nil {
				t.Errorf("%s: the first %d of %d bytes decoded", name, length, len(file))
			}
		}
	}
}
