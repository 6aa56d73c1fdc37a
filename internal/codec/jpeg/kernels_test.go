package jpeg

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"
)

func noise(random *rand.Rand, count int) []byte {
	data := make([]byte, count)
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	return data
}

// randomBlock has up to count coefficients that are not zero, each of up to bits bits with its sign.
func randomBlock(random *rand.Rand, count, bits int) (b block) {
	for range count {
		b[zigzag[random.IntN(count)]] = int16(random.Uint32()) >> (16 - bits)
	}
	return b
}

func TestInverseDCTFollowsItsDefinition(t *testing.T) {
	basis := func(sample, frequency int) float64 {
		if frequency == 0 {
			return math.Sqrt(0.125)
		}
		return math.Cos(float64((2*sample+1)*frequency)*math.Pi/16) / 2
	}
	random := rand.New(rand.NewPCG(1, 2))
	var steps quantizer
	fill(steps[:], 2)
	for round := range 128 {
		b := randomBlock(random, 1+round%64, 8)
		got := make([]byte, 64)
		inverseDCTPortable(got, 8, []block{b}, &steps)
		for i, sample := range got {
			want := 128.0
			for k, coefficient := range b {
				want += 2 * float64(coefficient) * basis(i%8, k%8) * basis(i/8, k/8)
			}
			if math.Abs(float64(sample)-min(max(want, 0), 255)) > 1 {
				t.Fatalf("sample %d of %v is %d, want %.2f", i, b, sample, want)
			}
		}
	}
}

// The next three tests hold this processor's code to the portable code, for inputs that no valid file has too.

func TestInverseDCTIsPortable(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 2000 {
		bits := 1 + round%16
		var steps quantizer
		for i := range steps {
			steps[i] = random.Int32N(1 << bits)
		}
		blocks := []block{randomBlock(random, 1+random.IntN(64), bits), randomBlock(random, 1+round%3, bits)}
		const stride = 19
		got, want := make([]byte, 8*stride), make([]byte, 8*stride)
		inverseDCT(got, stride, blocks, &steps)
		inverseDCTPortable(want, stride, blocks, &steps)
		if !bytes.Equal(got, want) {
			t.Fatalf("the samples differ for %v times %v", blocks, steps)
		}
	}
}

func TestInterpolationIsPortable(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for width := 1; width < 100; width++ {
		near, far := noise(random, width), noise(random, width)
		got, want := make([]byte, 2*width+32), make([]byte, 2*width+32)
		fillGaps(got, near, far, 4, 8)
		fillGapsPortable(want, near, far, 4, 8)
		if !bytes.Equal(got, want) {
			t.Fatalf("the samples differ at a width of %d", width)
		}
	}
}

func TestColorConversionIsPortable(t *testing.T) {
	const width = 1<<16 + 5 // every pair of Cb and Cr, and part of a vector
	lumas := noise(rand.New(rand.NewPCG(7, 8)), width)
	blues, reds := make([]byte, width), make([]byte, width)
	for i := range width {
		blues[i], reds[i] = byte(i), byte(i>>8)
	}
	got, want := make([]byte, 4*width+32), make([]byte, 4*width+32)
	convertYCbCr(got, lumas, blues, reds)
	convertYCbCrPortable(want, lumas, blues, reds)
	if !bytes.Equal(got, want) {
		t.Error("the pixels differ")
	}
}
