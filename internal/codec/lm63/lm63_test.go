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

func TestGrid(t *testing.T) {
	for _, c := range []struct {
		vertical, horizontal, candela string
		columns, rows                 int
		want                          []float64
	}{
		{"0 90", "0", "8 4", 1, 5, []float64{1, 0.75, 0.5, 0, 0}},
		{"90 180", "30", "4 8", 2, 3, []float64{0, 0, 0.5, 0.5, 1, 1}},
		{"0 10 180", "0", "0 17 0", 1, 5, []float64{0, 1, 2.0 / 3, 1.0 / 3, 0}},
		{"0 90", "0 90", "8 0 4 0", 8, 2, []float64{1, 0.75, 0.5, 0.75, 1, 0.75, 0.5, 0.75}},
		{"0 90", "0 180", "8 0 0 0", 8, 2, []float64{1, 0.75, 0.5, 0.25, 0, 0.25, 0.5, 0.75}},
		{"0 90", "90 270", "8 0 0 0", 8, 2, []float64{0.5, 0.75, 1, 0.75, 0.5, 0.25, 0, 0.25}},
		{"0 90", "0 90 360", "2 0 8 0 2 0", 8, 2, []float64{0.25, 0.625, 1, 0.875, 0.75, 0.625, 0.5, 0.375}},
		{"0 90", "0 90 270", "4 0 8 0 0 0", 8, 2, []float64{0.5, 0.75, 1, 0.75, 0.5, 0.25, 0, 0.25}},
	} {
		text := fmt.Sprintf("TILT=NONE\n1 -1 3 %d %d 1 2 0 0 0 1 1 9\n%s\n%s\n%s", len(strings.Fields(c.vertical)), len(strings.Fields(c.horizontal)), c.vertical, c.horizontal, c.candela)
		data, got := Must(table(text, c.columns, c.rows)), make([]float64, len(c.want))
		for i := range got {
			got[i] = decode(binary.LittleEndian.Uint16(data[2*i:]))
		}
		if !Near(got, c.want, 3e-4) {
			t.Errorf("%s by %s: got %v, want %v", c.vertical, c.horizontal, got, c.want)
		}
	}
}

func TestBinary16IsNearest(t *testing.T) {
	for half := range uint16(0x3c00) {
		low, high := decode(half), decode(half+1)
		if binary16(low) != half || binary16(low+0.49*(high-low)) != half || binary16(low+0.51*(high-low)) != half+1 {
			t.Fatalf("wrong near %#x", half)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := Must(table(clean, 16, 8))
	for _, edit := range [][]string{
		{"IESNA:LM-63-2002\n", ""}, {"IESNA:LM-63-2002", "IESNA91"}, {"2002", "1995"}, {"IESNA:LM-63-2002", "IES:LM-63-2019"},
		{"\n", "\r"}, {"\n", "\r\r\n"}, {"\n", " \t\n\n"}, {"made", "\xb0\xe9\x1a"},
		{" ", ","}, {" ", ", "}, {" ", "\n"}, {"\n0", " 0"}, {"1000 500.5", "1.0E+3 +500.50"},
		{"TILT=NONE", " tilt = none "}, {"TILT=NONE", "TILT=include.tlt"}, {"TILT=NONE", "TILT=INCLUDE\n1\n3\n0 45 90\n1, .9, .8"},
		{"200 100\n", "200 100\x1a"}, {"200 100\n", "200 100\n\x1a1 2"}, {"200 100\n", "200 100\x00\x00"}, {"200 100\n", "200 100\nEND\n"},
	} {
		text := clean
		if edit[0] == " " { // leave the keywords whole
			head, numbers, _ := strings.Cut(clean, "NONE")
			text = head + "NONE" + strings.ReplaceAll(numbers, edit[0], edit[1])
		} else {
			text = strings.ReplaceAll(text, edit[0], edit[1])
		}
		if got, err := table(text, 16, 8); text == clean || !bytes.Equal(got, want) {
			t.Errorf("%q gives another result: %v", edit, err)
		}
	}
}

func TestFaultsNameTheirCause(t *testing.T) {
	for _, c := range [][3]string{
		{"TILT=NONE", "", "line 0: expected an LM-63 file"},
		{"3 2 1 2", "3 2 2 2", "line 5: expected Type C photometry (1), found Type B"},
		{"3 2 1 2", "3 2 7 2", `photometric type 1, for Type C, found "7"`},
		{"1000 1.0", "1000 0", "positive candela multiplier"},
		{"1.0 3 2", "1.0 1e9 2", "the number of vertical angles"},
		{"1.0 3 2", "1.0 3 2.5", "the number of horizontal angles"},
		{"0 45 90", "0 45 45", `line 7: expected 3 vertical angles that ascend, between 0 and 180, found "45"`},
		{"\n0 90", "\n0 60", "line 8: expected horizontal angles from 0 to 90"},
		{"500.5", "500,5", "line 9: expected numbers with a decimal point"},
		{"1000 500", "1,000 500", "line 9: expected numbers with a decimal point"},
		{".", ",", "line 5: expected numbers with a decimal point"},
		{"500.5", "NaN", `line 9: expected one of the 3 × 2 candela values, found "NaN"`},
		{"500.5", "-3", "at least 0"},
		{"200 100", "200", "the end of the file"},
		{"200 100", "200 100 50", `line 10: expected the end, after 3 × 2 candela values, found "50"`},
		{"1000 500.5 0\n800 200 100", "0 0 0 0 0 0", "light in some direction"},
		{"made", strings.Repeat(" ", MaxBytes), "at most 32 MiB"},
	} {
		if _, err := table(strings.ReplaceAll(clean, c[0], c[1]), 16, 8); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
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
