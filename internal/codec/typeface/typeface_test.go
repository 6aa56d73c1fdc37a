package typeface

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func words(values ...int) (data []byte) {
	for _, value := range values {
		data = binary.BigEndian.AppendUint16(data, uint16(value))
	}
	return data
}

func long(value int) []byte { return words(value>>16, value) }

// file writes tables as they would lie at an offset, with no padding between them.
func (t tables) file(offset int) []byte {
	list, body := words(1, 0, len(t), 0, 0, 0), []byte(nil)
	for _, tag := range slices.Sorted(maps.Keys(t)) {
		list = slices.Concat(list, []byte(tag), long(0), long(offset+12+16*len(t)+len(body)), long(len(t[tag])))
		body = append(body, t[tag]...)
	}
	return append(list, body...)
}

// smallFont has count glyphs, from 'A' on after the first, and the given tables of outlines.
func smallFont(count int, outlines tables) []byte {
	t := tables{
		"head": words(1, 0, 0, 0, 0, 0, 0, 0, 0, 1000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0),
		"hhea": words(1, 0, 800, -200, 50, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1), "hmtx": words(600, 0), "maxp": words(0, 0x5000, count),
		"cmap": words(0, 1, 3, 10, 0, 12, 12, 0, 0, 28, 0, 0, 0, 1, 0, 'A', 0, 'A'+count-2, 0, 1),
	}
	maps.Copy(t, outlines)
	return t.file(0)
}

var operators = map[string]int{
	"hstem": 1, "vmoveto": 4, "rlineto": 5, "hlineto": 6, "vlineto": 7, "rrcurveto": 8, "callsubr": 10, "return": 11, "endchar": 14,
	"hintmask": 19, "rmoveto": 21, "hmoveto": 22, "rcurveline": 24, "rlinecurve": 25, "vvcurveto": 26, "hhcurveto": 27, "callgsubr": 29,
	"vhcurveto": 30, "hvcurveto": 31, "div": 0xc0c, "random": 0xc17, "hflex": 0xc22, "flex": 0xc23, "hflex1": 0xc24, "flex1": 0xc25,
}

func assemble(program string) (code []byte) {
	for word := range strings.FieldsSeq(program) {
		switch value, _ := strconv.ParseFloat(word, 64); {
		case operators[word] > 0xff:
			code = append(code, words(operators[word])...)
		case operators[word] > 0:
			code = append(code, byte(operators[word]))
		case value == float64(int8(value)) && value >= -107 && value <= 107:
			code = append(code, byte(value+139))
		default:
			code = append(append(code, 255), long(int(value*65536))...)
		}
	}
	return code
}

func indexOf(items ...[]byte) []byte {
	offsets := []int{1}
	for i, item := range items {
		offsets = append(offsets, offsets[i]+len(item))
	}
	return slices.Concat(words(len(items)), []byte{2}, words(offsets...), slices.Concat(items...))
}

// compactFile draws 'A' with a program, and has one local and one global subroutine.
// If grouped, 'A' is in the second of two groups, and only that has the local one.
func compactFile(program, local, global string, grouped bool, topEntries ...byte) []byte {
	const start = 400 // of what the top dictionary points to
	var body []byte
	place := func(data []byte) []byte {
		body = append(body, data...)
		return append([]byte{29}, long(start+len(body)-len(data))...)
	}
	top := slices.Concat(topEntries, place(indexOf(assemble("endchar"), assemble(program))), []byte{17})
	private := slices.Concat([]byte{139 + 2}, place(append([]byte{139 + 2, 19}, indexOf(assemble(local))...)), []byte{18})
	if grouped {
		private = slices.Concat(place(indexOf(nil, private)), []byte{12, 36}, place([]byte{3, 0, 2, 0, 0, 0, 0, 1, 1, 0, 2}), []byte{12, 37})
	}
	header := slices.Concat([]byte{1, 0, 4, 2}, indexOf([]byte("Test")), indexOf(append(top, private...)), words(0), indexOf(assemble(global)))
	return smallFont(2, tables{"CFF ": slices.Concat(header, make([]byte, start-len(header)), body)})
}

