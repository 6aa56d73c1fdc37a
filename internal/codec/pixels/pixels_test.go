package pixels

import (
	"bytes"
	"image"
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

func smallJPEG() []byte {
	var file bytes.Buffer
	grey := image.NewGray(image.Rect(0, 0, 24, 16))
	grey.Pix = noise(rand.New(rand.NewPCG(1, 2)), len(grey.Pix))
	_ = jpeg.Encode(&file, grey, nil)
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
	for _, sample := range samples {
		f.Add(sample.file)
	}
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
