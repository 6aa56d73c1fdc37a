package typeface

import (
	"fmt"
	"math"
)

// add appends a segment whose points are given as moves in x and y, each from the one before.
func (p *plotter) add(moves ...float64) {
	segment := Segment{Count: len(moves) / 2}
	for i := range segment.Count {
		p.pen = p.pen.plus(Point{X: moves[2*i], Y: moves[2*i+1]})
		segment.Points[i] = p.slant.apply(p.pen)
	}
	p.segments = append(p.segments, segment)
}

func (p *plotter) move(x, y float64) {
	p.add(x, y)
	p.segments[len(p.segments)-1].Starts = true
}

// repeat adds segments of size operands each, until no more than spare are left, and returns those.
func (p *plotter) repeat(operands []float64, size, spare int) []float64 {
	for ; len(operands) >= size+spare; operands = operands[size:] {
		p.add(operands[:size]...)
	}
	return operands
}

// draw runs an operator that uses up the stack. A glyph's first one may have the width beneath its operands.
func (p *plotter) draw(op int) {
	s := p.stack
	switch op {
	case opRMoveTo:
		y := p.pop()
		p.move(p.pop(), y)
	case opHMoveTo:
		p.move(p.pop(), 0)
	case opVMoveTo:
		p.move(0, p.pop())
	case opRLineTo:
		p.finish(p.repeat(s, 2, 0))
	case opRRCurveTo, opRCurveLine:
		p.finish(p.repeat(p.repeat(s, 6, 0), 2, 0))
	case opRLineCurve:
		p.finish(p.repeat(p.repeat(s, 2, 6), 6, 0))
	case opHLineTo, opVLineTo:
		p.turningLines(s, op == opHLineTo)
	case opHHCurveTo, opVVCurveTo:
		p.parallelCurves(s, op == opHHCurveTo)
	case opHVCurveTo, opVHCurveTo:
		p.turningCurves(s, op == opHVCurveTo)
	case opFlex, opHFlex, opHFlex1, opFlex1:
		p.flex(op, s)
	case opEndChar:
		if len(s) >= 4 {
			p.fail(UnsupportedError("a glyph composed with the obsolete CFF operator seac"))
		}
		p.ended = true
	case opDotSection:
	default:
		p.fail(UnsupportedError(fmt.Sprintf("a glyph that uses the reserved or obsolete CFF operator %#x", op)))
	}
}

// finish tests that an operator has used all its operands.
func (p *plotter) finish(unused []float64) {
	if len(unused) > 0 {
		p.fail(errCharstring)
	}
}

// turningLines run along each axis in turn.
func (p *plotter) turningLines(lengths []float64, horizontal bool) {
	for _, length := range lengths {
		if horizontal {
			p.add(length, 0)
		} else {
			p.add(0, length)
		}
		horizontal = !horizontal
	}
}

// parallelCurves start and end along one axis. An odd operand in front tilts the first start.
func (p *plotter) parallelCurves(s []float64, horizontal bool) {
	tilt := 0.0
	if len(s)%2 == 1 {
		tilt = s[0]
		s = s[1:]
	}
	for ; len(s) >= 4; s = s[4:] {
		if horizontal {
			p.add(s[0], tilt, s[1], s[2], s[3], 0)
		} else {
			p.add(tilt, s[0], s[1], s[2], 0, s[3])
		}
		tilt = 0
	}
	p.finish(s)
}

// turningCurves each start along one axis and end along the other. An odd operand behind tilts the last end.
func (p *plotter) turningCurves(s []float64, horizontal bool) {
	for ; len(s) >= 4; horizontal = !horizontal {
		tilt, used := 0.0, 4
		if len(s) == 5 {
			tilt, used = s[4], 5
		}
		if horizontal {
			p.add(s[0], 0, s[1], s[2], tilt, s[3])
		} else {
			p.add(0, s[0], s[1], s[2], s[3], tilt)
		}
		s = s[used:]
	}
	p.finish(s)
}

// flex adds a pair of shallow curves. The short forms end level with their start.
func (p *plotter) flex(op int, s []float64) {
	switch {
	case op == opFlex && len(s) == 13:
		p.repeat(s, 6, 0)
	case op == opHFlex && len(s) == 7:
		p.add(s[0], 0, s[1], s[2], s[3], 0)
		p.add(s[4], 0, s[5], -s[2], s[6], 0)
	case op == opHFlex1 && len(s) == 9:
		p.add(s[0], s[1], s[2], s[3], s[4], 0)
		p.add(s[5], 0, s[6], s[7], s[8], -(s[1] + s[3] + s[7]))
	case op == opFlex1 && len(s) == 11:
		p.add(s[:6]...)
		x := s[0] + s[2] + s[4] + s[6] + s[8]
		y := s[1] + s[3] + s[5] + s[7] + s[9]
		if math.Abs(x) > math.Abs(y) {
			p.add(s[6], s[7], s[8], s[9], s[10], -y)
		} else {
			p.add(s[6], s[7], s[8], s[9], -x, s[10])
		}
	default:
		p.fail(errCharstring)
	}
}