func outlineOf(file []byte, char rune) (string, error) {
	face, err := Open(file, 0)
	if err != nil {
		return "", err
	}
	segments, err := face.Outline(Must(face.Lookup(char)))
	var text []string
	for _, s := range segments {
		text = append(text, map[bool]string{true: "M"}[s.Starts]+strings.NewReplacer("} {", ",", "[{", "", "}]", "").Replace(fmt.Sprint(s.Points[:s.Count])))
	}
	return strings.Join(text, "; "), err
}

func TestCharstrings(t *testing.T) {
	for program, want := range map[string]string{
		"99 1 2 rmoveto 3 4 5 6 rlineto 7 hmoveto 8 vmoveto endchar": "M1 2; 4 6; 9 12; M16 12; M16 20",
		"1 2 3 hlineto 4 5 vlineto":                                  "1 0; 1 2; 4 2; 4 6; 9 6",
		"0.5 0.25 0.5 0.25 rlineto 7 2 div hlineto":                  "0.5 0.25; 1 0.5; 4.5 0.5",
		"1 2 3 4 5 6 7 8 rcurveline":                                 "1 2,4 6,9 12; 16 20",
		"1 2 3 4 5 6 7 8 rlinecurve":                                 "1 2; 4 6,9 12,16 20",
		"9 1 2 3 4 1 2 3 4 hhcurveto":                                "1 9,3 12,7 12; 8 12,10 15,14 15",
		"9 1 2 3 4 vvcurveto":                                        "9 1,11 4,11 8",
		"1 2 3 4 1 2 3 4 9 hvcurveto":                                "1 0,3 3,3 7; 3 8,5 11,9 20",
		"1 2 3 4 vhcurveto":                                          "0 1,2 4,6 4",
		"1 1 1 1 1 1 2 2 2 2 2 2 50 flex":                            "1 1,2 2,3 3; 5 5,7 7,9 9",
		"1 2 3 4 5 6 7 hflex":                                        "1 0,3 3,7 3; 12 3,18 0,25 0",
		"1 2 3 4 5 6 7 8 9 hflex1":                                   "1 2,4 6,9 6; 15 6,22 14,31 0",
		"5 1 5 1 5 1 5 1 5 1 9 flex1":                                "5 1,10 2,15 3; 20 4,25 5,34 0",
		"1 5 1 5 1 5 1 5 1 5 9 flex1":                                "1 5,2 10,3 15; 4 20,5 25,0 34",
		"1 -107 callsubr -107 callgsubr endchar":                     "1 2; 4 2",
		// Nine stems, so the two words after hintmask are its mask.
		"1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 hstem 1 1 hintmask endchar endchar 5 hlineto": "5 0",
	} {
		for _, grouped := range []bool{false, true} {
			if got, err := outlineOf(compactFile(program, "2 rlineto return", "3 hlineto return", grouped), 'A'); got != want || err != nil {
				t.Errorf("%s:\n got %s, %v\nwant %s", program, got, err, want)
			}
		}
	}
}

func TestFontMatrixSlants(t *testing.T) {
	const half, quarter, zero = "\x1e\xa5\xff", "\x1e\x25\xc2\xff", "\x8b"
	file := compactFile("0 10 rlineto", "", "", false, []byte(half+zero+quarter+half+zero+zero+"\x0c\x07")...)
	if got, err := outlineOf(file, 'A'); got != "5 10" {
		t.Error(got, err)
	}
}

// nestedFile has a triangle as 'A', and each later letter is nine of the one before.
func nestedFile() []byte {
	glyphs, locations := words(1, 0, 0, 0, 0, 2, 0, 0x0101, 0x0100, 0, 0, 0, 0, 0, 0), slices.Concat(long(0), long(0))
	copy(glyphs[17:], words(0, 500, -250, 0, 0, 700))
	for id := 1; id <= 7; id++ {
		locations = append(locations, long(len(glyphs))...)
		glyphs = slices.Concat(glyphs, words(-1, 0, 0, 0, 0), slices.Repeat(words(0x22, id, 0x0100), 8), words(0x02, id, 0))
	}
	return smallFont(9, tables{"glyf": glyphs, "loca": append(locations, long(len(glyphs))...)})
}

