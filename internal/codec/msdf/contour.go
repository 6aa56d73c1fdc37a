package msdf

import (
	"cmp"
	"math"
	"slices"
)

const (
	// shortestStep is in grid steps. Rounding leaves anything shorter with no true direction.
	shortestStep = 8
	// thinnestContour is in texels. Where two curves coincide, their lines can leave a crack this wide.
	thinnestContour = 3 * flatness
	// sharpTurn is the cosine of a turn that is a corner even within a run, as where a stroke crosses itself: 45°.
	sharpTurn = 0.7
)

// An edge is a line of the merged outline.
type edge struct {
	from, to  Point
	direction Point // of length 1
	length    float64
	// colour is the one channel that it leaves out. Edges that meet at a corner differ in it.
	colour int
}

// edgesOf joins steps into contours, and colours them.
func edgesOf(steps []step) []edge {
	slices.SortFunc(steps, func(a, b step) int {
		if a.from != b.from {
			return cmp.Compare(a.from.rank(), b.from.rank())
		}
		return cmp.Compare(a.to.rank(), b.to.rank())
	})
	starts, used := make([]int64, len(steps)), make([]bool, len(steps))
	for i, s := range steps {
		starts[i] = s.from.rank()
	}
	edges := make([]edge, 0, len(steps))
	var contour []step
	for first := range steps {
		contour = contour[:0]
		for at := first; at < len(steps) && !used[at]; {
			s := steps[at]
			contour, used[at] = append(contour, s), true
			if s.to == steps[first].from {
				break
			}
			for at, _ = slices.BinarySearch(starts, s.to.rank()); at < len(steps) && used[at]; {
				at++
			}
		}
		edges = appendContour(edges, withoutShortSteps(contour))
	}
	return edges
}

func withoutShortSteps(contour []step) []step {
	kept := contour[:0]
	for _, s := range contour {
		if len(kept) > 0 {
			s.from = kept[len(kept)-1].to
		}
		if s.from.dotAt(s.to, s.to) >= shortestStep*shortestStep {
			kept = append(kept, s)
		}
	}
	if len(kept) > 0 {
		kept[0].from = kept[len(kept)-1].to
	}
	return slices.DeleteFunc(kept, func(s step) bool { return s.from == s.to })
}

func appendContour(edges []edge, steps []step) []edge {
	start, twiceArea, perimeter := len(edges), 0.0, 0.0
	for _, s := range steps {
		from, to := s.from.point(), s.to.point()
		chord := to.minus(from)
		length := chord.length()
		edges = append(edges, edge{from: from, to: to, direction: Point{chord.X / length, chord.Y / length}, length: length})
		twiceArea, perimeter = twiceArea+from.cross(to), perimeter+length
	}
	if math.Abs(twiceArea) <= float64(perimeter*thinnestContour) {
		return edges[:start]
	}
	colour(edges[start:], steps)
	return edges
}

// colour takes the three colours in turn, one for each stretch between corners.
// So the two sides of a thin stroke differ too, as the stroke's end lies between them.
func colour(contour []edge, steps []step) {
	var corners []int
	count := len(contour)
	for i := range contour {
		before, limit := (i+count-1)%count, sharpTurn
		if steps[before].run != steps[i].run {
			limit = gentleTurn
		}
		if turns(contour[before].direction, contour[i].direction, limit) {
			corners = append(corners, i)
		}
	}
	if len(corners) == 1 { // a teardrop must still reach its corner in two colours
		corners = append(corners, corners[0]+count/3, corners[0]+2*count/3)
	}
	for stretch, from := range corners {
		to, colour := corners[0]+count, stretch%3
		if stretch+1 < len(corners) {
			to = corners[stretch+1]
		} else if colour == 0 {
			colour = 1 // the first stretch has 0
		}
		for i := from; i < to; i++ {
			contour[i%count].colour = colour
		}
	}
}
