package msdf

import (
	"cmp"
	"slices"
)

const (
	// touchSteps is how near a node must be to a span to count as on it. Rounding
	// to the grid parts slanted lines that coincided by less than this.
	touchSteps = 2
	// maxCuttingRounds is generous: a second round is needed only where rounding a crossing made another.
	maxCuttingRounds = 32
)

// A span is a straight piece of a path, stored from top to bottom.
type span struct {
	top, bottom node
	// winding counts the times that the path runs down it, less the times that it runs up.
	winding int32
	// run is shared by the spans that have no corner between them.
	run int32
}

// rank orders nodes from top to bottom, then from left to right.
func (n node) rank() int64 { return int64(n.y)<<32 + int64(n.x) }

// appendSpan turns a line that runs upward around, and leaves out one of no length.
func appendSpan(spans []span, from, to node, winding, run int32) []span {
	switch {
	case from == to:
		return spans
	case from.rank() < to.rank():
		return append(spans, span{top: from, bottom: to, winding: winding, run: run})
	}
	return append(spans, span{top: to, bottom: from, winding: -winding, run: run})
}

func (s span) left() int32  { return min(s.top.x, s.bottom.x) }
func (s span) right() int32 { return max(s.top.x, s.bottom.x) }

// side is positive to the left of a span, and below one that is level.
func (s span) side(n node) int64 {
	return int64(s.bottom.x-s.top.x)*int64(n.y-s.top.y) - int64(s.bottom.y-s.top.y)*int64(n.x-s.top.x)
}

// dotAt returns the dot product of the vectors from n to a and b.
func (n node) dotAt(a, b node) int64 {
	return int64(a.x-n.x)*int64(b.x-n.x) + int64(a.y-n.y)*int64(b.y-n.y)
}

// touches reports whether a node lies on a span, between its ends.
func (s span) touches(n node) bool {
	if n.dotAt(s.top, s.bottom) >= 0 {
		return false
	}
	side := float64(s.side(n))
	return float64(side*side) <= float64(touchSteps*touchSteps*s.top.dotAt(s.bottom, s.bottom))
}

// straddles reports whether the ends of a span lie on opposite sides of another's line.
func (s span) straddles(other span) bool {
	return cmp.Compare(other.side(s.top), 0)*cmp.Compare(other.side(s.bottom), 0) < 0
}

// A cut divides a span at a node.
type cut struct {
	span int
	at   node
}

// untangle cuts spans until they meet only at their ends. The result is sorted by top.
func untangle(spans []span) ([]span, error) {
	spans = slices.Clone(spans)
	for range maxCuttingRounds {
		spans = merge(spans)
		cuts := findCuts(spans)
		if len(spans)+len(cuts) > MaxLines {
			break
		}
		if len(cuts) == 0 {
			return spans, nil
		}
		spans = applyCuts(spans, cuts)
	}
	return nil, ErrTooComplex
}

// merge sorts spans and adds up those that coincide.
func merge(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int {
		if a.top != b.top {
			return cmp.Compare(a.top.rank(), b.top.rank())
		}
		return cmp.Or(cmp.Compare(a.bottom.rank(), b.bottom.rank()), cmp.Compare(a.run, b.run))
	})
	merged := spans[:0]
	for _, s := range spans {
		last := len(merged) - 1
		if last >= 0 && merged[last].top == s.top && merged[last].bottom == s.bottom {
			merged[last].winding += s.winding
		} else {
			merged = append(merged, s)
		}
	}
	return slices.DeleteFunc(merged, func(s span) bool { return s.winding == 0 })
}

// findCuts takes spans that are sorted by top. It stops early once there are too many cuts.
func findCuts(spans []span) (cuts []cut) {
	for i, a := range spans {
		left, right := a.left()-touchSteps, a.right()+touchSteps
		for j := i + 1; j < len(spans) && spans[j].top.y <= a.bottom.y+touchSteps; j++ {
			if b := spans[j]; b.right() < left || b.left() > right {
				continue
			}
			cuts = appendCuts(cuts, spans, i, j)
			if len(cuts) > MaxLines {
				return cuts
			}
		}
	}
	return cuts
}

