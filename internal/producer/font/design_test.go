package font_test

import (
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	ff "github.com/packcook/packcook/internal/testkit/fontfile"
)

// These tests use fonts whose glyphs are boxes, so the right ink is known. There are 1000 units to the em.

// variableStem has an 'A' that is stored at weight 100, where it is 20 units wide. At 700 it is 220.
var variableStem = ff.TrueType(ff.Box(0, 20, 700)).With(ff.Tables{
	"fvar": ff.Fvar([]ff.Axis{{Tag: "wght", Min: 100, Default: 100, Max: 700}}),
	"gvar": ff.Gvar([]ff.Variation{{Region: []int{ff.One}, Points: []int{0, 2}, X: []int{0, 200}, Y: []int{0, 0}}}),
}).File()

// wantBox expects the engine to draw a character as a box on the baseline, given in font units.
func (f *shipped) wantBox(t *testing.T, char rune, left, right, top float64) {
	t.Helper()
	const scale = 48.0 / 1000
	box := func(x, y float64) bool { return left*scale < x && x < right*scale && -top*scale < y && y < 0 }
	within(t, string(char), Compare(f.ink(string(char)), box, image.Rect(-10, -50, 50, 10), 16), 0.05, 0.1)
}

func TestAVariableFontIsRegularUnlessAxesAreNamed(t *testing.T) {
	options := project(t, variableStem, Object{"charset": "A"}, nil)
	options.BuildCacheRoot = t.TempDir()
	load(t, options).wantBox(t, 'A', 0, 120, 700)

	// The same cache must not give the Regular atlas for another weight.
	Files{
		"assets/f.ttf.meta.json": sidecarWith(Object{"charset": "A", "axes": Object{"wght": 700}}),
	}.Write(
		options.Project,
	)
	load(t, options).wantBox(t, 'A', 0, 220, 700)
}

func TestFaultsOfAxes(t *testing.T) {
	static := ff.TrueType(ff.Box(0, 20, 700)).File()
	for _, c := range []struct {
		file []byte
		axes any
		want string
	}{
		{file: variableStem, axes: Object{"weight": 700}, want: `rename it to "wght"`},
		{file: variableStem, axes: Object{"wdth": 75}, want: `f.ttf has no axis "wdth"; it has "wght" from 100 to 700`},
		{file: variableStem, axes: Object{"wght": 900}, want: "a number from 100 to 700"},
		{file: variableStem, axes: Object{"wght": "bold"}, want: "axes.wght: expected a number"},
		{file: variableStem, axes: "Bold", want: `such as {"wght": 700}`},
		{file: static, axes: Object{"wght": 700}, want: "not a variable font"},
	} {
		wantFault(t, project(t, c.file, Object{"axes": c.axes}, nil), diag.ImportSettings, c.want)
	}
}

func TestSideBearingsFollowHmtx(t *testing.T) {
	font := ff.TrueType(ff.Box(0, 200, 700)).With(ff.Tables{"hmtx": ff.Words(600, 0, 250)})
	bake(t, font.File(), Object{"charset": "A"}).wantBox(t, 'A', 250, 450, 700)
}

func TestAHairlineGetsMoreTexelsAtTheSameSize(t *testing.T) {
	font := ff.TrueType(ff.Box(100, 111, 700), ff.Box(100, 200, 700)).File()
	f := bake(t, font, Object{"charset": "AB"})
	f.wantBox(t, 'A', 100, 111, 700)
	thin, thick := f.Glyphs['A'], f.Glyphs['B']
	if thin.Region.H < 2*thin.Size.H || thick.Region.H != thick.Size.H {
		t.Errorf("the hairline has %+v, and the stem %+v", thin, thick)
	}
	if m := bake(t, font, Object{"charset": "A", "fontSize": 48}).Glyphs['A']; m.Region.H != m.Size.H {
		t.Errorf("a size that the sidecar names was not obeyed: %+v", m)
	}
}

// boxes returns a font of count like characters, from first on.
func boxes(first rune, count int) []byte {
	glyphs := slices.Repeat([][]byte{ff.Box(0, 900, 900)}, count)
	return ff.TrueType(glyphs...).With(ff.Tables{"cmap": ff.Cmap(first, count)}).File()
}

func TestAFontWithNoASCIILettersGetsItsOwnCharacters(t *testing.T) {
	// An icon font has blank letters, for its ligatures.
	blankLetter := ff.TrueType(nil, ff.Box(0, 900, 900)).With(ff.Tables{"cmap": ff.Cmap('z', 2)}).File()
	for want, file := range map[string][]byte{"กขฃ": boxes('ก', 3), "😀": boxes('😀', 1), "z{": blankLetter} {
		f := bake(t, file, nil)
		if f.chars() != want || f.warnings != "" {
			t.Errorf("got %q, want %q\n%s", f.chars(), want, f.warnings)
		}
	}
}

func TestTheDefaultAtlasGrows(t *testing.T) {
	f := bake(t, boxes(0xe000, 600), nil)
	if len(f.Glyphs) != 600 || f.Common.AtlasWidth != 2048 || f.warnings != "" {
		t.Errorf("got %d glyphs in %v\n%s", len(f.Glyphs), f.atlas.Rect, f.warnings)
	}
}

func TestAVastFontWithNoASCIIAsksForACharacterSet(t *testing.T) {
	f := bake(t, boxes('一', 4097), Object{"fontSize": 8})
	if len(f.Glyphs) != 512 || !strings.Contains(f.warnings, "has 4097 characters") {
		t.Errorf("got %d glyphs\n%s", len(f.Glyphs), f.warnings)
	}
}
