package etc1s

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/internal/testkit/fixture"
)

type maker = func(width, height, seed int) *image.NRGBA

func drawing(width, height int, at func(x, y int) [4]uint8) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		*(*[4]uint8)(picture.Pix[4*i:]) = at(i%width, i/width)
	}
	return picture
}

func noise(width, height, seed int) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	fixture.Must(rand.NewChaCha8([32]byte{byte(seed)}).Read(picture.Pix))
	return picture
}

func solid(width, height, seed int) *image.NRGBA {
	pixel := [4]uint8(noise(1, 1, seed).Pix)
	return drawing(width, height, func(int, int) [4]uint8 { return pixel })
}

func grayRamp(width, height, _ int) *image.NRGBA {
	return drawing(width, height, func(x, y int) [4]uint8 {
		gray := uint8(x + y)
		return [4]uint8{gray, gray, gray, 255}
	})
}

// medley has ramps, grain, stripes and a hole. Unlike the fixture's pictures it is made without floats, so it is the
// same on every processor.
func medley(width, height, seed int) *image.NRGBA {
	grain := noise(width, height, seed)
	return drawing(width, height, func(x, y int) [4]uint8 {
		if x < width/4 {
			return [4]uint8{uint8(x * 40), 90, 255, 255}
		}
		g := grain.NRGBAAt(x, y).R / 8
		dx, dy := x-width/2, y-height/2
		return [4]uint8{uint8(x) + g, uint8(y) + g, uint8(x*y/64) + g, uint8(min(max(dx*dx+dy*dy-400, 0), 255))}
	})
}

func chain(draw maker, width, height int) (levels []*image.NRGBA) {
	for ; width > 0 || height > 0; width, height = width/2, height/2 {
		levels = append(levels, draw(max(width, 1), max(height, 1), len(levels)))
	}
	return levels
}

func encode(t testing.TB, srgb bool, levels ...*image.NRGBA) Encoded {
	return fixture.Must(Encode(t.Context(), levels, srgb, 2))
}

func decodeAs(e Encoded, level int, like *image.NRGBA) *image.NRGBA {
	return fixture.Must(Decode(e, level, like.Rect.Dx(), like.Rect.Dy()))
}

func TestTheTranscoderAgreesWithDecode(t *testing.T) {
	var textures [][]*image.NRGBA
	makers := []maker{fixture.Photo, fixture.NormalMap, fixture.UIArt, fixture.CutOut, noise, solid, grayRamp, medley}
	for _, draw := range makers {
		for _, size := range [][2]int{{1, 1}, {4, 4}, {5, 3}, {2, 67}, {131, 94}} {
			textures = append(textures, chain(draw, size[0], size[1]))
		}
	}
	// These have full codebooks, long runs, and the longest sides.
	textures = append(textures, chain(noise, 400, 400), chain(solid, 600, 600))
	textures = append(textures, chain(medley, MaxSide, 5), chain(medley, 3, MaxSide))
	var encoded []Encoded
	var files [][]byte
	for i, levels := range textures {
		srgb := i%2 == 0
		e := encode(t, srgb, levels...)
		size := levels[0].Rect.Size()
		header := ktx2.Header{Model: ktx2.ETC1S, Width: size.X, Height: size.Y, SRGB: srgb, Alpha: e.Alpha}
		encoded = append(encoded, e)
		files = append(files, ktx2.Write(header, e.Global, e.Levels))
	}
	for i, levels := range fixture.Transcode(t, files...) {
		if len(levels) != len(textures[i]) {
			t.Fatalf("texture %d has %d levels, want %d", i, len(levels), len(textures[i]))
		}
		for level, got := range levels {
			want := decodeAs(encoded[i], level, textures[i][level])
			if !bytes.Equal(got.RGBA, want.Pix) {
				t.Errorf("texture %d, level %d: the RGBA transcode differs", i, level)
			}
			// ETC2 keeps the colour exactly, and only comes near the alpha.
			for at, value := range got.ETC2Image().Pix {
				if at%4 < 3 && value != want.Pix[at] {
					t.Fatalf("texture %d, level %d: the ETC2 transcode differs", i, level)
				}
			}
		}
	}
}

func TestQualityAndSize(t *testing.T) {
	for name, want := range map[string]struct {
		srgb      bool
		leastPSNR float64
		mostBytes int
	}{
		"photo":      {srgb: true, leastPSNR: 37.8, mostBytes: 9900},
		"normal map": {leastPSNR: 33.8, mostBytes: 7300},
		"UI art":     {srgb: true, leastPSNR: 23.1, mostBytes: 3350},
		"cut-out":    {srgb: true, leastPSNR: 37.1, mostBytes: 13100},
	} {
		picture := fixture.Pictures[name](254, 255, 1)
		e := encode(t, want.srgb, picture)
		psnr := fixture.PSNR(picture, decodeAs(e, 0, picture))
		size := len(e.Global) + len(e.Levels[0])
		if psnr < want.leastPSNR || size > want.mostBytes || e.Alpha == picture.Opaque() {
			t.Errorf("%s: %.2f dB in %d bytes, alpha %t; want %+v", name, psnr, size, e.Alpha, want)
		}
	}
}

