package authored_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/packcook/packcook/pack/authored"
)

func TestAFloat32ArrayTakesItsShortestExactForm(t *testing.T) {
	values := []float32{0.1, 1.0 / 3, 16777216, 1e-7}
	const want = "[0.1,0.33333334,16777216,1e-07]"
	if got := string(authored.JSON(authored.Typed(authored.Float32, values))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		value := float32(math.Ldexp(random.NormFloat64(), random.IntN(100)-50))
		text := string(authored.JSON(authored.Typed(authored.Float32, []float32{value})))
		// A loader parses a double, and then stores that in a Float32Array.
		parsed, err := strconv.ParseFloat(text[1:len(text)-1], 64)
		if err != nil || float32(parsed) != value {
			t.Errorf("%g is written as %s", value, text)
		}
	}
}
