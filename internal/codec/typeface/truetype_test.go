package typeface

import (
	"errors"
	"slices"
	"strings"
	"testing"

	ff "github.com/packcook/packcook/internal/testkit/fontfile"
)

func TestPointsOffTheCurve(t *testing.T) {
	allOff := ff.Contour(0, 0, 0, 0, 5, 0, 5, 0, 0)
	startsOff := ff.Contour(0, 0, 0, 0, 5, 1, 5, 0, 1)
	font := ff.TrueType(allOff, startsOff)
	wantOutline(t, "all off", font, 'A', "M0 2.5; 0 5,2.5 2.5; 5 0,2.5 0; 0 0,0 2.5")
	wantOutline(t, "the first off", font, 'B', "M0 5; 5 0; 0 0,0 5")
}

func TestSideBearingsFollowHmtx(t *testing.T) {
	box := ff.Box(10, 30, 5)
	const long = partLongArguments | partHasOffset
	font := ff.TrueType(box, box, ff.Composite(long, 1, 0, 0), ff.Composite(long|partGivesMetrics, 1, 0, 0), box)
	// Only the first two glyphs have advances, and the table ends before the last glyph.
	font = font.With(ff.Tables{"hhea": ff.Hhea(2), "hmtx": ff.Words(600, 0, 600, 100, -40, 0, 0)})

	wantOutline(t, "beside an advance", font, 'A', "M100 0; 100 5; 120 5; 120 0; 100 0")
	wantOutline(t, "after the advances", font, 'B', "M-40 0; -40 5; -20 5; -20 0; -40 0")
	wantOutline(t, "a part, which keeps its coordinates", font, 'C', "M10 0; 10 5; 30 5; 30 0; 10 0")
	wantOutline(t, "a part that gives its metrics", font, 'D', "M100 0; 100 5; 120 5; 120 0; 100 0")
	wantOutline(t, "no bearing", font, 'E', "M10 0; 10 5; 30 5; 30 0; 10 0")
}

func TestParts(t *testing.T) {
	const long = partLongArguments | partHasOffset
	const half = ff.One / 2
	for name, c := range map[string]struct {
		parts []int
		want  string
	}{
		"a short offset": {parts: []int{partHasOffset, 1, 0x03ff}, want: "M3 -1; 7 7; 3 -1"},
		"one scale":      {parts: []int{long | partOneScale, 1, 10, 0, half}, want: "M10 0; 12 4; 10 0"},
		"two scales":     {parts: []int{long | partTwoScales, 1, 0, 0, -ff.One, half}, want: "M0 0; -4 4; 0 0"},
		"a matrix":       {parts: []int{long | partMatrix, 1, 0, 0, 0, ff.One, -ff.One, 0}, want: "M0 0; -8 4; 0 0"},
		"a scaled offset": {
			parts: []int{long | partOneScale | partScalesOffset, 1, 10, 0, half},
			want:  "M5 0; 7 4; 5 0",
		},
		"points that meet": {
			parts: []int{long | partIsNotLast, 1, 0, 0, partLongArguments, 1, 1, 0},
			want:  "M0 0; 4 8; 0 0; M4 8; 8 16; 4 8",
		},
	} {
		wantOutline(t, name, ff.TrueType(ff.Contour(0, 0, 1, 4, 8, 1), ff.Composite(c.parts...)), 'B', c.want)
	}
}

// nested has a triangle as 'A', and each later letter is nine of the one before.
func nested() ff.Tables {
	glyphs := [][]byte{ff.Contour(0, 0, 1, 500, 0, 1, 250, 700, 1)}
	for id := 1; id <= 7; id++ {
		shifted := slices.Repeat([]int{partHasOffset | partIsNotLast, id, 0x0100}, 8)
		glyphs = append(glyphs, ff.Composite(append(shifted, partHasOffset, id, 0)...))
	}
	return ff.TrueType(glyphs...)
}

func TestNestedGlyphs(t *testing.T) {
	got, err := outlineOf(nested().File(), 'C')
	if strings.Count(got, "M") != 81 || !strings.HasPrefix(got, "M2 0; 502 0; 252 700") {
		t.Error(got, err)
	}
	if _, err := outlineOf(nested().File(), 'H'); !errors.Is(err, errGlyphWork) {
		t.Errorf("five million triangles: %v", err)
	}
}