func TestSolidColorsStayClose(t *testing.T) {
	for seed := range 50 {
		picture := solid(9, 6, seed)
		for i, got := range decodeAs(encode(t, false, picture), 0, picture).Pix {
			if want := picture.Pix[i]; max(got, want)-min(got, want) > 4 {
				t.Fatalf("%v: channel %d is %d", picture.Pix[:4], i%4, got)
			}
		}
	}
}

func TestHardAlphaEdgesStayExact(t *testing.T) {
	picture := fixture.Photo(64, 64, 1)
	for i := range 64 * 64 {
		if i%64 > 2*(i/64) {
			picture.Pix[4*i+3] = 0
		}
	}
	decoded := decodeAs(encode(t, true, picture), 0, picture)
	for i := 3; i < len(picture.Pix); i += 4 {
		if decoded.Pix[i] != picture.Pix[i] {
			t.Fatalf("pixel %d has alpha %d, want %d", i/4, decoded.Pix[i], picture.Pix[i])
		}
	}
}

// A change to these digests changes cooked textures, so it needs a new cooker version.
func TestBytesAreTheSameForAnyJobCount(t *testing.T) {
	levels := chain(medley, 301, 270)
	for srgb, want := range map[bool]string{
		true:  "bda875c825a6c97930b73f360a52fd2998b459698a1e4628f2250acb8b3d0d81",
		false: "5ca89f9b1217f6aa079904034420a4e14479ceb8fec190edc839b441aa307dfa",
	} {
		for _, jobs := range []int{0, 1, 3, 64} {
			e := fixture.Must(Encode(t.Context(), levels, srgb, jobs))
			if got := fmt.Sprintf("%x", sha256.Sum256(append(slices.Concat(e.Levels...), e.Global...))); got != want {
				t.Errorf("srgb %t, %d jobs: digest %s", srgb, jobs, got)
			}
		}
	}
}

func TestAPartOfAnImageEncodesAsItsCopy(t *testing.T) {
	part := medley(60, 60, 1).SubImage(image.Rect(7, 9, 42, 60)).(*image.NRGBA)
	copied := drawing(35, 51, func(x, y int) [4]uint8 { return [4]uint8(part.Pix[part.PixOffset(7+x, 9+y):]) })
	if !reflect.DeepEqual(encode(t, true, part), encode(t, true, copied)) {
		t.Error("the bytes differ")
	}
}

func TestEncodeRefusesImpossibleTextures(t *testing.T) {
	for name, levels := range map[string][]*image.NRGBA{
		"no levels":       nil,
		"too many levels": slices.Repeat([]*image.NRGBA{solid(1, 1, 0)}, 16),
		"an empty level":  {solid(2, 2, 0), solid(1, 0, 0)},
		"too wide":        {solid(MaxSide+1, 1, 0)},
	} {
		if _, err := Encode(t.Context(), levels, true, 1); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

// countdown is a context that ends once it has been asked often enough.
type countdown struct {
	context.Context
	left atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellingAtAnyPointGivesNoPartialResult(t *testing.T) {
	levels := chain(medley, 24, 24)[:2]
	want := encode(t, true, levels...)
	for checks := int64(0); ; checks++ {
		ctx := &countdown{Context: t.Context()}
		ctx.left.Store(checks)
		if got, err := Encode(ctx, levels, true, 1); !errors.Is(err, context.Canceled) {
			if checks == 0 || !reflect.DeepEqual(got, want) {
				t.Errorf("after %d checks: wrong result, error %v", checks, err)
			}
			return
		}
	}
}

func TestMemoryCoversAllThatNoiseAllocates(t *testing.T) {
	levels := chain(noise, 1024, 512)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	encode(t, true, levels...)
	runtime.ReadMemStats(&after)
	used := int64(after.TotalAlloc - before.TotalAlloc)
	estimate := Memory(1024, 512)
	if used > estimate || used < estimate/4 {
		t.Errorf("allocated %d bytes, estimated %d", used, estimate)
	}
}

func BenchmarkEncode(b *testing.B) {
	for name, draw := range fixture.Pictures {
		levels := []*image.NRGBA{draw(512, 512, 1)}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				fixture.Must(Encode(b.Context(), levels, true, 1))
			}
		})
	}
}
