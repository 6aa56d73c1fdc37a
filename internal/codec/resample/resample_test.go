package resample

import (
	"bytes"
	"encoding/binary"
	"image"
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/packcook/packcook/internal/testkit/fixture"
)

func strip(pix ...byte) *image.NRGBA {
	return &image.NRGBA{Pix: pix, Stride: len(pix), Rect: image.Rect(0, 0, len(pix)/4, 1)}
}

func paint(width, height int, at func(x, y int) [4]byte) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		*(*[4]byte)(picture.Pix[4*i:]) = at(i%width, i/width)
	}
	return picture
}

func TestFit(t *testing.T) {
	for size, want := range map[image.Point]image.Point{{150, 103}: {64, 44}, {1, 1000}: {1, 64}, {9, 64}: {9, 64}} {
		if got := Fit(size, 64); got != want {
			t.Errorf("%v fits as %v, not %v", size, got, want)
		}
	}
}

func TestWhatIsAveragedDependsOnTheContent(t *testing.T) {
	for name, c := range map[string]struct {
		base    *image.NRGBA
		content Content
		want    []byte
	}{
		"light":                {strip(0, 0, 0, 255, 255, 255, 255, 255), Color, []byte{188, 188, 188, 255}},
		"numbers":              {strip(0, 0, 0, 255, 254, 254, 254, 255), Numbers, []byte{127, 127, 127, 255}},
		"alpha as a number":    {strip(200, 0, 0, 150, 0, 200, 0, 50), Numbers, []byte{100, 100, 0, 100}},
		"alpha beside colour":  {strip(255, 0, 0, 254, 0, 255, 0, 0), Color, []byte{188, 188, 0, 127}},
		"a hidden colour":      {strip(255, 255, 0, 0, 0, 9, 200, 200), CoveredColor, []byte{0, 9, 200, 100}},
		"nothing to see":       {strip(255, 0, 30, 0, 0, 0, 30, 0), CoveredColor, []byte{188, 0, 30, 0}},
		"an odd side":          {strip(0, 0, 90, 9, 0, 90, 0, 9, 90, 0, 0, 9), Numbers, []byte{30, 30, 30, 9}},
		"a ridge":              {strip(218, 128, 218, 9, 38, 128, 218, 9), Normals, []byte{128, 128, 255, 9}},
		"normals with no blue": {strip(218, 128, 0, 9, 218, 128, 0, 9), Normals, []byte{218, 128, 217, 9}},
	} {
		if got := Chain(c.base, c.content)[1].Pix; !bytes.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestTheCurveIsSRGB(t *testing.T) {
	for value, light := range sRGB().toLight {
		want := float64(value) / 255 / 12.92
		if value > 10 {
			want = math.Pow((float64(value)/255+0.055)/1.055, 2.4)
		}
		if math.Abs(float64(light)-want*white) > 0.501 || int(sRGB().byteOf(light)) != value {
			t.Errorf("%d gives %g, and that gives %d", value, light, sRGB().byteOf(light))
		}
	}
}

func TestStripesDoNotAliasAtAnyRatio(t *testing.T) {
	stripes := paint(600, 3, func(x, _ int) [4]byte { return [4]byte{byte(x % 2 * 255), 90, 0, 255} })
	for _, width := range []int{7, 75, 127, 200, 290} {
		resized := Resize(stripes, image.Pt(width, 1), Color)
		for x := 2; x < width-2; x++ {
			if got := resized.NRGBAAt(x, 0); gap(got.R, 188) > 4 || got.G != 90 {
				t.Fatalf("at a width of %d, texel %d is %v", width, x, got)
			}
		}
	}
}

func TestAFlatImageStaysFlatAtAnySize(t *testing.T) {
	flat := func(int, int) [4]byte { return [4]byte{128, 128, 255, 77} }
	for i := range 14 * 14 {
		from, to := 1+i%14, 1+i/14
		for content := range Normals + 1 {
			got := Resize(paint(from, to, flat), image.Pt(to, from), content)
			if !bytes.Equal(got.Pix, paint(to, from, flat).Pix) {
				t.Fatalf("content %d, from %d to %d: %v", content, from, to, got.Pix)
			}
		}
	}
}

func emitted(level *image.NRGBA) float64 {
	sum := 0.0
	for i := range int(area(level)) {
		texel := level.NRGBAAt(i%level.Rect.Dx(), i/level.Rect.Dx())
		sum += float64(sRGB().toLight[texel.G]) / white * float64(texel.A) / 255
	}
	return sum / float64(area(level))
}

func TestEveryLevelKeepsTheLight(t *testing.T) {
	for i := range 23 * 23 {
		width, height := 1+i%23, 1+i/23
		base := fixture.Noise(23, i).SubImage(image.Rect(0, 0, width, height)).(*image.NRGBA)
		levels := Chain(base, CoveredColor)
		if len(levels) != bits.Len(uint(max(width, height))) {
			t.Fatalf("%d×%d has %d levels", width, height, len(levels))
		}
		for n, level := range levels {
			size := image.Pt(max(width>>n, 1), max(height>>n, 1))
			if level.Rect.Size() != size || math.Abs(emitted(level)-emitted(base)) > 0.02 {
				t.Errorf("level %d of %v is %v, and emits %f for %f", n, base.Rect, level.Rect, emitted(level), emitted(base))
			}
		}
	}
}

func TestNormalsKeepTheirLength(t *testing.T) {
	for n, level := range Chain(fixture.NormalMap(64, 48, 1), Normals) {
		for at := 0; at < len(level.Pix); at += 4 {
			p := level.Pix[at:]
			length := math.Hypot(math.Hypot(float64(p[0])-unit, float64(p[1])-unit), float64(p[2])-unit) / unit
			if math.Abs(length-1) > 0.015 {
				t.Fatalf("level %d has a normal of length %g", n, length)
			}
		}
	}
}

func TestSixteenBitsSurvive(t *testing.T) {
	var samples []byte
	for i := range 16 * 4 {
		samples = binary.LittleEndian.AppendUint16(samples, uint16(20000+2*(i/4)))
	}
	levels := Integers.Chain(samples, image.Pt(16, 1))
	if got := binary.LittleEndian.Uint16(levels[1][8*3:]); len(levels) != 5 || got != 20013 {
		t.Errorf("%d levels, and %d between 20012 and 20014", len(levels), got)
	}
}

func TestCutOutsKeepTheirCoverage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, isSolid := range map[string]func(x, y int) bool{
		"sparse specks": func(int, int) bool { return random.IntN(6) == 0 },
		"small holes":   func(int, int) bool { return random.IntN(4) != 0 },
		"a fence":       func(x, _ int) bool { return x%4 == 0 },
	} {
		base := paint(128, 128, func(x, y int) [4]byte {
			if isSolid(x, y) {
				return [4]byte{60, 160, 40, 255}
			}
			return [4]byte{60, 160, 40, 0}
		})
		for _, cutoff := range []byte{64, 128, 200} {
			coverage := CoverageOf(base, cutoff)
			levels := Chain(base, CoveredColor)
			for n, level := range levels[1:5] {
				coverage.Restore(level)
				got, want := CoverageOf(level, cutoff).passing, coverage.wantedOf(level)
				if !isWithin(got, want, 12) {
					t.Errorf("%s at %d: %d texels of level %d pass, not %d", name, cutoff, got, n+1, want)
				}
			}
			if coverage.SurvivesGeneration(levels) {
				t.Errorf("%s at %d is said to survive generation", name, cutoff)
			}
		}
	}
}

func TestADiscSurvivesGenerationUnlessItHasAFringe(t *testing.T) {
	for hidden, want := range map[byte]bool{250: true, 0: false} {
		disc := paint(128, 128, func(x, y int) [4]byte {
			if math.Hypot(float64(x-64), float64(y-64)) < 55 {
				return [4]byte{250, 250, 250, 255}
			}
			return [4]byte{hidden, hidden, hidden, 0}
		})
		if got := CoverageOf(disc, 128).SurvivesGeneration(Chain(disc, CoveredColor)); got != want {
			t.Errorf("with %d under the clear texels: got %t", hidden, got)
		}
	}
}

func BenchmarkChain(b *testing.B) {
	base := fixture.Noise(1024, 1)
	for name, content := range map[string]Content{"color": Color, "covered": CoveredColor, "normals": Normals} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Chain(base, content)
			}
		})
	}
}
