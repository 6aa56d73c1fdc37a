package font_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// A quad is a glyph as the engine places it, here with Y growing downward from the first baseline.
type quad struct {
	left, top float64
	metrics
}

// layOut follows the engine: a glyph's bottom is bearingY below the baseline, and its top size.h above that.
func (f *shipped) layOut(text string) (quads []quad) {
	var x, y float64
	for _, char := range text {
		if char == '\n' {
			x, y = 0, y+f.Common.LineHeight
		}
		if m, ok := f.Glyphs[char]; ok {
			quads = append(quads, quad{left: x + m.BearingX, top: y + m.BearingY - m.Size.H, metrics: m})
			x += m.Advance
		}
	}
	return quads
}

func (f *shipped) ink(text string) Ink {
	quads := f.layOut(text)
	return func(x, y float64) bool {
		for _, q := range quads {
			u, v := (x-q.left)/q.Size.W, (y-q.top)/q.Size.H
			isInQuad := 0 <= u && u < 1 && 0 <= v && v < 1
			if isInQuad && Median(f.atlas, q.Region.X+u*q.Region.W, q.Region.Y+v*q.Region.H) > 0.5 {
				return true
			}
		}
		return false
	}
}

func (f *shipped) bounds(char rune) image.Rectangle {
	q := f.layOut(string(char))[0]
	return image.Rect(0, 0, int(q.Size.W), int(q.Size.H)).Add(image.Pt(int(q.left), int(q.top)))
}

// outlineInk sets text straight from a font's outlines.
func outlineInk(file []byte, size float64, text string) Ink {
	face := Must(sfnt.Parse(file))
	em := fixed.Int26_6(face.UnitsPerEm())
	var polygons [][][2]float64
	var pen fixed.Point26_6
	for _, char := range text {
		if char == '\n' {
			pen = fixed.Point26_6{Y: pen.Y + Must(face.Metrics(nil, em, font.HintingNone)).Height}
			continue
		}
		id := Must(face.GlyphIndex(nil, char))
		for _, segment := range Must(face.LoadGlyph(nil, id, em, nil)) {
			var points [][2]float64
			for _, p := range segment.Args[:max(segment.Op, 1)] {
				points = append(
					points,
					[2]float64{float64(pen.X+p.X) * size / float64(em), float64(pen.Y+p.Y) * size / float64(em)},
				)
			}
			last := len(polygons) - 1
			if segment.Op == sfnt.SegmentOpMoveTo {
				polygons = append(polygons, points)
			} else {
				polygons[last] = Trace(polygons[last], points...)
			}
		}
		pen.X += Must(face.GlyphAdvance(nil, id, em, font.HintingNone))
	}
	return PolygonInk(polygons)
}

func within(t *testing.T, what string, m Mismatch, share, depth float64) {
	t.Helper()
	t.Logf("%s: %v", what, m)
	if !(m.Area <= share*m.Ink && m.Depth <= depth && m.Ink > 0) {
		t.Errorf("%s: want at most %g%% and %g texels", what, 100*share, depth)
	}
}

var goFonts = map[string][]byte{"regular": goregular.TTF, "bold italic": gobolditalic.TTF, "mono": gomono.TTF}

func TestGlyphsMatchTheirOutlines(t *testing.T) {
	for name, file := range goFonts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, total := bake(t, file, nil), Mismatch{}
			for char := '!'; char <= '~'; char++ {
				total.Add(Compare(f.ink(string(char)), outlineInk(file, 48, string(char)), f.bounds(char).Inset(-1), 8))
			}
			within(t, "against the outlines", total, 0.003, 0.45)
		})
	}
}

func TestTextStandsOnItsBaselines(t *testing.T) {
	const text = "Typo, \"gj\"_x\nÅé-'Ж."
	f := bake(t, goregular.TTF, Object{"charset": text, "fontSize": 37.5, "fieldRange": 7})
	within(
		t,
		"two lines",
		Compare(f.ink(text), outlineInk(goregular.TTF, 37.5, text), image.Rect(-5, -45, 260, 65), 4),
		0.01,
		0.4,
	)
}

// againstMsdfgen compares each character with what that program makes of the file, which it reads with FreeType.
func againstMsdfgen(t *testing.T, f *shipped, file, chars string, each func(char rune, theirs Ink)) {
	for _, char := range chars {
		each(char, FieldInk(Msdfgen(t, f.bounds(char), 48, "-font", file, fmt.Sprint(char), "-emnormalize")))
	}
}

func TestGlyphsMatchMsdfgen(t *testing.T) {
	t.Parallel()
	f := bake(t, goregular.TTF, nil)
	var between, ours, theirs Mismatch
	againstMsdfgen(t, f, filepath.Join(f.dir, "assets/f.ttf"), "AKMQRSWXZaegkmsw48&@#%*{?", func(char rune, ink Ink) {
		outline := outlineInk(goregular.TTF, 48, string(char))
		between.Add(Compare(f.ink(string(char)), ink, f.bounds(char), 8))
		ours.Add(Compare(f.ink(string(char)), outline, f.bounds(char), 8))
		theirs.Add(Compare(ink, outline, f.bounds(char), 8))
	})
	within(t, "against msdfgen", between, 0.002, 0.45)
	t.Logf("msdfgen against the outlines: %v", theirs)
	within(t, "against the outlines", ours, 1.15*theirs.Area/theirs.Ink, theirs.Depth)
}

// Pagella has CFF outlines with flex operators. Inter is variable, and so has overlapping contours.
func TestInstalledFontsMatchMsdfgen(t *testing.T) {
	t.Parallel()
	const chars = "ABKQRXaegkw47&#$+"
	for _, name := range []string{
		"texmf/fonts/opentype/public/tex-gyre/texgyrepagella-regular.otf",
		"fonts/truetype/inter-vf/Inter-roman.var.ttf",
	} {
		file := filepath.Join(Installed(t, "fonts"), name)
		f, total := bake(t, Must(os.ReadFile(file)), Object{"charset": chars}), Mismatch{}
		againstMsdfgen(
			t,
			f,
			file,
			chars,
			func(char rune, ink Ink) { total.Add(Compare(f.ink(string(char)), ink, f.bounds(char), 8)) },
		)
		within(t, filepath.Base(name), total, 0.003, 0.75)
	}
}
