package pixels

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestKernelsEqualThePortableCode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// Samples that are close to each other make the ties which Paeth's order must break.
	noise := func(size int) []byte {
		samples := make([]byte, size)
		reach := 1 << random.IntN(9)
		for i := range samples {
			samples[i] = byte(random.IntN(reach) - reach/2)
		}
		return samples
	}
	for range 5000 {
		width, step := 1+random.IntN(70), 1+random.IntN(8)
		row, above := noise(width*step), noise(width*step)
		want := bytes.Clone(row)
		unfilterPaeth(row, above, step)
		unfilterPaethPortable(want, above, step)
		if !bytes.Equal(row, want) {
			t.Fatalf("Paeth with a step of %d: got %v, want %v", step, row, want)
		}

		row = noise(3 * width)
		got, want := make([]byte, 4*width), make([]byte, 4*width)
		expandRGB(got, row)
		expandRGBPortable(want, row)
		if !bytes.Equal(got, want) {
			t.Fatalf("expanding %v: got %v, want %v", row, got, want)
		}
	}
}
