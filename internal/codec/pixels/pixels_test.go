package pixels

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"math/rand/v2"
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

func FuzzDecode(f *testing.F) {
	shape := pngShape{width: 5, height: 5, colorType: pngPalette, depth: 2, interlaced: true, transparent: true}
	f.Add(shape.random(rand.New(rand.NewPCG(1, 2))))
	f.Add(smallJPEG())
	f.Add(radiance("#?RADIANCE", "-Y 1 +X 8", runRow))
	f.Fuzz(func(t *testing.T, data []byte) {
		im, err := decode(data)
		if err != nil {
			return
		}
		area := im.Width * im.Height
		if len(im.Pix) != 4*area && len(im.Pix) != 8*area {
			t.Errorf("%d bytes for %d×%d", len(im.Pix), im.Width, im.Height)
		}
	})
}
