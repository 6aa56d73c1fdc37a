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
	tracer := contourTracer{steps: steps, starts: make([]int64, len(steps)), used: make([]bool, len(steps))}
	for i, s := range steps {
		tracer.starts[i] = s.from.rank()
	}
	edges := make([]edge, 0, len(steps))
	for first := range steps {
		edges = appendContour(edges, withoutShortSteps(tracer.trace(first)))
	}
	return edges
}

// A contourTracer follows steps from each end to the next start. The steps are sorted by where they start.
type contourTracer struct {
	steps []step
	// starts holds the rank of each step's start, to search in.
	starts []int64
	used   []bool
	// contour is the memory that each result reuses.
	contour []step
}

// trace returns the contour that begins with a step, or nothing if an earlier contour has that step.
func (t *contourTracer) trace(first int) []step {
	t.contour = t.contour[:0]
	for at := first; at < len(t.steps) && !t.used[at]; {
		s := t.steps[at]
		t.contour = append(t.contour, s)
		t.used[at] = true
		if s.to == t.steps[first].from {
			break
		}
		at = t.unusedFrom(s.to)
	}
	return t.contour
}

// unusedFrom returns the position of the first unused step that starts at a node, or after it.
func (t *contourTracer) unusedFrom(n node) int {
	at, _ := slices.BinarySearch(t.starts, n.rank())
	for at < len(t.steps) && t.used[at] {
		at++
	}
	return at
}

// withoutShortSteps merges each step that is too short into the next, in place.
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

// appendContour adds the coloured edges of a contour, unless it is only a crack.
func appendContour(edges []edge, steps []step) []edge {
	start := len(edges)
	var twiceArea, perimeter float64
	for _, s := range steps {
		from, to := s.from.point(), s.to.point()
		chord := to.minus(from)
		length := chord.length()
		edges = append(edges, edge{from: from, to: to, direction: chord.over(length), length: length})
		twiceArea += from.cross(to)
		perimeter += length
	}
	if math.Abs(twiceArea) <= float64(perimeter*thinnestContour) {
		return edges[:start]
	}
	colour(edges[start:], cornersOf(edges[start:], steps))
	return edges
}

// cornersOf returns the positions of the edges that start at a corner. The steps match the edges by position.
func cornersOf(contour []edge, steps []step) []int {
	var corners []int
	for i := range contour {
		before := (i + len(contour) - 1) % len(contour)
		limit := sharpTurn
		if steps[before].run != steps[i].run {
			limit = gentleTurn
		}
		if turns(contour[before].direction, contour[i].direction, limit) {
			corners = append(corners, i)
		}
	}
	return corners
}

// colour takes the three colours in turn, one for each stretch between corners.
// So the two sides of a thin stroke differ too, as the stroke's end lies between them.
func colour(contour []edge, corners []int) {
	count := len(contour)
	// A teardrop must still reach its one corner in two colours, so it is cut in three.
	if len(corners) == 1 {
		corners = append(corners, corners[0]+count/3, corners[0]+2*count/3)
	}
	for stretch, from := range corners {
		isLast := stretch == len(corners)-1
		to := corners[0] + count
		if !isLast {
			to = corners[stretch+1]
		}
		// The last stretch meets the first, which has colour 0.
		colour := stretch % 3
		if isLast && colour == 0 {
			colour = 1
		}
		for i := from; i < to; i++ {
			contour[i%count].colour = colour
		}
	}
}
