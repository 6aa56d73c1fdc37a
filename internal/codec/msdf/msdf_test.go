package msdf_test

import (
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/codec/msdf"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// A contour is a start, and then the coordinates of each curve.
type contour [][]float64

type shape []contour

func polygon(coordinates ...float64) contour { return slices.Collect(slices.Chunk(coordinates, 2)) }

func box(left, top, right, bottom float64) contour {
	return polygon(left, top, right, top, right, bottom, left, bottom)
}

func circle(x, y, r float64) contour {
	k := 0.5523 * r
	return contour{
		{x + r, y}, {x + r, y + k, x + k, y + r, x, y + r}, {x - k, y + r, x - r, y + k, x - r, y},
		{x - r, y - k, x - k, y - r, x, y - r}, {x + k, y - r, x + r, y - k, x + r, y},
	}
}

func points(curve []float64) (list [][2]float64) {
	for pair := range slices.Chunk(curve, 2) {
		list = append(list, [2]float64(pair))
	}
	return list
}

func (s shape) path() *msdf.Path {
	path := new(msdf.Path)
	for _, c := range s {
		path.MoveTo(msdf.Point{X: c[0][0], Y: c[0][1]})
		for _, curve := range c[1:] {
			var controls []msdf.Point
			for _, p := range points(curve) {
				controls = append(controls, msdf.Point{X: p[0], Y: p[1]})
			}
			path.CurveTo(controls...)
		}
	}
	return path
}

func (s shape) draw(distanceRange float64) *image.NRGBA {
	path := s.path()
	field := image.NewNRGBA(Must(path.Bounds(distanceRange)))
	Check(path.Draw(field, field.Rect.Min, distanceRange))
	return field
}

func (s shape) ink() Ink {
	var polygons [][][2]float64
	for _, c := range s {
		traced := points(c[0])
		for _, curve := range c[1:] {
			traced = Trace(traced, points(curve)...)
		}
		polygons = append(polygons, traced)
	}
	return PolygonInk(polygons)
}

// description is in msdfgen's syntax.
func (s shape) description() (text string) {
	for _, c := range s {
		text += "{"
		for _, curve := range c {
			var spelled []string
			for _, p := range points(curve) {
				spelled = append(spelled, fmt.Sprintf("%f,%f", p[0], -p[1]))
			}
			if last := len(spelled) - 1; last > 0 {
				text += "(" + strings.Join(spelled[:last], ";") + ");"
			}
			text += spelled[len(spelled)-1] + ";"
		}
		text += "#}"
	}
	return text
}

var shapes = map[string]shape{
	"square":        {box(0.3, 0.3, 10.6, 9.9)},
	"triangle":      {polygon(0.2, 0.4, 17.3, 5.1, 4.4, 15.7)},
	"ring":          {box(0.3, 0.3, 15.6, 15.8), polygon(8, 3.2, 3.1, 8, 8, 12.7, 12.9, 8)},
	"circle":        {circle(0.2, 0.1, 9)},
	"teardrop":      {{{0.3, 0.2}, {30, 2, 2, 30, 0.3, 0.2}}},
	"lens":          {{{0.3, 0.2}, {9, -8, 18.2, 0.4}, {9, 8, 0.3, 0.2}}},
	"cross":         {box(0.3, 6.2, 16.4, 10.3), box(6.1, 0.4, 10.4, 16.2)},
	"two circles":   {circle(0.2, 0.1, 8), circle(10.3, 3.2, 8)},
	"bar in circle": {circle(0.2, 0.1, 8), box(-2.2, -14.3, 2.3, 0.4)},
}

// A field of one channel rounds a right angle by 0.2 texels or more.
func TestCornersStaySharp(t *testing.T) {
	for name, s := range shapes {
		for _, distanceRange := range []float64{3, 4, 16} {
			field := s.draw(distanceRange)
			m := Compare(FieldInk(field), s.ink(), field.Rect, 16)
			if m.Depth > 0.1 || m.Area > (0.003+distanceRange/1000)*m.Ink {
				t.Errorf("%s, range %g: %v", name, distanceRange, m)
			}
		}
	}
}

func TestShapesMatchMsdfgen(t *testing.T) {
	for name, s := range shapes {
		field := s.draw(4)
		ours, theirs := FieldInk(field), FieldInk(Msdfgen(t, field.Rect, 1, "-defineshape", s.description()))
		// They may part only where msdfgen leaves the outline, as it does where contours cross.
		between, theirError := Compare(ours, theirs, field.Rect, 16), Compare(theirs, s.ink(), field.Rect, 16)
		if between.Depth > theirError.Depth+0.1 || between.Area > 0.006*between.Ink {
			t.Errorf("%s: %v; msdfgen against the outline: %v", name, between, theirError)
		}
	}
}

func TestValuesAreDistances(t *testing.T) {
	field := shape{circle(0, 0, 12)}.draw(8)
	for y := field.Rect.Min.Y; y < field.Rect.Max.Y; y++ {
		for x := field.Rect.Min.X; x < field.Rect.Max.X; x++ {
			x, y := float64(x)+0.5, float64(y)+0.5
			got := 8 * (Median(field, x, y) - 0.5)
			want := max(-4, min(4, 12-math.Hypot(x, y)))
			if math.Abs(got-want) > 0.04 {
				t.Fatalf("at %g, %g the distance is %g, want %g", x, y, got, want)
			}
		}
	}
	if field.Rect.Dx() > 34 || !image.Rect(-16, -16, 16, 16).In(field.Rect) {
		t.Errorf("the bounds are %v", field.Rect)
	}
}

// An edge that another contour covers must leave no trace, or it shows as a seam in small or outlined text.
func TestOverlapsLeaveNoSeam(t *testing.T) {
	whole, wedge, disc := shape{
		box(0.3, 0.3, 20.3, 10.3),
	}, shape{
		polygon(0, 0, 21, 7, 21, 21, 0, 21),
	}, shape{
		circle(0, 0, 9),
	}
	for name, pair := range map[string][2]shape{
		"wound the other way": {whole, {polygon(0.3, 0.3, 0.3, 10.3, 20.3, 10.3, 20.3, 0.3)}},
		"abutting":            {whole, {box(0.3, 0.3, 9.5, 10.3), box(9.5, 0.3, 20.3, 10.3)}},
		"abutting, opposed":   {whole, {box(0.3, 0.3, 9.5, 10.3), box(20.3, 0.3, 9.5, 10.3)}},
		"sharing sides":       {whole, {box(0.3, 0.3, 14, 10.3), box(5, 0.3, 20.3, 10.3)}},
		"nested":              {whole, {whole[0], box(4, 4, 8, 8)}},
		"twice":               {disc, {disc[0], disc[0]}},
		"with a bare line":    {whole, {whole[0], polygon(3, 3, 15, 7)}},
		"sharing a slope":     {wedge, {polygon(0, 0, 14, 14.0/3, 14, 21, 0, 21), polygon(5, 5.0/3, 21, 7, 21, 21, 5, 21)}},
		"a hole that is filled by curves cut otherwise": {whole, {
			whole[0], {{4, 2}, {10, 14, 16, 2}}, {{16, 2}, {13, 8, 10, 8}, {7, 8, 4, 2}}}},
	} {
		want, got := pair[0].draw(4), pair[1].draw(4)
		for y := float64(want.Rect.Min.Y) + 0.5; y < float64(want.Rect.Max.Y); y += 0.5 {
			for x := float64(want.Rect.Min.X) + 0.5; x < float64(want.Rect.Max.X); x += 0.5 {
				a, b := Median(got, x, y), Median(want, x, y)
				if math.Abs(a-b) > 0.02 && max(a, b) > 0.2 && min(a, b) < 0.8 {
					t.Fatalf("%s: at %g, %g the field is %.2f, want %.2f", name, x, y, a, b)
				}
			}
		}
	}
}

// Few distinct coordinates make many lines coincide, and many cross at one point.
func TestTangledShapesAreRightAtEachTexel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		s := make(shape, 1+random.IntN(4))
		for i := range s {
			for j := range 3 + random.IntN(6) {
				curve := make([]float64, 2+2*min(j, random.IntN(7)/5*(1+random.IntN(2))))
				for k := range curve {
					curve[k] = float64(random.IntN(7))*4.1 + []float64{0.1317, 0.2771}[k%2] // off the texel centres
				}
				s[i] = append(s[i], curve)
			}
		}
		field, ink := s.draw(4), s.ink()
		for y := float64(field.Rect.Min.Y) + 0.5; y < float64(field.Rect.Max.Y); y++ {
			for x := float64(field.Rect.Min.X) + 0.5; x < float64(field.Rect.Max.X); x++ {
				// The neighbours excuse a hairline, which is too thin to keep.
				value := Median(field, x, y)
				wrong := func(x, y float64) bool { return value > 0.5 != ink(x, y) }
				if math.Abs(value-0.5) > 0.03 && wrong(x, y) && wrong(x+0.08, y) && wrong(x, y+0.08) {
					t.Fatalf("%v: at %g, %g the field is %.2f", s, x, y, value)
				}
			}
		}
	}
}

