package draco

// The ways to guess an entry.
const (
	predictNothing        = -2
	predictPrevious       = 0
	predictParallelogram  = 1
	predictParallelograms = 4
	predictTexCoords      = 5
	predictFromFaces      = 6
)

// The ways to correct a guess.
const (
	transformWrap       = 1
	transformOctahedron = 3
)

// A predictor turns the corrections of one attribute into its entries, in place and from the first on.
type predictor struct {
	in     *stream
	method int8
	// order is nil if the faces do not say how they meet, and positions if those have not been read.
	order     *order
	positions *column

	values []int32
	size   int
	// The entries lie within these bounds, and a correction wraps around them.
	least, most int32
}

func (p *predictor) entry(number int32) []int32 { return p.values[int(number)*p.size:][:p.size] }

func (p *predictor) count() int32 { return int32(len(p.values) / p.size) }

func (p *predictor) readBounds() {
	p.least, p.most = int32(p.in.word(4)), int32(p.in.word(4))
	need(p.least <= p.most, "attributes")
}

// correct applies the correction of an entry to a guess.
func (p *predictor) correct(number int32, guess []int32) {
	entry := p.entry(number)
	for i, correction := range entry {
		value := min(max(guess[i], p.least), p.most) + correction
		if value > p.most {
			value -= 1 + p.most - p.least
		} else if value < p.least {
			value += 1 + p.most - p.least
		}
		entry[i] = value
	}
}

var zeros [maxSize]int32

// before returns the entry before one, which is the guess when there is no better.
func (p *predictor) before(number int32) []int32 {
	if number == 0 {
		return zeros[:]
	}
	return p.entry(number - 1)
}

func (p *predictor) restoreWrapped() {
	switch {
	case p.method == predictPrevious || p.order == nil:
		p.readBounds()
		for number := range p.count() {
			p.correct(number, p.before(number))
		}
	case p.method == predictParallelogram:
		p.restoreByParallelogram()
	case p.method == predictParallelograms:
		p.restoreByParallelograms()
	case p.method == predictTexCoords:
		p.restoreTexCoords()
	default:
		p.refuseMethod()
	}
}

func (p *predictor) refuseMethod() {
	fail("the prediction scheme %d, which is not in the specification", p.method)
}

// A triangle has the entries of a face, from the corner that lies across an edge from the entry being guessed.
type triangle struct{ far, next, previous int32 }

// across returns the face beyond the edge that a corner faces, and whether all its entries come before the given one.
func (p *predictor) across(c corner, number int32) (triangle, bool) {
	far := p.order.opposite[c]
	if far == none {
		return triangle{}, false
	}
	entryAt := p.order.entryAt
	t := triangle{far: entryAt[far], next: entryAt[far.next()], previous: entryAt[far.previous()]}
	return t, max(t.far, t.next, t.previous) < number
}

// addFourthCorner adds to sum the point that makes a triangle a parallelogram.
func (p *predictor) addFourthCorner(sum []int32, t triangle) {
	far, next, previous := p.entry(t.far), p.entry(t.next), p.entry(t.previous)
	for i := range far {
		sum[i] += next[i] + previous[i] - far[i]
	}
}

func (p *predictor) restoreByParallelogram() {
	p.readBounds()
	for number := range p.count() {
		t, isKnown := p.across(p.order.corners[number], number)
		if !isKnown {
			p.correct(number, p.before(number))
			continue
		}
		var guess [maxSize]int32
		p.addFourthCorner(guess[:], t)
		p.correct(number, guess[:])
	}
}

const maxParallelograms = 4

// restoreByParallelograms takes the mean of several guesses, less those that a flag says lie beyond a crease.
func (p *predictor) restoreByParallelograms() {
	// There are separate flags for each number of guesses.
	var isCrease [maxParallelograms]flagReader
	for i := range isCrease {
		if p.in.varint() > 0 {
			isCrease[i] = p.in.flags()
		}
	}
	p.readBounds()
	var room [maxParallelograms]triangle
	for number := range p.count() {
		var guess [maxSize]int32
		used := int32(0)
		triangles := p.around(number, room[:0])
		for _, t := range triangles {
			if !isCrease[len(triangles)-1].next() {
				p.addFourthCorner(guess[:], t)
				used++
			}
		}
		if used == 0 {
			p.correct(number, p.before(number))
			continue
		}
		for i := range p.size {
			guess[i] /= used
		}
		p.correct(number, guess[:])
	}
}

// around appends the first known faces that lie across from an entry's corners: to the left, and then to the right.
func (p *predictor) around(number int32, triangles []triangle) []triangle {
	start := p.order.corners[number]
	goesLeft := true
	for c := start; c != none && len(triangles) < maxParallelograms; {
		if t, isKnown := p.across(c, number); isKnown {
			triangles = append(triangles, t)
		}
		if !goesLeft {
			c = p.order.swingRight(c)
			continue
		}
		switch c = p.order.swingLeft(c); c {
		case start:
			return triangles
		case none:
			goesLeft = false
			c = p.order.swingRight(start)
		}
	}
	return triangles
}

// A vector is a quantized position. Its arithmetic wraps, as the encoder's does.
type vector struct{ x, y, z int64 }

func (a vector) plus(b vector) vector  { return vector{x: a.x + b.x, y: a.y + b.y, z: a.z + b.z} }
func (a vector) minus(b vector) vector { return vector{x: a.x - b.x, y: a.y - b.y, z: a.z - b.z} }
func (a vector) dot(b vector) int64    { return a.x*b.x + a.y*b.y + a.z*b.z }

// scaled returns a × times ÷ over, rounded towards zero.
func (a vector) scaled(times, over int64) vector {
	return vector{x: a.x * times / over, y: a.y * times / over, z: a.z * times / over}
}

// needPositions comes before positionAt.
func (p *predictor) needPositions() {
	need(p.positions != nil && p.positions.Size == 3 && p.size == 2, "attributes")
	need(p.positions.storage == storedQuantized || p.positions.storage == storedAsIntegers, "attributes")
}

func (p *predictor) positionAt(c corner) vector {
	position := p.positions.integers[3*int(p.positions.order.entryAt[c]):][:3]
	return vector{x: int64(position[0]), y: int64(position[1]), z: int64(position[2])}
}
