package geometry

import (
	"math"
	"testing"
)

func TestSinCos(t *testing.T) {
	for angle := -20.0; angle < 20; angle += 0.37 {
		sin, cos := SinCos(angle)
		if math.Abs(sin-math.Sin(angle)) > 1e-14 || math.Abs(cos-math.Cos(angle)) > 1e-14 {
			t.Errorf("at %g: got %g and %g", angle, sin, cos)
		}
	}
}
