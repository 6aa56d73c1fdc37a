package pixels

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"
)

// Eight pixels of one colour as a row of runs, and that colour as a plain pixel.
const (
	runRow    = "\x02\x02\x00\x08" + "\x88\x80" + "\x84\x40\x04\x40\x40\x40\x40" + "\x88\x00" + "\x88\x81"
	flatPixel = "\x80\x40\x00\x81"
)

func radiance(signature, resolution, rows string) []byte {
	return fmt.Appendf(nil, "%s\nFORMAT=32-bit_rle_rgbe\n\n%s\n%s", signature, resolution, rows)
}

func halfValue(half int) float64 {
	if half < 0x400 {
		return math.Ldexp(float64(half), -24)
	}
	return math.Ldexp(float64(0x400+half&0x3ff), half>>10-25)
}

func TestRGBEGivesTheNearestHalf(t *testing.T) {
	for exponent := 1; exponent < 256; exponent++ {
		for mantissa := range 256 {
			want := min(math.Ldexp(float64(mantissa)+0.5, exponent-136), 65504)
			half := int(rgbeHalves()[exponent][mantissa])
			below := (halfValue(max(half-1, 0)) + halfValue(half)) / 2
			above := (halfValue(half) + halfValue(half+1)) / 2
			if want < below || want >= above {
				t.Fatalf("mantissa %d, exponent %d: %#x is not the nearest to %g", mantissa, exponent, half, want)
			}
		}
	}
}

func TestRadianceForms(t *testing.T) {
	blackRow := strings.Repeat("\x00", 32)
	runs, err := decode(radiance("#?RADIANCE", "-Y 2 +X 8", runRow+blackRow))
	if err != nil {
		t.Fatal(err)
	}
	upper, lower := binary.LittleEndian.Uint64(runs.Pix), binary.LittleEndian.Uint64(runs.Pix[64:])
	if upper != 0x3c00_1c00_3808_3c04 || lower != 0x3c00<<48 {
		t.Errorf("the rows start with %#x and %#x", upper, lower)
	}
	flat, err := decode(radiance("#?RGBE\r", "+Y 2 +X 8", blackRow+strings.Repeat(flatPixel, 8)))
	if err != nil || !bytes.Equal(flat.Pix, runs.Pix) {
		t.Errorf("flat rows, bottom first: %v", err)
	}
}

func TestRadianceDamage(t *testing.T) {
	for name, data := range map[string][]byte{
		"a missing row":       radiance("#?RADIANCE", "-Y 2 +X 8", runRow),
		"columns first":       radiance("#?RADIANCE", "+X 8 -Y 1", runRow),
		"a run that is long":  radiance("#?RADIANCE", "-Y 1 +X 8", strings.Replace(runRow, "\x88", "\x89", 1)),
		"a size beyond proof": radiance("#?RADIANCE", "-Y 9999 +X 9999", runRow),
	} {
		if _, err := decode(data); err == nil {
			t.Errorf("a file with %s decoded", name)
		}
	}
}
