package draco

import "math"

// restoreTexCoords guesses that a face has the same shape in the texture as in space.
func (p *predictor) restoreTexCoords() {
	p.needPositions()
	sides := p.readSides()
	p.readBounds()
	for number := range p.count() {
		c := p.order.corners[number]
		next, previous := p.order.entryAt[c.next()], p.order.entryAt[c.previous()]
		if next >= number {
			p.correct(number, p.before(number))
			continue
		}
		guess := [2]int32(p.entry(next))
		if previous < number && guess != [2]int32(p.entry(previous)) {
			guess = p.unfold(c, guess, [2]int32(p.entry(previous)), &sides)
		}
		p.correct(number, guess[:])
	}
}

// readSides returns which side of its known edge each unfolded face lies on, the first face last.
func (p *predictor) readSides() []bool {
	count := p.in.word(4)
	need(count <= uint32(p.count()), "attributes")
	sides := make([]bool, count)
	isSame := p.in.flags()
	side := true
	for i := range sides {
		side = side == isSame.next()
		sides[i] = side
	}
	return sides
}

// unfold returns the coordinates of a corner, given those at the start and the end of the edge that it faces.
func (p *predictor) unfold(c corner, start, end [2]int32, sides *[]bool) [2]int32 {
	origin := p.positionAt(c.next())
	edge := p.positionAt(c.previous()).minus(origin)
	scale := edge.dot(edge)
	if scale == 0 {
		return start
	}
	// These two say how far the corner lies along the edge and away from it, in lengths of the edge times scale.
	tip := p.positionAt(c).minus(origin)
	along := tip.dot(edge)
	height := tip.minus(edge.scaled(along, scale))
	away := int64(squareRoot(uint64(height.dot(height) * scale)))

	need(len(*sides) > 0, "attributes")
	last := len(*sides) - 1
	if !(*sides)[last] {
		away = -away
	}
	*sides = (*sides)[:last]
	u, v := int64(end[0])-int64(start[0]), int64(end[1])-int64(start[1])
	return [2]int32{
		int32((int64(start[0])*scale + along*u + away*v) / scale),
		int32((int64(start[1])*scale + along*v - away*u) / scale),
	}
}

// squareRoot rounds down.
func squareRoot(square uint64) uint64 {
	root := min(uint64(math.Sqrt(float64(square))), math.MaxUint32)
	if root*root > square {
		return root - 1
	}
	if root < math.MaxUint32 && (root+1)*(root+1) <= square {
		return root + 1
	}
	return root
}
