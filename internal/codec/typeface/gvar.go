package typeface

import "github.com/packcook/packcook/internal/codec/cursor"

// This file reads the gvar table, which moves the points of TrueType glyphs. Each glyph has a list of variations,
// and each of those has a region and a delta for all of the glyph's points, or for some of them.

// phantomPoints follow a glyph's own in a variation. The first two are the pen before and after the glyph.
const phantomPoints = 4

// maxDeltaSteps bounds the points that the variations of one glyph move, with its parts, and the axes that they test.
const maxDeltaSteps = 128 * maxGlyphWork

// These are the flags beside a glyph's count of variations, and beside the region of each.
const (
	sharesPoints = 0x8000

	hasOwnPeak   = 0x8000
	hasExtent    = 0x4000
	hasOwnPoints = 0x2000

	belowFlags = 0x0fff
)

// vary moves points to the face's instance, and the pen of their glyph too.
// The points are those of the glyph's contours, or else the offsets of its parts.
func (l *glyphLoader) vary(glyph *trueTypeGlyph, id GlyphID, points []Point) error {
	if l.location == nil || l.tables["gvar"] == nil {
		return nil
	}
	moves, err := l.moves(id, points, glyph.ends)
	if moves == nil {
		return err
	}
	for i := range points {
		points[i] = points[i].plus(moves[i])
	}
	glyph.origin += moves[len(points)].X
	glyph.advanced += moves[len(points)+1].X
	return nil
}

// variationsOf finds a glyph's variations, and the peaks that all glyphs share.
func (f *Face) variationsOf(id GlyphID) (variations, sharedPeaks []byte, err error) {
	gvar := f.tables["gvar"]
	header := cursor.At(gvar, 4)
	axisCount := header.Unsigned(2)
	sharedCount := header.Unsigned(2)
	shared := cursor.At(gvar, header.Unsigned(4)).Part(2 * axisCount * sharedCount)
	glyphCount := header.Unsigned(2)
	hasLongOffsets := header.Unsigned(2)&1 != 0
	data := cursor.At(gvar, header.Unsigned(4))
	if header.Failed || shared.Failed || axisCount != len(f.location) {
		return nil, nil, errVariations
	}
	if int(id) >= glyphCount {
		return nil, nil, nil
	}
	entry := entryOf(data.Rest, header.Rest, int(id), hasLongOffsets)
	if entry.Failed {
		return nil, nil, errVariations
	}
	return entry.Rest, shared.Rest, nil
}

// moves adds up a glyph's variations, for each point and each phantom point. It returns nil if there are none.
func (l *glyphLoader) moves(id GlyphID, points []Point, contourEnds []int) ([]Point, error) {
	variations, sharedPeaks, err := l.variationsOf(id)
	if len(variations) == 0 {
		return nil, err
	}
	headers := cursor.At(variations, 0)
	count := headers.Unsigned(2)
	data := cursor.At(variations, headers.Unsigned(2))
	var sharedNumbers []int
	if count&sharesPoints != 0 {
		sharedNumbers = readPointNumbers(data)
	}

	moves := make([]Point, len(points)+phantomPoints)
	for range count & belowFlags {
		own := data.Part(headers.Unsigned(2))
		flags := headers.Unsigned(2)
		weight := l.weightOf(flags, headers, sharedPeaks)
		l.deltaSteps += len(l.location)
		if weight != 0 {
			numbers := sharedNumbers
			if flags&hasOwnPoints != 0 {
				numbers = readPointNumbers(own)
			}
			for i, delta := range readPointDeltas(own, numbers, points, contourEnds) {
				moves[i] = moves[i].plus(delta.times(weight))
			}
			l.deltaSteps += len(moves) + len(numbers)
		}
		if headers.Failed || own.Failed {
			return nil, errVariations
		}
		if l.deltaSteps > maxDeltaSteps {
			return nil, errGlyphWork
		}
	}
	return moves, nil
}