// Two boxes face each other with sides of every pair of colours. Without repair, some pairs show ink in the gap.
func TestNeighboursDoNotClash(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		var s shape
		for i := range 4 {
			x, y := float64(i%2)*9+random.Float64(), float64(i/2)*9+random.Float64()
			s = append(s, polygon(x, y, x+6, y+random.Float64(), x+6, y+6, x+3, y+6.5, x, y+5+random.Float64()))
		}
		field := s.draw(4)
		if m := Compare(FieldInk(field), s.ink(), field.Rect, 6); m.Depth > 0.4 {
			t.Fatalf("%v: %v", s, m)
		}
	}
}

func TestLimits(t *testing.T) {
	var lattice shape
	for i := range 100 {
		at := float64(2 * i)
		lattice = append(lattice, box(at, -1, at+1, 201), box(-1, at, 201, at+1))
	}
	for _, c := range []struct {
		shape
		want error
	}{
		{shape{box(0, 0, 5, msdf.MaxCoordinate+1)}, msdf.ErrTooLarge},
		{shape{box(0, 0, 5, math.NaN())}, msdf.ErrTooLarge},
		{slices.Repeat(shape{circle(0, 0, 100)}, 200), msdf.ErrTooComplex},
		{lattice, msdf.ErrTooComplex},
		{shape{polygon(1, 1), polygon(0, 0, 5, 5)}, nil},
		{nil, nil},
	} {
		err := c.path().Draw(image.NewNRGBA(image.Rect(0, 0, 16, 16)), image.Point{}, 4)
		if !errors.Is(err, c.want) {
			t.Errorf("%d contours: got %v, want %v", len(c.shape), err, c.want)
		}
	}
}

func FuzzDraw(f *testing.F) {
	f.Add([]byte{0, 1, 1, 1, 90, 1, 2, 99, 99, 40, 80, 3, 0, 200, 200, 0, 7, 7}, uint8(4), uint8(20))
	f.Fuzz(func(t *testing.T, data []byte, distanceRange, scale uint8) {
		s := shape{{{0, 0}}}
		for data = data[:min(len(data), 200)]; len(data) > 6; {
			degree := int(data[0] % 4)
			curve := make([]float64, 2*max(degree, 1))
			for i := range curve {
				curve[i] = float64(data[1+i]) * float64(scale) / 1024
			}
			data = data[1+len(curve):]
			if degree == 0 {
				s = append(s, nil)
			}
			s[len(s)-1] = append(s[len(s)-1], curve)
		}
		path, spread := s.path(), float64(distanceRange%16+1)
		field := image.NewNRGBA(Must(path.Bounds(spread)))
		if err := path.Draw(field, field.Rect.Min, spread); err != nil {
			t.Fatal(err)
		}
	})
}