func TestNestedGlyphs(t *testing.T) {
	if got, err := outlineOf(nestedFile(), 'C'); strings.Count(got, "M") != 81 || !strings.HasPrefix(got, "M2 0; 502 0; 252 700") {
		t.Error(got, err)
	}
}

func TestFaults(t *testing.T) {
	for want, file := range map[string][]byte{
		"WOFF":                 []byte("wOF2 and more"),
		"0 bytes":              nil,
		"cut short":            goregular.TTF[:len(goregular.TTF)/2],
		"CFF2":                 smallFont(2, tables{"CFF2": {2}}),
		"no outlines":          smallFont(2, tables{"CBDT": {3}}),
		"a damaged CFF table":  smallFont(2, tables{"CFF ": {1, 0, 4, 2, 0, 9}}),
		"invalid cmap":         smallFont(2, tables{"cmap": {0}, "glyf": {0}, "loca": make([]byte, 12)}),
		"seac":                 compactFile("0 0 65 97 endchar", "", "", false),
		"obsolete CFF":         compactFile("random", "", "", false),
		"a damaged CFF outl":   compactFile("-107 callsubr", "-107 callsubr", "", false),
		"damaged CFF outline":  compactFile("1 2 3 rlineto", "", "", false),
		"points or instructio": compactFile(strings.Repeat("-107 callsubr ", 99), strings.Repeat("-107 callgsubr ", 99), strings.Repeat("1 hmoveto ", 99), false),
	} {
		if _, err := outlineOf(file, 'A'); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := outlineOf(nestedFile(), 'H'); !errors.Is(err, errGlyphWork) {
		t.Errorf("five million triangles: %v", err)
	}
}

func TestCollectionWithUnalignedTables(t *testing.T) {
	first := Must(readTables(goregular.TTF, 0)).file(21)
	collection := slices.Concat([]byte("ttcf"), words(1, 0), long(2), long(21), long(21+len(first)), []byte{0}, first, Must(readTables(gomono.TTF, 0)).file(21+len(first)))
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

func TestLineMetrics(t *testing.T) {
	os2 := func(selection int) []byte { return append(make([]byte, 62), words(selection, 0, 0, 700, -300, 200)...) }
	for _, c := range []struct {
		tables
		ascender, lineHeight int
	}{
		{tables{"hhea": words(1, 0, 800, -200, 50), "OS/2": os2(0)}, 800, 1050},
		{tables{"hhea": words(1, 0, 800, -200, 50), "OS/2": os2(0x80)}, 700, 1200},
		{tables{"hhea": words(1, 0, 0, 0, 0), "OS/2": os2(0)}, 700, 1200},
	} {
		if ascender, lineHeight := c.lineMetrics(); ascender != c.ascender || lineHeight != c.lineHeight {
			t.Errorf("got %d and %d, want %d and %d", ascender, lineHeight, c.ascender, c.lineHeight)
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(nestedFile())
	f.Add(compactFile("1 1 hstem 1 2 rmoveto 1 -107 callsubr -107 callgsubr 1 2 3 4 5 6 7 hflex endchar", "2 rlineto return", "1 2 3 4 vhcurveto", true))
	f.Add(compactFile("1 hmoveto 0.5 2 div 2 3 4 hhcurveto -107 callsubr", "1 2 3 4 5 6 7 8 rcurveline endchar", "", false, 30, 0xa5, 0xff, 12, 7))
	f.Fuzz(func(t *testing.T, file []byte) {
		face, err := Open(file, 0)
		for char := 'A'; char <= 'D' && err == nil; char++ {
			id, _ := face.Lookup(char)
			_, _ = face.Advance(id)
			if segments, _ := face.Outline(id); len(segments) > 4*maxGlyphWork {
				t.Errorf("%d segments", len(segments))
			}
		}
	})
}
