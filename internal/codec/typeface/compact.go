package typeface

import (
	"errors"
	"strconv"
	"strings"
)

// This file and charstring.go read the Compact Font Format. Package sfnt lacks
// two of its flex operators, which whole alphabets use, and rounds each relative
// move to an integer, so that contours drift.

var errCompact = errors.New("a damaged CFF table")

// escape is the first byte of a two-byte operator. Such an operator is numbered escaped plus its second byte.
const escape, escaped = 12, 0x100

// The keys of dictionaries.
const (
	keyCharStrings = 17
	keyPrivate     = 18
	keySubroutines = 19
	keyFontMatrix  = escaped + 7
	keyFDArray     = escaped + 36
	keyFDSelect    = escaped + 37
)

// An index is a list of byte strings.
type index struct {
	count, offsetSize int
	offsets, data     []byte
}

func (r *reader) index() (list index) {
	if list.count = r.unsigned(2); list.count > 0 {
		list.offsetSize = r.unsigned(1)
		list.offsets = r.take((list.count + 1) * list.offsetSize)
		list.data = r.take(list.offset(list.count))
	}
	return list
}

func (list index) offset(i int) int {
	return readerAt(list.offsets, i*list.offsetSize).unsigned(list.offsetSize) - 1
}

// item returns a reader that has failed if there is no such item.
func (list index) item(i int) reader {
	all := readerAt(list.data, list.offset(i))
	item := all.take(list.offset(i+1) - list.offset(i))
	return reader{item, all.failed || i < 0 || i >= list.count}
}

// operator finishes reading the operator that starts with a byte.
func (r *reader) operator(first int) int {
	if first == escape {
		return escaped + r.unsigned(1)
	}
	return first
}

// integer finishes reading a number in one of the forms that dictionaries and glyphs share.
func (r *reader) integer(first int) (value float64, ok bool) {
	switch {
	case first == 28:
		return float64(r.int16()), true
	case first < 32 || first == 255:
		return 0, false
	case first < 247:
		return float64(first - 139), true
	case first < 251:
		return float64((first-247)<<8 + r.unsigned(1) + 108), true
	}
	return float64(-(first-251)<<8 - r.unsigned(1) - 108), true
}

// decimal reads a number that is spelled with a character to each half of a byte.
func (r *reader) decimal() float64 {
	spellings := [16]string{"0", "1", "2", "3", "4", "5", "6", "7", "8", "9", ".", "e", "e-", "", "-", ""}
	var text strings.Builder
	for pair := 0; pair&15 != 15 && !r.failed; {
		pair = r.unsigned(1)
		text.WriteString(spellings[pair>>4] + spellings[pair&15])
	}
	value, _ := strconv.ParseFloat(text.String(), 32) // the format lets a number be empty, for 0
	return value
}

type dictionary map[int][]float64

// offset returns an operand that is a position or a size, or -1.
func (d dictionary) offset(key, operand int) int {
	if values := d[key]; operand < len(values) && values[operand] >= 0 && values[operand] < 1<<31 {
		return int(values[operand])
	}
	return -1
}

type compactFont struct {
	glyphs, global index
	// local has the subroutines of each group of glyphs, and groups the group of each glyph.
	local  []index
	groups []byte
	// xAxis and yAxis are the font's matrix without its scale, which the em square gives.
	xAxis, yAxis Point
}

// A compactParser remembers each reader that it made, so that one test at the end finds any failure.
type compactParser struct {
	data    []byte
	readers []*reader
}

func (p *compactParser) at(offset int) *reader {
	p.readers = append(p.readers, readerAt(p.data, offset))
	return p.readers[len(p.readers)-1]
}

func (p *compactParser) dictionary(r reader) dictionary {
	const maxSize = 1 << 16
	p.readers, r.failed = append(p.readers, &r), r.failed || len(r.rest) > maxSize
	entries, operands := dictionary{}, []float64(nil)
	for len(r.rest) > 0 && !r.failed {
		first := r.unsigned(1)
		switch value, ok := r.integer(first); {
		case ok:
			operands = append(operands, value)
		case first == 29:
			operands = append(operands, float64(int32(r.unsigned(4))))
		case first == 30:
			operands = append(operands, r.decimal())
		default:
			entries[r.operator(first)], operands = operands, nil
		}
	}
	return entries
}

func (p *compactParser) subroutines(font dictionary) index {
	if font[keyPrivate] == nil {
		return index{}
	}
	start := font.offset(keyPrivate, 1)
	private := p.dictionary(reader{rest: p.at(start).take(font.offset(keyPrivate, 0))})
	if private[keySubroutines] == nil {
		return index{}
	}
	return p.at(start + private.offset(keySubroutines, 0)).index()
}

// groups reads which group each glyph is in: as a plain list, or as ranges.
func (r *reader) groups(glyphs int) (groups []byte) {
	if r.unsigned(1) == 0 {
		return r.take(glyphs)
	}
	ranges := r.unsigned(2)
	r.take(2) // the first range starts at glyph 0
	for range ranges {
		for group, end := r.unsigned(1), r.unsigned(2); len(groups) < end; {
			groups = append(groups, byte(group))
		}
	}
	return groups
}

func parseCompact(data []byte) (*compactFont, error) {
	p := &compactParser{data: data}
	header := p.at(p.at(2).unsigned(1))
	_, tops, _, global := header.index(), header.index(), header.index(), header.index() // the others are names and strings
	top := p.dictionary(tops.item(0))
	font := &compactFont{glyphs: p.at(top.offset(keyCharStrings, 0)).index(), global: global, xAxis: Point{1, 0}, yAxis: Point{0, 1}}
	if m := top[keyFontMatrix]; len(m) == 6 && m[3] != 0 {
		font.xAxis, font.yAxis = Point{m[0] / m[3], m[1] / m[3]}, Point{m[2] / m[3], 1}
	}
	if top[keyFDArray] == nil {
		font.local, font.groups = []index{p.subroutines(top)}, make([]byte, font.glyphs.count)
	} else {
		fonts := p.at(top.offset(keyFDArray, 0)).index()
		for i := range min(fonts.count, 256) { // a group is one byte
			font.local = append(font.local, p.subroutines(p.dictionary(fonts.item(i))))
		}
		font.groups = p.at(top.offset(keyFDSelect, 0)).groups(font.glyphs.count)
	}
	for _, r := range p.readers {
		if r.failed {
			return nil, errCompact
		}
	}
	return font, nil
}
