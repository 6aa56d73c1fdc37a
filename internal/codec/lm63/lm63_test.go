package lm63

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

const clean = `IESNA:LM-63-2002
[TEST] made for this test
[LAMP] 7,9 W at TILT=5
TILT=NONE
1 1000 1.0 3 2 1 2 0.1 0.1 0
1.0 1.0 12
0 45 90
0 90
1000 500.5 0
800 200 100
`

func table(text string, columns, rows int) ([]byte, error) {
	distribution, err := Parse(text)
	if err != nil {
		return nil, err
	}
	return distribution.Table(columns, rows)
}

func decode(half uint16) float64 {
	if half < 1<<10 {
		return math.Ldexp(float64(half), -24)
	}
	return math.Ldexp(float64(1<<10+half&1023), int(half>>10)-25)
}

// photometry returns a file with the given lists of numbers.
func photometry(vertical, horizontal, candela string) string {
	counts := fmt.Sprint(len(strings.Fields(vertical)), len(strings.Fields(horizontal)))
	return strings.Join([]string{"TILT=NONE", "1 -1 3", counts, "1 2 0 0 0 1 1 9", vertical, horizontal, candela}, "\n")
}

// expectTable compares the first samples of a file's table.
func expectTable(t *testing.T, text string, columns, rows int, want ...float64) {
	t.Helper()
	data := Must(table(text, columns, rows))
	got := make([]float64, len(want))
	for i := range got {
		got[i] = decode(binary.LittleEndian.Uint16(data[2*i:]))
	}
	if !Near(got, want, 3e-4) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestVerticalAngles(t *testing.T) {
	expectTable(t, photometry("0 90", "0", "8 4"), 1, 5, 1, 0.75, 0.5, 0, 0)
	expectTable(t, photometry("90 180", "30", "4 8"), 2, 3, 0, 0, 0.5, 0.5, 1, 1)
	expectTable(t, photometry("0 10 180", "0", "0 17 0"), 1, 5, 0, 1, 2.0/3, 1.0/3, 0)
}

func TestSymmetries(t *testing.T) {
	expectTable(t, photometry("0 90", "0 90", "8 0 4 0"), 8, 2, 1, 0.75, 0.5, 0.75, 1, 0.75, 0.5, 0.75)
	expectTable(t, photometry("0 90", "0 180", "8 0 0 0"), 8, 2, 1, 0.75, 0.5, 0.25, 0, 0.25, 0.5, 0.75)
	expectTable(t, photometry("0 90", "90 270", "8 0 0 0"), 8, 2, 0.5, 0.75, 1, 0.75, 0.5, 0.25, 0, 0.25)
	expectTable(t, photometry("0 90", "0 90 360", "2 0 8 0 2 0"), 8, 2, 0.25, 0.625, 1, 0.875, 0.75, 0.625, 0.5, 0.375)
	expectTable(t, photometry("0 90", "0 90 270", "4 0 8 0 0 0"), 8, 2, 0.5, 0.75, 1, 0.75, 0.5, 0.25, 0, 0.25)
}

func TestBinary16IsNearest(t *testing.T) {
	for half := range uint16(0x3c00) {
		low := decode(half)
		gap := decode(half+1) - low
		if binary16(low) != half || binary16(low+0.49*gap) != half || binary16(low+0.51*gap) != half+1 {
			t.Fatalf("wrong near %#x", half)
		}
	}
}

// edited returns the clean file with one text replaced throughout.
func edited(from, to string) string { return strings.ReplaceAll(clean, from, to) }

// separatedBy returns the clean file with another separator between its numbers.
func separatedBy(separator string) string {
	keywords, numbers, _ := strings.Cut(clean, "NONE")
	return keywords + "NONE" + strings.ReplaceAll(numbers, " ", separator)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := Must(table(clean, 16, 8))
	for name, text := range map[string]string{
		"the 1986 edition":      edited("IESNA:LM-63-2002\n", ""),
		"the 1991 edition":      edited("IESNA:LM-63-2002", "IESNA91"),
		"the 1995 edition":      edited("2002", "1995"),
		"the 2019 edition":      edited("IESNA:LM-63-2002", "IES:LM-63-2019"),
		"CR":                    edited("\n", "\r"),
		"CRLF converted twice":  edited("\n", "\r\r\n"),
		"blank lines":           edited("\n", " \t\n\n"),
		"Latin-1 in a keyword":  edited("made", "\xb0\xe9\x1a"),
		"commas":                separatedBy(","),
		"commas and spaces":     separatedBy(", "),
		"a number to a line":    separatedBy("\n"),
		"joined lines":          edited("\n0", " 0"),
		"exponents and signs":   edited("1000 500.5", "1.0E+3 +500.50"),
		"a loose TILT line":     edited("TILT=NONE", " tilt = none "),
		"a file of tilts":       edited("TILT=NONE", "TILT=include.tlt"),
		"included tilts":        edited("TILT=NONE", "TILT=INCLUDE\n1\n3\n0 45 90\n1, .9, .8"),
		"Ctrl-Z":                edited("200 100\n", "200 100\x1a"),
		"numbers after Ctrl-Z":  clean + "\x1a1 2",
		"padding":               edited("200 100\n", "200 100\x00\x00"),
		"a word after the data": clean + "END\n",
	} {
		if got, err := table(text, 16, 8); text == clean || !bytes.Equal(got, want) {
			t.Errorf("%s gives another result: %v", name, err)
		}
	}
}

func TestFaultsNameTheirCause(t *testing.T) {
	expect := func(text, want string) {
		t.Helper()
		if _, err := table(text, 16, 8); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	expect(edited("TILT=NONE", ""), "line 0: expected an LM-63 file")
	expect(edited("3 2 1 2", "3 2 2 2"), "line 5: expected Type C photometry (1), found Type B")
	expect(edited("3 2 1 2", "3 2 7 2"), `photometric type 1, for Type C, found "7"`)
	expect(edited("1000 1.0", "1000 0"), "positive candela multiplier")
	expect(edited("1.0 3 2", "1.0 1e9 2"), "the number of vertical angles")
	expect(edited("1.0 3 2", "1.0 3 2.5"), "the number of horizontal angles")
	expect(edited("45 90", "45 45"), `line 7: expected 3 vertical angles that ascend, between 0 and 180, found "45"`)
	expect(edited("\n0 90", "\n0 60"), "line 8: expected horizontal angles from 0 to 90")
	expect(edited("500.5", "500,5"), "line 9: expected numbers with a decimal point")
	expect(edited("1000 500", "1,000 500"), "line 9: expected numbers with a decimal point")
	expect(edited(".", ","), "line 5: expected numbers with a decimal point")
	expect(edited("500.5", "NaN"), `line 9: expected one of the 3 × 2 candela values, found "NaN"`)
	expect(edited("500.5", "-3"), "at least 0")
	expect(edited("200 100", "200"), "the end of the file")
	expect(edited("200 100", "200 100 50"), `line 10: expected the end, after 3 × 2 candela values, found "50"`)
	expect(edited("1000 500.5 0\n800 200 100", "0 0 0 0 0 0"), "light in some direction")
	expect(edited("made", strings.Repeat(" ", MaxBytes)), "at most 32 MiB")
}

func FuzzParse(f *testing.F) {
	f.Add(clean)
	f.Add("TILT=INCLUDE\r1 2 0 90 1 1\r1,1,1,2,3,1,1,0,0,0,1,1,1\r90 180 0 90 355 1 2 3 4 5 6\x1a")
	f.Fuzz(func(t *testing.T, text string) {
		data, err := table(text, 16, 8)
		if _, worded := errors.AsType[*Error](err); worded {
			return
		}
		var peak uint16
		for i := range 16 * 8 {
			peak = max(peak, binary.LittleEndian.Uint16(data[2*i:]))
		}
		if decode(peak) != 1 {
			t.Errorf("the largest sample is %#x", peak)
		}
	})
}
