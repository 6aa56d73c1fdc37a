package typeface

import (
	"errors"
	"fmt"
	"math"
)

// The operators of a Type 2 charstring.
const (
	opHStem      = 1
	opVStem      = 3
	opVMoveTo    = 4
	opRLineTo    = 5
	opHLineTo    = 6
	opVLineTo    = 7
	opRRCurveTo  = 8
	opCallSubr   = 10
	opReturn     = 11
	opEndChar    = 14
	opHStemHM    = 18
	opHintMask   = 19
	opCntrMask   = 20
	opRMoveTo    = 21
	opHMoveTo    = 22
	opVStemHM    = 23
	opRCurveLine = 24
	opRLineCurve = 25
	opVVCurveTo  = 26
	opHHCurveTo  = 27
	opCallGSubr  = 29
	opVHCurveTo  = 30
	opHVCurveTo  = 31
	opDotSection = escaped + 0
	opDiv        = escaped + 12
	opHFlex      = escaped + 34
	opFlex       = escaped + 35
	opHFlex1     = escaped + 36
	opFlex1      = escaped + 37

	fixedPointPrefix = 255
	maxCallDepth     = 16
)

var errCharstring = errors.New("a damaged CFF outline")

// A plotter runs the program that draws one glyph.
type plotter struct {
	*compactFont
	subroutines index
	segments    []Segment
	pen         Point
	stack       []float64
	stems, work int
	ended       bool
	err         error
}

func (f *compactFont) outline(id int) ([]Segment, error) {
	if id >= len(f.groups) || int(f.groups[id]) >= len(f.local) {
		return nil, errCompact
	}
	p := &plotter{compactFont: f, subroutines: f.local[f.groups[id]]}
	p.run(f.glyphs.item(id), 0)
	return p.segments, p.err
}

func (p *plotter) fail(err error) {
	if !p.ended {
		p.err, p.ended = err, true
	}
}

func (p *plotter) run(code reader, depth int) {
	for len(code.rest) > 0 && !p.ended && depth <= maxCallDepth {
		if p.work++; p.work > maxGlyphWork {
			p.fail(errGlyphWork)
		}
		first := code.unsigned(1)
		if value, ok := code.integer(first); ok {
			p.stack = append(p.stack, value)
			continue
		}
		switch op := code.operator(first); op {
		case fixedPointPrefix:
			p.stack = append(p.stack, float64(float64(int32(code.unsigned(4)))/(1<<16)))
		case opDiv:
			divisor := p.pop()
			dividend := p.pop()
			p.stack = append(p.stack, dividend/divisor)
		case opCallSubr:
			p.call(p.subroutines, depth)
		case opCallGSubr:
			p.call(p.global, depth)
		case opReturn:
			return
		case opHStem, opVStem, opHStemHM, opVStemHM, opHintMask, opCntrMask: // hints matter only for the length of a mask
			if p.stems, p.stack = p.stems+len(p.stack)/2, p.stack[:0]; op == opHintMask || op == opCntrMask {
				code.take((p.stems + 7) / 8)
			}
		default:
			p.draw(op)
			p.stack = p.stack[:0]
		}
	}
	if code.failed || depth > maxCallDepth {
		p.fail(errCharstring)
	}
}

func (p *plotter) pop() (value float64) {
	if len(p.stack) == 0 {
		p.fail(errCharstring)
		return 0
	}
	value, p.stack = p.stack[len(p.stack)-1], p.stack[:len(p.stack)-1]
	return value
}

// call runs a subroutine. They are numbered from below zero, so that more have short numbers.
func (p *plotter) call(subroutines index, depth int) {
	bias := 32768.0
	if subroutines.count < 1240 {
		bias = 107
	} else if subroutines.count < 33900 {
		bias = 1131
	}
	if number := p.pop() + bias; number >= 0 && number < float64(subroutines.count) {
		p.run(subroutines.item(int(number)), depth+1)
	} else {
		p.fail(errCharstring)
	}
}

// add appends a segment whose points are given as moves in x and y, each from the one before.
func (p *plotter) add(moves ...float64) {
	segment := Segment{Count: len(moves) / 2}
	for i := range segment.Count {
		p.pen = Point{p.pen.X + moves[2*i], p.pen.Y + moves[2*i+1]}
		segment.Points[i] = Point{
			float64(p.pen.X*p.xAxis.X) + float64(p.pen.Y*p.yAxis.X),
			float64(p.pen.X*p.xAxis.Y) + float64(p.pen.Y*p.yAxis.Y),
		}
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
		for i, length := range s {
			if (i%2 == 0) == (op == opHLineTo) {
				p.add(length, 0)
			} else {
				p.add(0, length)
			}
		}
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

func (p *plotter) finish(unused []float64) {
	if len(unused) > 0 {
		p.fail(errCharstring)
	}
}

// parallelCurves start and end along one axis. An odd operand in front tilts the first start.
func (p *plotter) parallelCurves(s []float64, horizontal bool) {
	tilt := 0.0
	if len(s)%2 == 1 {
		tilt, s = s[0], s[1:]
	}
	for ; len(s) >= 4; s, tilt = s[4:], 0 {
		if horizontal {
			p.add(s[0], tilt, s[1], s[2], s[3], 0)
		} else {
			p.add(tilt, s[0], s[1], s[2], 0, s[3])
		}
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
		if x, y := s[0]+s[2]+s[4]+s[6]+s[8], s[1]+s[3]+s[5]+s[7]+s[9]; math.Abs(x) > math.Abs(y) {
			p.add(s[6], s[7], s[8], s[9], s[10], -y)
		} else {
			p.add(s[6], s[7], s[8], s[9], -x, s[10])
		}
	default:
		p.fail(errCharstring)
	}
}
