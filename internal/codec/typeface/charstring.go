package typeface

import (
	"errors"
	"math"

	"github.com/packcook/packcook/internal/codec/cursor"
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
	opVSIndex    = 15
	opBlend      = 16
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
	glyphGroup
	// deltas is the font's delta store at the face's instance. It is nil if there is none.
	deltas *deltaStore

	stack    []float64
	pen      Point
	segments []Segment
	// stems counts the hints, which matter only because they give the length of a mask.
	stems int
	work  int
	ended bool
	err   error
}

func (f *compactFont) outline(id int, deltas *deltaStore) ([]Segment, error) {
	group := f.groupFor(id)
	if group == nil {
		return nil, errCompact
	}
	p := &plotter{compactFont: f, glyphGroup: *group, deltas: deltas}
	p.run(f.glyphs.item(id), 0)
	return p.segments, p.err
}

// fail ends the program, and keeps its first fault.
func (p *plotter) fail(err error) {
	if !p.ended {
		p.err = err
		p.ended = true
	}
}

// run runs a glyph's program, or a subroutine at some depth of calls.
func (p *plotter) run(code *cursor.Reader, depth int) {
	if depth > maxCallDepth {
		p.fail(errCharstring)
	}
	for len(code.Rest) > 0 && !p.ended {
		p.work++
		if p.work > maxGlyphWork {
			p.fail(errGlyphWork)
		}
		first := code.Unsigned(1)
		if value, ok := readInteger(code, first); ok {
			p.stack = append(p.stack, value)
			continue
		}
		op := readOperator(code, first)
		if op == opReturn {
			return
		}
		p.execute(op, code, depth)
	}
	if code.Failed {
		p.fail(errCharstring)
	}
}

// execute runs one operator. Some take more bytes from the code.
func (p *plotter) execute(op int, code *cursor.Reader, depth int) {
	switch {
	case op == fixedPointPrefix:
		p.stack = append(p.stack, readFixed(code))
	case op == opDiv:
		divisor := p.pop()
		dividend := p.pop()
		p.stack = append(p.stack, dividend/divisor)
	case op == opCallSubr:
		p.call(p.subroutines, depth)
	case op == opCallGSubr:
		p.call(p.global, depth)
	case op == opVSIndex && p.isCFF2:
		p.deltaGroup = p.popCount()
	case op == opBlend && p.isCFF2:
		p.blend()
	case op == opHStem, op == opVStem, op == opHStemHM, op == opVStemHM:
		p.countStems()
	case op == opHintMask, op == opCntrMask:
		p.countStems()
		code.Take((p.stems + 7) / 8)
	default:
		p.draw(op)
		p.stack = p.stack[:0]
	}
}

func (p *plotter) countStems() {
	p.stems += len(p.stack) / 2
	p.stack = p.stack[:0]
}

func (p *plotter) pop() float64 {
	if len(p.stack) == 0 {
		p.fail(errCharstring)
		return 0
	}
	top := p.stack[len(p.stack)-1]
	p.stack = p.stack[:len(p.stack)-1]
	return top
}

// popCount pops a number that counts or numbers something.
func (p *plotter) popCount() int {
	count := p.pop()
	if !(0 <= count && count <= math.MaxUint16) {
		p.fail(errCharstring)
		return 0
	}
	return int(count)
}

// call runs a subroutine. They are numbered from below zero, so that more have short numbers.
func (p *plotter) call(subroutines index, depth int) {
	bias := 32768.0
	switch {
	case subroutines.count < 1240:
		bias = 107
	case subroutines.count < 33900:
		bias = 1131
	}
	number := p.pop() + bias
	if !(0 <= number && number < float64(subroutines.count)) {
		p.fail(errCharstring)
		return
	}
	p.run(subroutines.item(int(number)), depth+1)
}

// blend moves some operands to the face's instance.
// The stack ends with those operands, then the deltas of each for every region, and then the count of the operands.
func (p *plotter) blend() {
	count := p.popCount()
	regions, ok := p.deltas.regionsOf(p.deltaGroup)
	first := len(p.stack) - count*(1+len(regions))
	if !ok || first < 0 {
		p.fail(errCharstring)
		return
	}
	p.work += len(regions)
	operands := p.stack[first : first+count]
	deltas := p.stack[first+count:]
	for i := range operands {
		for j, weight := range regions {
			operands[i] += float64(deltas[i*len(regions)+j] * weight)
		}
	}
	p.stack = p.stack[:first+count]
}
