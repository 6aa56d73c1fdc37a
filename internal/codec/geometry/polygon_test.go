package geometry

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// checkCover fails unless the triangles of a flat outline all face its way and sum to its area, in each plane.
func checkCover(t *testing.T, outline [][2]float32) {
	t.Helper()
	var area float64
	for i, a := range outline {
		b := outline[(i+1)%len(outline)]
		area += (float64(a[0])*float64(b[1]) - float64(a[1])*float64(b[0])) / 2
	}
	for axis := range 3 {
		positions := make([]float32, 3*len(outline))
		for i, point := range outline {
			positions[3*i+(axis+1)%3], positions[3*i+(axis+2)%3] = point[0], point[1]
		}
		triangles := new(Triangulator).Cut(positions, Sequence(len(outline)))
		var covered float64
		for corners := range slices.Chunk(triangles, 3) {
			a, b, c := At(positions, corners[0]), At(positions, corners[1]), At(positions, corners[2])
			signed := float64(b.Sub(a).Cross(c.Sub(a)).Slice()[axis]) / 2
			if signed*area < -1e-6 {
				t.Fatalf("%v: the triangle %v is turned over", outline, corners)
			}
			covered += signed
		}
		if len(triangles) != 3*(len(outline)-2) || math.Abs(covered-area) > 1e-3 {
			t.Fatalf("%v: %d corners cover %g of %g", outline, len(triangles), covered, area)
		}
	}
}

func TestPolygonsAreCoveredExactly(t *testing.T) {
	outlines := [][][2]float32{
		{{0, 0}, {2, 1}, {0, 2}, {1, 1}},
		{{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}},
		{{0, 0}, {3, 0}, {3, 0}, {3, 3}, {2, 1}, {2, 1}, {0, 3}},
		// A square with a hole, joined by a bridge.
		{{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for count := 4; count < 40; count++ {
		var star [][2]float32
		for i := range count {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(count))
			radius := 0.1 + random.Float64()
			star = append(star, [2]float32{float32(radius * cos), float32(radius * sin)})
		}
		outlines = append(outlines, star)
	}
	for _, outline := range outlines {
		for range 2 {
			for start := range outline {
				checkCover(t, slices.Concat(outline[start:], outline[:start]))
			}
			slices.Reverse(outline)
		}
	}
}
