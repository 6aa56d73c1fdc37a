package typeface

import (
	"slices"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
	ff "github.com/packcook/packcook/internal/testkit/fontfile"
)

// weight is stored at its thinnest, and 400 lies halfway along it.
var weight = ff.Axis{Tag: "wght", Min: 100, Default: 100, Max: 700}

// stem has an 'A' that grows from 20 to 100 units wide, and from an advance of 600 to 680.
var stem = varying(ff.Box(0, 20, 5), ff.Variation{
	Region: []int{ff.One},
	X:      []int{0, 0, 80, 80, 0, 80, 0, 0},
	Y:      make([]int, 8),
})

func varying(glyph []byte, variations ...ff.Variation) ff.Tables {
	return ff.TrueType(glyph).With(ff.Tables{"fvar": ff.Fvar([]ff.Axis{weight}), "gvar": ff.Gvar(variations)})
}

func atWeight(font ff.Tables, value float64) *Face {
	return Must(Must(Open(font.File(), 0)).At(map[string]float64{"wght": value}))
}

// stemWidth measures a box that starts at the pen.
func stemWidth(face *Face) float64 { return Must(face.Outline(1))[2].Points[0].X }

func TestOutlinesAndAdvancesFollowTheAxis(t *testing.T) {
	for value, want := range map[float64]float64{100: 20, 250: 40, 700: 100, 900: 100} {
		face := atWeight(stem, value)
		width, advance := stemWidth(face), Must(face.Advance(1))
		if width != want || advance != 580+want {
			t.Errorf("at %g the stem is %g wide and advances by %g, want a width of %g", value, width, advance, want)
		}
	}
	if width := stemWidth(Must(Open(stem.File(), 0))); width != 60 {
		t.Errorf("the Regular stem is %g wide", width)
	}
}

func TestTheRegularInstance(t *testing.T) {
	// The name 256 is "Italic", for a Macintosh, and 257 is "Regular", for Windows.
	names := slices.Concat(
		ff.Words(0, 2, 30, 1, 0, 0, 256, 6, 0, 3, 1, 0x409, 257, 14, 6),
		[]byte("Italic"),
		ff.Words('R', 'e', 'g', 'u', 'l', 'a', 'r'),
	)
	for name, c := range map[string]struct {
		axis      ff.Axis
		instances [][]int
		want      float64
	}{
		"the one named Regular": {axis: weight, instances: [][]int{{258, 100}, {256, 500}, {257, 368}}, want: 368},
		"the one named Italic":  {axis: weight, instances: [][]int{{258, 100}, {256, 394}}, want: 394},
		"a usual weight":        {axis: weight, instances: [][]int{{258, 100}}, want: 400},
		"the nearest weight":    {axis: ff.Axis{Tag: "wght", Min: 500, Default: 900, Max: 900}, want: 500},
		"a weight of its own":   {axis: ff.Axis{Tag: "wght", Min: 0, Default: 1, Max: 3}, want: 1},
		"a usual width":         {axis: ff.Axis{Tag: "wdth", Min: 75, Default: 75, Max: 125}, want: 100},
		"any other axis":        {axis: ff.Axis{Tag: "opsz", Min: 8, Default: 14, Max: 144}, want: 14},
	} {
		font := stem.With(ff.Tables{"name": names, "fvar": ff.Fvar([]ff.Axis{c.axis}, c.instances...)})
		if got := Must(Open(font.File(), 0)).Axes[0].Regular; got != c.want {
			t.Errorf("%s: got %g, want %g", name, got, c.want)
		}
	}
}

// bend takes the middle of the axis to a quarter of it. The second version then adds half of the result.
var (
	bend           = ff.Words(0, 0, 1, 4, -ff.One, -ff.One, 0, 0, ff.One/2, ff.One/4, ff.One, ff.One)
	bent           = slices.Concat(ff.Words(1), bend)
	bentAndShifted = slices.Concat(ff.Words(2), bend, ff.Longs(0, 2+len(bend)+8), ff.DeltaStore(ff.One/2))
)

func TestAvarBendsTheAxis(t *testing.T) {
	for _, c := range []struct {
		avar        []byte
		value, want float64
	}{
		{avar: bent, value: 400, want: 40},
		{avar: bent, value: 550, want: 70},
		{avar: bentAndShifted, value: 400, want: 50},
	} {
		if got := stemWidth(atWeight(stem.With(ff.Tables{"avar": c.avar}), c.value)); got != c.want {
			t.Errorf("version %d at %g: the stem is %g wide, want %g", c.avar[1], c.value, got, c.want)
		}
	}
}

