package resample

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestKernelsEqualThePortableCode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(width int) []texel {
		row := make([]texel, width)
		for x := range row {
			row[x] = texel{r: random.Float32(), g: random.Float32() * 65504, b: random.Float32() / 1e30, a: float32(x % 2)}
		}
		return row
	}
	for range 2000 {
		from, to := 1+random.IntN(70), 1+random.IntN(70)
		source, columns := noise(from), catmullRom.footprints(from, to)
		got, want := make([]texel, to), make([]texel, to)
		filterAcross(got, source, columns)
		filterAcrossPortable(want, source, columns)
		if !slices.Equal(got, want) {
			t.Fatalf("filtering %d texels to %d: got %v, want %v", from, to, got, want)
		}

		row, weight := noise(to), random.Float32()-0.25
		addRow(got, row, weight)
		addRowPortable(want, row, weight)
		if !slices.Equal(got, want) {
			t.Fatalf("adding a row of %d: got %v, want %v", to, got, want)
		}
	}
}
