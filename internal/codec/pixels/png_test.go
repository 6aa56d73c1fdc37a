package pixels

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// afterPNGHeader is the offset of the chunk that follows IHDR.
const afterPNGHeader = 8 + 25

func chunk(name string, content []byte) []byte {
	named := append([]byte(name), content...)
	framed := binary.BigEndian.AppendUint32(nil, uint32(len(content)))
	framed = append(framed, named...)
	return binary.BigEndian.AppendUint32(framed, crc32.ChecksumIEEE(named))
}

// A pngShape is everything about a test file but its pixels.
type pngShape struct {
	width, height           int
	colorType, depth        int
	interlaced, transparent bool
}

func (s pngShape) header() []byte {
	header := binary.BigEndian.AppendUint32(nil, uint32(s.width))
	header = binary.BigEndian.AppendUint32(header, uint32(s.height))
	header = append(header, byte(s.depth), byte(s.colorType), 0, 0, 0)
	if s.interlaced {
		header[12] = 1
	}
	return append([]byte(pngSignature), chunk("IHDR", header)...)
}

// randomRows filters nothing, because any bytes after a filter's number are a valid row.
func (s pngShape) randomRows(random *rand.Rand) []byte {
	lattices := wholeImage
	if s.interlaced {
		lattices = adam7
	}
	var compressed bytes.Buffer
	rows := zlib.NewWriter(&compressed)
	for _, l := range lattices {
		bits := l.columns(s.width) * pngChannels[s.colorType] * s.depth
		for y := l.y; y < s.height && bits > 0; y += l.stepY {
			row := noise(random, 1+(bits+7)/8)
			row[0] %= filterPaeth + 1
			if y == 0 {
				clear(row[1:]) // Black is the transparent colour.
			}
			_, _ = rows.Write(row)
		}
	}
	_ = rows.Close()
	return compressed.Bytes()
}

func (s pngShape) random(random *rand.Rand) []byte {
	file := s.header()
	channels := pngChannels[s.colorType]
	transparency := make([]byte, 2*channels)
	if s.colorType == pngPalette {
		file = append(file, chunk("PLTE", noise(random, 3<<s.depth))...)
		transparency = noise(random, 1<<s.depth/2)
	}
	if s.transparent && channels%2 == 1 {
		file = append(file, chunk("tRNS", transparency)...)
	}
	rows := s.randomRows(random)
	return slices.Concat(file, chunk("IDAT", rows[:5]), chunk("IDAT", rows[5:]), chunk("IEND", nil))
}

// straight returns an image's pixels with 8 and with 16 bits a sample. It avoids premultiplied alpha, which would
// erase transparent colours.
func straight(im image.Image) (pix8, pix16 []byte) {
	for y := range im.Bounds().Dy() {
		for x := range im.Bounds().Dx() {
			var samples [4]uint32
			switch c := im.At(x, y).(type) {
			case color.NRGBA:
				samples = [4]uint32{uint32(c.R) << 8, uint32(c.G) << 8, uint32(c.B) << 8, uint32(c.A) << 8}
			case color.NRGBA64:
				samples = [4]uint32{uint32(c.R), uint32(c.G), uint32(c.B), uint32(c.A)}
			default:
				samples[0], samples[1], samples[2], samples[3] = c.RGBA()
			}
			for _, sample := range samples {
				pix8 = append(pix8, byte(sample>>8))
				pix16 = binary.LittleEndian.AppendUint16(pix16, uint16(sample))
			}
		}
	}
	return pix8, pix16
}

func TestPNGMatchesTheStandardLibrary(t *testing.T) {
	depths := [][]int{
		pngGray:      {1, 2, 4, 8, 16},
		pngRGB:       {8, 16},
		pngPalette:   {1, 2, 4, 8},
		pngGrayAlpha: {8, 16},
		pngRGBA:      {8, 16},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for colorType := range depths {
		for _, depth := range depths[colorType] {
			for round := range 40 {
				shape := pngShape{
					width:       1 + random.IntN(40),
					height:      1 + random.IntN(20),
					colorType:   colorType,
					depth:       depth,
					interlaced:  round&1 != 0,
					transparent: round&2 != 0,
				}
				comparePNG(t, shape, shape.random(random))
			}
		}
	}
}

func comparePNG(t *testing.T, shape pngShape, data []byte) {
	t.Helper()
	reference, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	want8, want16 := straight(reference)
	file, err := Open(data)
	if err != nil {
		t.Fatalf("%+v: %v", shape, err)
	}
	if got, err := file.Decode(); err != nil || !bytes.Equal(got.Pix, want8) {
		t.Fatalf("%+v: the pixels differ (%v)", shape, err)
	}
	got, err := file.Decode16()
	if file.Is16Bit != (shape.depth == 16) || file.Is16Bit != (err == nil) {
		t.Fatalf("%+v: Is16Bit is %t, and Decode16 gave %v", shape, file.Is16Bit, err)
	}
	if file.Is16Bit && !bytes.Equal(got.Pix, want16) {
		t.Fatalf("%+v: the 16-bit pixels differ", shape)
	}
}

func TestPNGDamage(t *testing.T) {
	shape := pngShape{width: 9, height: 9, colorType: pngRGB, depth: 8}
	good := shape.random(rand.New(rand.NewPCG(1, 2)))

	comment := chunk("tEXt", []byte("a\x00b"))
	comment[len(comment)-1]++
	if _, err := decode(slices.Concat(good[:afterPNGHeader], comment, good[afterPNGHeader:])); err != nil {
		t.Errorf("a wrong checksum on a comment: %v", err)
	}

	flipped := bytes.Clone(good)
	flipped[len(good)-40]++
	if _, err := decode(flipped); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("a flipped pixel: %v", err)
	}

	for length := 8; length < len(good)-12; length++ {
		if _, err := decode(good[:length]); err == nil {
			t.Fatalf("the first %d bytes decoded", length)
		}
	}

	for side, want := range map[int]error{20_000: errTruncated, 1 << 30: ErrTooLarge} {
		shape.width, shape.height = side, side
		if _, err := Open(slices.Concat(shape.header(), good[afterPNGHeader:])); !errors.Is(err, want) {
			t.Errorf("a tiny file of side %d: %v", side, err)
		}
	}
}