func TestARegionMayEndBeforeTheAxis(t *testing.T) {
	middle := ff.Variation{Region: []int{ff.One / 2, 0, ff.One}, X: []int{0, 0, 8, 8, 0, 0, 0, 0}, Y: make([]int, 8)}
	for value, want := range map[float64]float64{250: 24, 400: 28, 550: 24, 700: 20} {
		if got := stemWidth(atWeight(varying(ff.Box(0, 20, 5), middle), value)); got != want {
			t.Errorf("at %g the stem is %g wide, want %g", value, got, want)
		}
	}
}

func TestPointsWithNoDeltaAreInferred(t *testing.T) {
	glyph := ff.Contour(0, 0, 1, 5, 30, 1, 20, 0, 1, 40, -30, 1)
	const phantomOrigin = 4
	for name, c := range map[string]struct {
		variation ff.Variation
		want      string
	}{
		// In X the second point lies between the two, and the last beyond them. In Y the two are level but disagree.
		"from two": {
			variation: ff.Variation{Points: []int{0, 2}, X: []int{0, 20}, Y: []int{2, 4}},
			want:      "M0 2; 10 30; 40 4; 60 -30; 0 2",
		},
		"from one": {
			variation: ff.Variation{Points: []int{1}, X: []int{1}, Y: []int{2}},
			want:      "M1 2; 6 32; 21 2; 41 -28; 1 2",
		},
		"from none, while the pen moves": {
			variation: ff.Variation{Points: []int{phantomOrigin}, X: []int{-7}, Y: []int{0}},
			want:      "M7 0; 12 30; 27 0; 47 -30; 7 0",
		},
	} {
		c.variation.Region = []int{ff.One}
		if got := spell(Must(atWeight(varying(glyph, c.variation), 700).Outline(1))); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestPartsVaryAndMove(t *testing.T) {
	const long = partLongArguments | partHasOffset
	pair := ff.Composite(long|partIsNotLast, 1, 0, 0, long, 1, 100, 0)
	lengthen := ff.Variation{Region: []int{ff.One}, Points: []int{0, 1}, X: []int{0, 6}, Y: []int{0, 0}}
	moveSecond := ff.Variation{Region: []int{ff.One}, Points: []int{1}, X: []int{50}, Y: []int{10}}
	font := ff.TrueType(ff.Contour(0, 0, 1, 4, 8, 1), pair).With(ff.Tables{
		"fvar": stem["fvar"],
		"gvar": ff.Gvar([]ff.Variation{lengthen}, []ff.Variation{moveSecond}),
	})
	wantOutline(t, "halfway", font, 'B', "M0 0; 7 8; 0 0; M125 5; 132 13; 125 5")
}

// metricVariations add up to 200 to the advance of 'A', and up to 40 to the ascender.
var metricVariations = ff.Tables{
	"HVAR": slices.Concat(ff.Longs(1<<16, 20, 0, 0, 0), ff.DeltaStore(0, 200)),
	"MVAR": slices.Concat(ff.Words(1, 0, 0, 8, 1, 20), []byte("hasc"), ff.Words(0, 1), ff.DeltaStore(0, 40)),
}

func TestMetricsFollowTheirTables(t *testing.T) {
	face := atWeight(stem.With(metricVariations), 400)
	ascender, lineHeight := face.LineMetrics()
	if advance := Must(face.Advance(1)); advance != 700 || ascender != 820 || lineHeight != 1070 {
		t.Errorf("got an advance of %g, an ascender of %g and a line of %g", advance, ascender, lineHeight)
	}

	// This map has one entry of one byte, which takes every glyph to the third item.
	itemMap := []byte{0, 0x03, 0, 1, 2}
	mapped := slices.Concat(ff.Longs(1<<16, 25, 20, 0, 0), itemMap, ff.DeltaStore(0, 200, -100))
	if advance := Must(atWeight(stem.With(ff.Tables{"HVAR": mapped}), 400).Advance(1)); advance != 550 {
		t.Errorf("through a map the advance is %g", advance)
	}
}

func TestCFF2Blends(t *testing.T) {
	font := variableCompact("1 1 hstem 0 vsindex 5 10 20 40 -8 2 blend rmoveto 3 2 1 blend hlineto")
	for value, want := range map[float64]string{100: "M10 20; 13 20", 400: "M30 16; 34 16"} {
		if got := spell(Must(atWeight(font, value).Outline(1))); got != want {
			t.Errorf("at %g: got %s, want %s", value, got, want)
		}
	}
}
