package typeface

import (
	"errors"
	"math"

	"github.com/packcook/packcook/internal/codec/cursor"
)

var errTrueType = errors.New("a damaged TrueType outline")

// maxPartDepth bounds glyphs within glyphs, and so ends a cycle of them.
const maxPartDepth = 16

// A trueTypeGlyph is the contours of a glyph of the glyf table, with those of all its parts.
type trueTypeGlyph struct {
	points  []Point
	onCurve []bool
	// ends holds, for each contour, the position after its last point.
	ends []int
	// origin and advanced are where the pen is before and after the glyph, along X, among the points.
	origin, advanced float64
}

// A glyphLoader reads one glyph and its parts, and bounds the work for them together.
type glyphLoader struct {
	*Face
	points     int
	deltaSteps int
}

func (f *Face) trueTypeGlyph(id GlyphID) (trueTypeGlyph, error) {
	loader := glyphLoader{Face: f}
	return loader.load(id, 0)
}

// glyphData returns a reader that is empty for a blank glyph.
func (t tables) glyphData(id GlyphID) *cursor.Reader {
	hasLongOffsets := cursor.At(t["head"], 50).Unsigned(2) != 0
	return entryOf(t["glyf"], t["loca"], int(id), hasLongOffsets)
}

// entryOf cuts one entry from data, by a list of offsets. Short offsets count pairs of bytes.
func entryOf(data, offsets []byte, position int, areLong bool) *cursor.Reader {
	size, unit := 2, 2
	if areLong {
		size, unit = 4, 1
	}
	r := cursor.At(offsets, position*size)
	start := unit * r.Unsigned(size)
	end := unit * r.Unsigned(size)
	if r.Failed || start == end {
		return &cursor.Reader{Failed: r.Failed}
	}
	// Some fonts count padding that they lack after their last entry.
	return cursor.At(data, start).Part(min(end, len(data)) - start)
}

func (l *glyphLoader) load(id GlyphID, depth int) (trueTypeGlyph, error) {
	data := l.tables.glyphData(id)
	contours, left := 0, 0
	if len(data.Rest) > 0 {
		contours = data.Signed(2)
		left = data.Signed(2)
		data.Take(6) // the rest of its box
	}
	if data.Failed || depth > maxPartDepth {
		return trueTypeGlyph{}, errTrueType
	}

	// The side bearing in hmtx places the glyph, whatever its own coordinates are.
	advance, bearing, hasBearing := l.tables.horizontalMetrics(id)
	var glyph trueTypeGlyph
	if hasBearing {
		glyph.origin = float64(left - bearing)
	}
	glyph.advanced = glyph.origin + float64(advance)

	var err error
	if contours < 0 {
		err = l.loadParts(&glyph, id, data, depth)
	} else {
		err = l.loadContours(&glyph, id, data, contours)
	}
	return glyph, err
}

// spend counts points or parts against the limit.
func (l *glyphLoader) spend(points int) error {
	l.points += points
	if l.points > maxGlyphWork {
		return errGlyphWork
	}
	return nil
}

// These are the flags of a point. The bits of Y lie one above those of X.
const (
	pointOnCurve = 0x01
	pointShortX  = 0x02
	pointRepeats = 0x08
	// pointSameX means that X does not move or, beside pointShortX, that it moves forward.
	pointSameX = 0x10
)

func (l *glyphLoader) loadContours(glyph *trueTypeGlyph, id GlyphID, data *cursor.Reader, contours int) error {
	count := 0
	for range contours {
		end := data.Unsigned(2) + 1
		if end < count || data.Failed {
			return errTrueType
		}
		glyph.ends = append(glyph.ends, end)
		count = end
	}
	if err := l.spend(contours + count); err != nil {
		return err
	}
	if count > 0 {
		data.Take(data.Unsigned(2)) // the hints
	}

	flags := readPointFlags(data, count)
	glyph.points = make([]Point, count)
	glyph.onCurve = make([]bool, count)
	x, y := 0, 0
	for i, flag := range flags {
		x += readMove(data, flag)
		glyph.points[i].X = float64(x)
		glyph.onCurve[i] = flag&pointOnCurve != 0
	}
	for i, flag := range flags {
		y += readMove(data, flag>>1)
		glyph.points[i].Y = float64(y)
	}
	if data.Failed {
		return errTrueType
	}
	return l.vary(glyph, id, glyph.points)
}

func readPointFlags(r *cursor.Reader, count int) []byte {
	flags := make([]byte, 0, count)
	for len(flags) < count {
		flag := byte(r.Unsigned(1))
		times := 1
		if flag&pointRepeats != 0 {
			times += r.Unsigned(1)
		}
		for range min(times, count-len(flags)) {
			flags = append(flags, flag)
		}
	}
	return flags
}

// readMove reads how far a point lies from the one before, along X.
func readMove(r *cursor.Reader, flag byte) int {
	switch flag & (pointShortX | pointSameX) {
	case pointShortX | pointSameX:
		return r.Unsigned(1)
	case pointShortX:
		return -r.Unsigned(1)
	case pointSameX:
		return 0
	}
	return r.Signed(2)
}