// appendCuts adds the cuts where an end of one of two spans touches the other, or else where the two cross.
func appendCuts(cuts []cut, spans []span, i, j int) []cut {
	a, b := spans[i], spans[j]
	before := len(cuts)
	ends := [...]cut{{span: i, at: b.top}, {span: i, at: b.bottom}, {span: j, at: a.top}, {span: j, at: a.bottom}}
	for _, end := range ends {
		if spans[end.span].touches(end.at) {
			cuts = append(cuts, end)
		}
	}
	if len(cuts) > before || !a.straddles(b) || !b.straddles(a) {
		return cuts
	}
	share := float64(b.side(a.top)) / float64(b.side(a.top)-b.side(a.bottom))
	crossing := snap(a.top.point().toward(a.bottom.point(), share))
	return append(cuts, cut{span: i, at: crossing}, cut{span: j, at: crossing})
}

// applyCuts returns the spans in pieces.
func applyCuts(spans []span, cuts []cut) (pieces []span) {
	along := func(c cut) int64 { return spans[c.span].top.dotAt(spans[c.span].bottom, c.at) }
	slices.SortFunc(cuts, func(a, b cut) int {
		return cmp.Or(a.span-b.span, cmp.Compare(along(a), along(b)), cmp.Compare(a.at.rank(), b.at.rank()))
	})
	for i, s := range spans {
		from := s.top
		for ; len(cuts) > 0 && cuts[0].span == i; cuts = cuts[1:] {
			pieces = appendSpan(pieces, from, cuts[0].at, s.winding, s.run)
			from = cuts[0].at
		}
		pieces = appendSpan(pieces, from, s.bottom, s.winding, s.run)
	}
	return pieces
}

// A step is a span that parts the inside from the outside. It runs so that the inside is on its positive side.
type step struct {
	from, to node
	run      int32
}

// boundary keeps those of the untangled spans that have ink on just one side.
func boundary(spans []span) []step {
	row := func(y int32) int { return int((y - spans[0].top.y) >> gridBits) }
	rows := byRow(len(spans), func(i int) (int, int) { return row(spans[i].top.y), row(spans[i].bottom.y) })
	steps := make([]step, 0, len(spans))
	for _, s := range spans {
		// Coordinates are doubled here, so that the middle of a span lies on the grid.
		middle := node{x: s.top.x + s.bottom.x, y: s.top.y + s.bottom.y}
		// This is the winding on the span's positive side. On the other side its own is added.
		var winding int32
		for _, i := range rows[row(middle.y>>1)] {
			other := spans[i].doubled()
			if other.top.y <= middle.y && middle.y < other.bottom.y && other.side(middle) < 0 {
				winding += other.winding
			}
		}
		switch {
		case winding == 0:
			steps = append(steps, step{from: s.bottom, to: s.top, run: s.run})
		case winding+s.winding == 0:
			steps = append(steps, step{from: s.top, to: s.bottom, run: s.run})
		}
	}
	return steps
}

func (s span) doubled() span {
	s.top = node{x: 2 * s.top.x, y: 2 * s.top.y}
	s.bottom = node{x: 2 * s.bottom.x, y: 2 * s.bottom.y}
	return s
}

// byRow lists, for each row from 0, the items whose extent includes it.
func byRow(count int, extent func(item int) (first, last int)) [][]int32 {
	var sizes []int
	total := 0
	for item := range count {
		first, last := extent(item)
		for len(sizes) <= last {
			sizes = append(sizes, 0)
		}
		for row := first; row <= last; row++ {
			sizes[row]++
			total++
		}
	}
	// All the rows share one allocation.
	storage := make([]int32, total)
	rows := make([][]int32, len(sizes))
	for row, size := range sizes {
		rows[row] = storage[:0]
		storage = storage[size:]
	}
	for item := range count {
		first, last := extent(item)
		for row := first; row <= last; row++ {
			rows[row] = append(rows[row], int32(item))
		}
	}
	return rows
}