// weightOf reads the rest of a variation's header, which is its region. A bad one fails the reader.
func (f *Face) weightOf(flags int, header *cursor.Reader, sharedPeaks []byte) float64 {
	size := 2 * len(f.location)
	peaks := cursor.At(sharedPeaks, size*(flags&belowFlags))
	if flags&hasOwnPeak != 0 {
		peaks = header.Part(size)
	}
	var starts, ends *cursor.Reader
	if flags&hasExtent != 0 {
		starts = header.Part(size)
		ends = header.Part(size)
	}
	weight := 1.0
	for _, value := range f.location {
		peak := readFraction(peaks)
		start, end := min(peak, 0), max(peak, 0)
		if starts != nil {
			start, end = readFraction(starts), readFraction(ends)
		}
		weight = float64(weight * axisWeight(value, start, peak, end))
	}
	header.Failed = header.Failed || peaks.Failed
	return weight
}

// readPointNumbers reads which points a variation has deltas for. It returns nil for all of them.
func readPointNumbers(r *cursor.Reader) []int {
	const isLong = 0x80
	count := r.Unsigned(1)
	if count&isLong != 0 {
		count = count&^isLong<<8 | r.Unsigned(1)
	}
	// The numbers come in runs, and each is given as its distance from the one before.
	var numbers []int
	number := 0
	for len(numbers) < count && !r.Failed {
		run := r.Unsigned(1)
		size := 1
		if run&isLong != 0 {
			size = 2
		}
		for range min(run&^isLong+1, count-len(numbers)) {
			number += r.Unsigned(size)
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// readPackedDeltas reads numbers that come in runs. The top two bits of a run's first byte give their size.
func readPackedDeltas(r *cursor.Reader, count int) []float64 {
	sizes := [4]int{1, 2, 0, 4}
	deltas := make([]float64, 0, count)
	for len(deltas) < count {
		run := r.Unsigned(1)
		for range min(run&0x3f+1, count-len(deltas)) {
			deltas = append(deltas, float64(r.Signed(sizes[run>>6])))
		}
	}
	return deltas
}

// readPointDeltas reads one variation, and returns its delta for each point and each phantom point.
func readPointDeltas(r *cursor.Reader, numbers []int, points []Point, contourEnds []int) []Point {
	deltas := make([]Point, len(points)+phantomPoints)
	count := len(numbers)
	if numbers == nil {
		count = len(deltas)
	}
	xs := readPackedDeltas(r, count)
	ys := readPackedDeltas(r, count)

	isGiven := make([]bool, len(deltas))
	for i := range count {
		number := i
		if numbers != nil {
			number = numbers[i]
		}
		if number < len(deltas) {
			deltas[number] = deltas[number].plus(Point{X: xs[i], Y: ys[i]})
			isGiven[number] = true
		}
	}
	start := 0
	for _, end := range contourEnds {
		inferDeltas(points[start:end], deltas[start:end], isGiven[start:end])
		start = end
	}
	return deltas
}

// inferDeltas moves each point of a contour that has no delta of its own with the nearest two that have, before and
// after it. A contour that has none stays where it is.
func inferDeltas(points, deltas []Point, isGiven []bool) {
	next := func(i int) int { return (i + 1) % len(points) }
	for before := range points {
		if !isGiven[before] {
			continue
		}
		after := next(before)
		for !isGiven[after] {
			after = next(after)
		}
		a, b := points[before], points[after]
		for i := next(before); i != after; i = next(i) {
			deltas[i].X = inferDelta(points[i].X, a.X, b.X, deltas[before].X, deltas[after].X)
			deltas[i].Y = inferDelta(points[i].Y, a.Y, b.Y, deltas[before].Y, deltas[after].Y)
		}
	}
}

// inferDelta works along one axis. A coordinate between a and b is interpolated, and any other moves with the nearer.
func inferDelta(coordinate, a, b, deltaA, deltaB float64) float64 {
	if a > b {
		a, b = b, a
		deltaA, deltaB = deltaB, deltaA
	}
	switch {
	case a == b && deltaA != deltaB:
		return 0
	case coordinate <= a:
		return deltaA
	case coordinate >= b:
		return deltaB
	}
	return deltaA + float64((deltaB-deltaA)*((coordinate-a)/(b-a)))
}