// These are the flags of a part.
const (
	partLongArguments = 0x0001
	partHasOffset     = 0x0002
	partOneScale      = 0x0008
	partIsNotLast     = 0x0020
	partTwoScales     = 0x0040
	partMatrix        = 0x0080
	partGivesMetrics  = 0x0200
	partScalesOffset  = 0x0800
)

// A part is another glyph within a composite one.
type part struct {
	flags     int
	id        GlyphID
	transform matrix
	// The arguments are an offset. Without partHasOffset they number a point of the parts before, and a point of this
	// part that must lie on it.
	arguments [2]int
}

func readGlyphPart(r *cursor.Reader) part {
	p := part{flags: r.Unsigned(2), id: GlyphID(r.Unsigned(2)), transform: identity}
	size := 1 + p.flags&partLongArguments
	for i := range p.arguments {
		if p.flags&partHasOffset != 0 {
			p.arguments[i] = r.Signed(size)
		} else {
			p.arguments[i] = r.Unsigned(size)
		}
	}
	switch {
	case p.flags&partOneScale != 0:
		p.transform.xAxis.X = readFraction(r)
		p.transform.yAxis.Y = p.transform.xAxis.X
	case p.flags&partTwoScales != 0:
		p.transform.xAxis.X = readFraction(r)
		p.transform.yAxis.Y = readFraction(r)
	case p.flags&partMatrix != 0:
		p.transform.xAxis = Point{X: readFraction(r), Y: readFraction(r)}
		p.transform.yAxis = Point{X: readFraction(r), Y: readFraction(r)}
	}
	return p
}

func (l *glyphLoader) loadParts(glyph *trueTypeGlyph, id GlyphID, data *cursor.Reader, depth int) error {
	var parts []part
	var offsets []Point
	for isLast := false; !isLast; {
		p := readGlyphPart(data)
		if err := l.spend(1); err != nil {
			return err
		}
		parts = append(parts, p)
		offsets = append(offsets, Point{X: float64(p.arguments[0]), Y: float64(p.arguments[1])})
		isLast = p.flags&partIsNotLast == 0
	}
	if data.Failed {
		return errTrueType
	}
	// To a variation, the points of a composite glyph are the offsets of its parts.
	if err := l.vary(glyph, id, offsets); err != nil {
		return err
	}
	for i, p := range parts {
		inner, err := l.load(p.id, depth+1)
		if err != nil {
			return err
		}
		if err := glyph.add(inner, p, offsets[i]); err != nil {
			return err
		}
	}
	return nil
}

// add places the contours of a part in a composite glyph.
func (g *trueTypeGlyph) add(inner trueTypeGlyph, p part, offset Point) error {
	switch {
	case p.flags&partHasOffset == 0:
		own, theirs := p.arguments[0], p.arguments[1]
		if own >= len(g.points) || theirs >= len(inner.points) {
			return errTrueType
		}
		offset = g.points[own].minus(p.transform.apply(inner.points[theirs]))
	case p.flags&partScalesOffset != 0:
		offset = Point{X: float64(offset.X * p.transform.xAxis.length()), Y: float64(offset.Y * p.transform.yAxis.length())}
	}
	if p.flags&partGivesMetrics != 0 {
		g.origin = inner.origin
		g.advanced = inner.advanced
	}
	for _, end := range inner.ends {
		g.ends = append(g.ends, len(g.points)+end)
	}
	for _, point := range inner.points {
		g.points = append(g.points, p.transform.apply(point).plus(offset))
	}
	g.onCurve = append(g.onCurve, inner.onCurve...)
	return nil
}

func (p Point) length() float64 { return math.Sqrt(float64(p.X*p.X) + float64(p.Y*p.Y)) }

// segments returns the contours relative to the pen. It moves the glyph's points.
func (g *trueTypeGlyph) segments() []Segment {
	for i := range g.points {
		g.points[i].X -= g.origin
	}
	segments := make([]Segment, 0, len(g.points)+len(g.ends))
	start := 0
	for _, end := range g.ends {
		if end > start {
			segments = appendContour(segments, g.points[start:end], g.onCurve[start:end])
		}
		start = end
	}
	return segments
}

// appendContour adds lines and quadratic curves. Midway between two points that lie off the curve is one that is on it.
func appendContour(segments []Segment, points []Point, onCurve []bool) []Segment {
	// reached returns where the curve is once it has passed a point.
	reached := func(i int) Point {
		next := (i + 1) % len(points)
		switch {
		case onCurve[i]:
			return points[i]
		case onCurve[next]:
			return points[next]
		}
		return points[i].plus(points[next]).times(0.5)
	}
	segments = append(segments, Segment{Starts: true, Count: 1, Points: [3]Point{reached(0)}})
	for step := 1; step <= len(points); step++ {
		i := step % len(points)
		switch {
		case !onCurve[i]:
			segments = append(segments, Segment{Count: 2, Points: [3]Point{points[i], reached(i)}})
		case onCurve[step-1]:
			segments = append(segments, Segment{Count: 1, Points: [3]Point{points[i]}})
		}
	}
	return segments
}
