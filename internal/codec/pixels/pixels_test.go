package pixels

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func decode(data []byte) (*Image, error) {
	file, err := Open(data)
	if err != nil {
		return nil, err
	}
	return file.Decode()
}

func noise(random *rand.Rand, count int) []byte {
	data := make([]byte, count)
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	return data
}

func chunk(name string, content []byte) []byte {
	body := append([]byte(name), content...)
	return binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32(nil, uint32(len(content))), body...), crc32.ChecksumIEEE(body))
}

// randomPNG filters nothing: any bytes after a filter number are a valid row.
func randomPNG(random *rand.Rand, width, height, colorType, depth int, interlaced, transparent bool) []byte {
	channels := map[int]int{pngGray: 1, pngRGB: 3, pngPalette: 1, pngGrayAlpha: 2, pngRGBA: 4}[colorType]
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	header, passes := append(header, byte(depth), byte(colorType), 0, 0, 0), []pass{{0, 0, 1, 1}}
	if interlaced {
		header[12], passes = 1, adam7
	}
	var compressed bytes.Buffer
	rows := zlib.NewWriter(&compressed)
	for _, p := range passes {
		for y := p.y; y < height && p.x < width; y += p.stepY {
			row := noise(random, 1+((width-p.x+p.stepX-1)/p.stepX*channels*depth+7)/8)
			if row[0] %= 5; y == 0 {
				clear(row[1:]) // black, which is the transparent colour
			}
			_, _ = rows.Write(row)
		}
	}
	_ = rows.Close()
	file := append([]byte(pngSignature), chunk("IHDR", header)...)
	transparency := make([]byte, 2*channels)
	if colorType == pngPalette {
		file, transparency = append(file, chunk("PLTE", noise(random, 3<<depth))...), noise(random, 1<<depth/2)
	}
	if transparent && channels%2 == 1 {
		file = append(file, chunk("tRNS", transparency)...)
	}
	data := compressed.Bytes()
	return bytes.Join([][]byte{file, chunk("IDAT", data[:5]), chunk("IDAT", data[5:]), chunk("IEND", nil)}, nil)
}

// straight converts without passing through premultiplied alpha, which would erase transparent colours.
func straight(im image.Image) (pix []byte) {
	for y := range im.Bounds().Dy() {
		for x := range im.Bounds().Dx() {
			switch c := im.At(x, y).(type) {
			case color.NRGBA:
				pix = append(pix, c.R, c.G, c.B, c.A)
			case color.NRGBA64:
				pix = append(pix, byte(c.R>>8), byte(c.G>>8), byte(c.B>>8), byte(c.A>>8))
			default:
				r, g, b, a := c.RGBA()
				pix = append(pix, byte(r>>8), byte(g>>8), byte(b>>8), byte(a>>8))
			}
		}
	}
	return pix
}

func TestPNGMatchesTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for colorType, depths := range [][]int{pngGray: {1, 2, 4, 8, 16}, pngRGB: {8, 16}, pngPalette: {1, 2, 4, 8}, pngGrayAlpha: {8, 16}, pngRGBA: {8, 16}} {
		for _, depth := range depths {
			for round := range 40 {
				data := randomPNG(random, 1+random.IntN(40), 1+random.IntN(20), colorType, depth, round&1 != 0, round&2 != 0)
				want, err := png.Decode(bytes.NewReader(data))
				if err != nil {
					t.Fatal(err)
				}
				if got, err := decode(data); err != nil || !bytes.Equal(got.Pix, straight(want)) {
					t.Fatalf("colour type %d, depth %d, round %d: pixels differ (%v)", colorType, depth, round, err)
				}
			}
		}
	}
}

func TestPNGDamage(t *testing.T) {
	good := randomPNG(rand.New(rand.NewPCG(1, 2)), 9, 9, pngRGB, 8, false, false)
	const afterHeader = 8 + 25
	text := chunk("tEXt", []byte("a\x00b"))
	text[len(text)-1]++
	if _, err := decode(bytes.Join([][]byte{good[:afterHeader], text, good[afterHeader:]}, nil)); err != nil {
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
	for side, want := range map[uint32]error{20_000: errTruncated, 1 << 30: ErrTooLarge} {
		header := append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, side), side), good[24:29]...)
		if _, err := Open(bytes.Join([][]byte{good[:8], chunk("IHDR", header), good[afterHeader:]}, nil)); !errors.Is(err, want) {
			t.Errorf("a tiny file of side %d: %v", side, err)
		}
	}
}

func TestYCbCrMatchesTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for ratio := image.YCbCrSubsampleRatio444; ratio <= image.YCbCrSubsampleRatio410; ratio++ {
		for _, size := range [][2]int{{1, 1}, {2, 5}, {37, 23}} {
			planes := image.NewYCbCr(image.Rect(0, 0, size[0], size[1]), ratio)
			planes.Y, planes.Cb, planes.Cr = noise(random, len(planes.Y)), noise(random, len(planes.Cb)), noise(random, len(planes.Cr))
			want, got := image.NewRGBA(planes.Rect), make([]byte, 4*size[0]*size[1])
			draw.Draw(want, want.Rect, planes, image.Point{}, draw.Src)
			if convertYCbCr(got, planes); !bytes.Equal(got, want.Pix) {
				t.Errorf("%v at %v: pixels differ", ratio, size)
			}
		}
	}
}

func smallJPEG() []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, &image.RGBA{Pix: noise(rand.New(rand.NewPCG(5, 6)), 4*24*16), Stride: 4 * 24, Rect: image.Rect(0, 0, 24, 16)}, nil)
	return file.Bytes()
}

func TestJPEGCutShort(t *testing.T) {
	data := smallJPEG()
	if im, err := decode(data); err != nil || im.Width != 24 || len(im.Pix) != 4*24*16 {
		t.Fatalf("got %v", err)
	}
	if _, err := decode(data[:len(data)-50]); err == nil {
		t.Error("a truncated file decoded")
	}
}

func TestRGBEHalves(t *testing.T) {
	value := func(half int) float64 {
		if half < 0x400 {
			return math.Ldexp(float64(half), -24)
		}
		return math.Ldexp(float64(0x400+half&0x3ff), half>>10-25)
	}
	for exponent := 1; exponent < 256; exponent++ {
		for mantissa := range 256 {
			want, half := min(math.Ldexp(float64(mantissa)+0.5, exponent-136), 65504), int(rgbeHalves()[exponent][mantissa])
			below, above := (value(max(half-1, 0))+value(half))/2, (value(half)+value(half+1))/2
			if want < below || want >= above {
				t.Fatalf("mantissa %d, exponent %d: %#x is not the nearest to %g", mantissa, exponent, half, want)
			}
		}
	}
}

const (
	runRow  = "\x02\x02\x00\x08" + "\x88\x80" + "\x84\x40\x04\x40\x40\x40\x40" + "\x88\x00" + "\x88\x81"
	flatOne = "\x80\x40\x00\x81"
)

func radiance(first, resolution, rows string) []byte {
	return fmt.Appendf(nil, "%s\nFORMAT=32-bit_rle_rgbe\n\n%s\n%s", first, resolution, rows)
}

func TestRadianceForms(t *testing.T) {
	black := strings.Repeat("\x00", 32)
	want, err := decode(radiance("#?RADIANCE", "-Y 2 +X 8", runRow+black))
	if err != nil || binary.LittleEndian.Uint64(want.Pix) != 0x3c00_1c00_3808_3c04 || binary.LittleEndian.Uint64(want.Pix[64:]) != 0x3c00<<48 {
		t.Fatalf("got %x, %v", want, err)
	}
	if got, err := decode(radiance("#?RGBE\r", "+Y 2 +X 8", black+strings.Repeat(flatOne, 8))); err != nil || !bytes.Equal(got.Pix, want.Pix) {
		t.Errorf("flat rows, bottom first: %v", err)
	}
	for _, bad := range [][2]string{{"-Y 2 +X 8", runRow}, {"+X 8 -Y 1", runRow}, {"-Y 1 +X 8", strings.Replace(runRow, "\x88", "\x89", 1)}, {"-Y 9999 +X 9999", runRow}} {
		if _, err := decode(radiance("#?RADIANCE", bad[0], bad[1])); err == nil {
			t.Errorf("%q decoded", bad)
		}
	}
}

func TestResize(t *testing.T) {
	if width, height := Fit(150, 103, 64); width != 64 || height != 44 {
		t.Errorf("got %d×%d", width, height)
	}
	if width, height := Fit(1000, 1, 10); width != 10 || height != 1 {
		t.Errorf("got %d×%d", width, height)
	}
	halved := (&Image{2, 1, []byte{0, 10, 255, 0, 1, 20, 255, 255}}).Resize(1, 1)
	if want := []byte{1, 15, 255, 128}; !bytes.Equal(halved.Pix, want) {
		t.Errorf("got %v, want %v", halved.Pix, want)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(randomPNG(rand.New(rand.NewPCG(1, 2)), 5, 5, pngPalette, 2, true, true))
	f.Add(smallJPEG())
	f.Add(radiance("#?RADIANCE", "-Y 1 +X 8", runRow))
	f.Fuzz(func(t *testing.T, data []byte) {
		if im, err := decode(data); err == nil && len(im.Pix) != 4*im.Width*im.Height && len(im.Pix) != 8*im.Width*im.Height {
			t.Errorf("%d bytes for %d×%d", len(im.Pix), im.Width, im.Height)
		}
	})
}
