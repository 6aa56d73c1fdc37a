package cube_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/codec/cube"
)

// identity returns the rows of a table whose output is its input, from 0 to top.
func identity(size int, top float64) string {
	var rows strings.Builder
	for i := range size * size * size {
		step := top / float64(size-1)
		fmt.Fprintln(&rows, float64(i%size)*step, float64(i/size%size)*step, float64(i/size/size)*step)
	}
	return rows.String()
}

func TestResamplingKeepsWhatATableDoes(t *testing.T) {
	for header, rows := range map[string]string{
		"TITLE \"a # b\"\r\n# comment\n\nLUT_3D_SIZE\t17 # usual\n": identity(17, 1),
		"LUT_3D_SIZE 3\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 2 2 2\n":       identity(3, 2),
		"LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0.0 4.0\n":               identity(2, 4),
	} {
		table, err := cube.Parse([]byte(header + rows))
		if err != nil {
			t.Fatal(err)
		}
		for i, color := range table.Resample(16) {
			for channel, step := range []int{i % 16, i / 16 % 16, i / 256} {
				if math.Abs(float64(color[channel])-float64(step)/15) > 1e-6 {
					t.Fatalf("%q: point %d is %v", header, i, color)
				}
			}
		}
	}
}

func TestATableOfTheRightSizeIsKeptExactly(t *testing.T) {
	table, _ := cube.Parse([]byte("LUT_3D_SIZE 16\n" + identity(16, 0.73)))
	if !slices.Equal(table.Resample(16), table.Colors) {
		t.Error("some colour changed")
	}
}

func TestFaultsHaveTheirLines(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "1: no LUT_3D_SIZE",
		"\nLUT_1D_SIZE 4":                  "2: a one-dimensional table",
		"LUT_3D_SIZE 4096":                 "1: a LUT_3D_SIZE of \"4096\"",
		"LUT_3D_SIZE 2\n0,5 0 0":           "2: \"0,5 0 0\" in place of 3 numbers",
		"LUT_3D_SIZE 2\nNaN 0 0":           "2: \"NaN 0 0\"",
		"LUT_3D_SIZE 2\n0 0 0":             "2: only 1 of its 8 rows",
		"LUT_3D_SIZE 2\n" + identity(3, 1): "10: more rows",
		"LUT_3D_SIZE 2\nDOMAIN_MAX 1 0 1\n" + identity(2, 1): "10: a DOMAIN_MIN",
	} {
		_, err := cube.Parse([]byte(text))
		fault, ok := errors.AsType[*cube.SyntaxError](err)
		if !ok || !strings.HasPrefix(fmt.Sprintf("%d: %v", fault.Line, fault), want) {
			t.Errorf("want %s, got %#v", want, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("LUT_3D_SIZE 2\nDOMAIN_MIN -1 0 1e-30\nDOMAIN_MAX 3e38 1e-320 1\n" + identity(2, 1))
	f.Fuzz(func(t *testing.T, text string) {
		table, err := cube.Parse([]byte(text))
		if err != nil {
			return
		}
		for _, color := range table.Resample(3) {
			if math.IsNaN(float64(color[0])) {
				t.Fatal("a colour is no number")
			}
		}
	})
}
