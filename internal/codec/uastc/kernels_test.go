package uastc

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

// randomBlock has anything from one colour to noise, and often reaches black or white.
func randomBlock(random *rand.Rand) (block [16]texel) {
	reach := 1 << random.IntN(10)
	for c := range 4 {
		middle := random.IntN(300) - 22
		for i := range block {
			block[i] |= only(c, clampByte(middle+random.IntN(reach)-reach/2))
		}
	}
	return block
}

func TestKernelsEqualThePortableCode(t *testing.T) {
	prepare()
	random := rand.New(rand.NewPCG(1, 2))
	for range 50000 {
		block, other := randomBlock(random), randomBlock(random)
		distance := squaredDistance(block[:], other[:])
		if got := blockDistance(&block, &other); got != distance {
			t.Fatalf("from %x to %x: got %d, want %d", block, other, got, distance)
		}
		count := 1 + random.IntN(16)
		texels := block[:count]
		weights := []*weightScale{&weights2, &weights4, &weights8, &weights16}[random.IntN(4)]
		ends := [][]texel{block[:], other[:]}[random.IntN(2)]
		got := line{low: ends[0], high: ends[1]}
		want := got
		compare := func(kernel string) {
			if got.loss != want.loss || !bytes.Equal(got.weights[:count], want.weights[:count]) {
				t.Fatalf("%s of %x: got %v, want %v", kernel, texels, got, want)
			}
		}

		var vector [4]int64
		for c := range vector {
			vector[c] = (random.Int64N(8192) - 4096) >> random.IntN(13)
		}
		got.span(texels, directionOf(&vector), weights)
		want.spanPortable(texels, directionOf(&vector), weights)
		compare("span")

		along := between(got.low, got.high)
		start := along.dot(got.low) + random.Int64N(512) - 256
		scale := 128 << 32 / max(along.dot(got.high)-along.dot(got.low), 1)
		got.snap(texels, start, scale, weights)
		want.snapPortable(texels, start, scale, weights)
		compare("snap")
	}
}
