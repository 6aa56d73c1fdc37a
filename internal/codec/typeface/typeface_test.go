package typeface

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	. "github.com/packcook/packcook/internal/testkit/fixture"
	ff "github.com/packcook/packcook/internal/testkit/fontfile"
)

// spell writes an outline as text. "M" starts a contour, ";" parts segments and "," the points of a curve.
func spell(segments []Segment) string {
	var spelled []string
	for _, s := range segments {
		var points []string
		for _, p := range s.Points[:s.Count] {
			points = append(points, fmt.Sprint(p.X+0, p.Y+0)) // Adding zero turns -0 into 0.
		}
		text := strings.Join(points, ",")
		if s.Starts {
			text = "M" + text
		}
		spelled = append(spelled, text)
	}
	return strings.Join(spelled, "; ")
}

func outlineOf(file []byte, char rune) (string, error) {
	face, err := Open(file, 0)
	if err != nil {
		return "", err
	}
	segments, err := face.Outline(Must(face.Lookup(char)))
	return spell(segments), err
}

func wantOutline(t *testing.T, what string, font ff.Tables, char rune, want string) {
	t.Helper()
	if got, err := outlineOf(font.File(), char); got != want || err != nil {
		t.Errorf("%s:\n got %s, %v\nwant %s", what, got, err, want)
	}
}

func TestFaults(t *testing.T) {
	box := ff.TrueType(ff.Box(0, 1, 1))
	manyCalls := compactTable{
		program: strings.Repeat("-107 callsubr ", 99),
		local:   strings.Repeat("-107 callgsubr ", 99),
		global:  strings.Repeat("1 hmoveto ", 99),
	}
	for _, c := range []struct {
		file []byte
		want string
	}{
		{file: []byte("wOF2 and more"), want: "a web font that is cut short"},
		{file: nil, want: "0 bytes"},
		{file: goregular.TTF[:len(goregular.TTF)/2], want: "cut short"},
		{file: ff.New(2).With(ff.Tables{"CBDT": {3}}).File(), want: "no outlines"},
		{file: box.With(ff.Tables{"head": nil}).File(), want: "head table"},
		{file: box.With(ff.Tables{"cmap": {0}}).File(), want: "invalid cmap"},
		{file: box.With(ff.Tables{"fvar": {0, 1}}).File(), want: "variation tables"},
		{file: stem.With(ff.Tables{"gvar": stem["gvar"][:40]}).File(), want: "variation tables"},
		{file: stem.With(ff.Tables{"HVAR": ff.Longs(1<<16, 99)}).File(), want: "variation tables"},
		{file: ff.TrueType(ff.Box(0, 1, 1)[:20]).File(), want: "a damaged TrueType outline"},
		{file: ff.TrueType(ff.Composite(partHasOffset, 1, 0)).File(), want: "a damaged TrueType outline"},
		{file: ff.New(2).With(ff.Tables{"CFF ": {1, 0, 4, 2, 0, 9}}).File(), want: "a damaged CFF table"},
		{file: ff.New(2).With(ff.Tables{"CFF2": {2}}).File(), want: "a damaged CFF table"},
		{file: compactTable{program: "0 0 65 97 endchar"}.font().File(), want: "seac"},
		{file: compactTable{program: "random"}.font().File(), want: "obsolete CFF"},
		{file: compactTable{program: "1 2 3 rlineto"}.font().File(), want: "a damaged CFF outline"},
		{file: compactTable{program: "-107 callsubr", local: "-107 callsubr"}.font().File(), want: "CFF outline"},
		{file: variableCompact("1 1 blend").File(), want: "a damaged CFF outline"},
		{file: manyCalls.font().File(), want: "points or instructions"},
	} {
		if _, err := outlineOf(c.file, 'A'); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestCollectionWithUnalignedTables(t *testing.T) {
	const firstAt = 21
	first := ff.Tables(Must(readTables(goregular.TTF, 0))).FileAt(firstAt)
	secondAt := firstAt + len(first)
	second := ff.Tables(Must(readTables(gomono.TTF, 0))).FileAt(secondAt)
	collection := slices.Concat([]byte("ttcf"), ff.Longs(1<<16, 2, firstAt, secondAt), []byte{0}, first, second)

	for index, alone := range [][]byte{goregular.TTF, gomono.TTF} {
		got, want := Must(Open(collection, index)), Must(Open(alone, 0))
		id := Must(want.Lookup('i'))
		if !got.InCollection || want.InCollection || !slices.Equal(Must(got.Outline(id)), Must(want.Outline(id))) {
			t.Errorf("face %d differs", index)
		}
	}
	if _, err := Open(collection, 2); !errors.Is(err, FaceCountError(2)) {
		t.Error(err)
	}
}

func TestASymbolFontAnswersToWhatIsTyped(t *testing.T) {
	// This is a list of glyphs from U+F041 on, for the symbol encoding of Windows.
	cmap := slices.Concat(ff.Words(0, 1, 3, 0), ff.Longs(12), ff.Words(6, 12, 0, 0xf041, 1, 1))
	face := Must(Open(ff.TrueType(ff.Box(0, 1, 1)).With(ff.Tables{"cmap": cmap}).File(), 0))
	for char, want := range map[rune]GlyphID{'A': 1, 0xf041: 1, 'B': 0} {
		if got := Must(face.Lookup(char)); got != want {
			t.Errorf("%U has glyph %d, want %d", char, got, want)
		}
	}
}

func TestLineMetrics(t *testing.T) {
	os2 := func(selection int) []byte {
		return append(make([]byte, 62), ff.Words(selection, 0, 0, 700, -300, 200)...)
	}
	for _, c := range []struct {
		tables               tables
		ascender, lineHeight float64
	}{
		{tables: tables{"hhea": ff.Hhea(1), "OS/2": os2(0)}, ascender: 800, lineHeight: 1050},
		{tables: tables{"hhea": ff.Hhea(1), "OS/2": os2(0x80)}, ascender: 700, lineHeight: 1200},
		{tables: tables{"hhea": make([]byte, 36), "OS/2": os2(0)}, ascender: 700, lineHeight: 1200},
	} {
		face := Face{tables: c.tables}
		if ascender, lineHeight := face.LineMetrics(); ascender != c.ascender || lineHeight != c.lineHeight {
			t.Errorf("got %g and %g, want %g and %g", ascender, lineHeight, c.ascender, c.lineHeight)
		}
	}
}

func FuzzOpen(f *testing.F) {
	for _, font := range []ff.Tables{
		nested(),
		stem,
		stem.With(metricVariations).With(ff.Tables{"avar": bentAndShifted}),
		variableCompact("0 vsindex 1 2 3 4 2 blend rlineto"),
		compactTable{
			program: "1 1 hstem 1 2 rmoveto 1 -107 callsubr -107 callgsubr 1 2 3 4 5 6 7 hflex endchar",
			local:   "2 rlineto return",
			global:  "1 2 3 4 vhcurveto",
			grouped: true,
		}.font(),
		compactTable{program: "1 hmoveto 0.5 2 div 2 3 4 hhcurveto", topEntries: slantedMatrix}.font(),
	} {
		f.Add(font.File())
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		face, err := Open(file, 0)
		if err != nil {
			return
		}
		face.LineMetrics()
		for char := 'A'; char <= 'D'; char++ {
			id, _ := face.Lookup(char)
			_, _ = face.Advance(id)
			if segments, _ := face.Outline(id); len(segments) > 4*maxGlyphWork {
				t.Errorf("%d segments", len(segments))
			}
		}
	})
}
