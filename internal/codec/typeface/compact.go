package typeface

import (
	"errors"
	"slices"

	"github.com/packcook/packcook/internal/codec/cursor"
)

// This file, compactdata.go, charstring.go and curves.go read the Compact Font Format,
// and CFF2, which is its form for variable fonts.

var errCompact = errors.New("a damaged CFF table")

// The keys of dictionaries.
const (
	keyCharStrings = 17
	keyPrivate     = 18
	keySubroutines = 19
	keyDeltaGroup  = 22 // "vsindex"
	keyDeltaStore  = 24 // "vstore"
	keyFontMatrix  = escaped + 7
	keyFDArray     = escaped + 36
	keyFDSelect    = escaped + 37
)

// A dictionary holds the operands of each key.
type dictionary map[int][]float64

// offset returns an operand that is a position or a size, or -1.
func (d dictionary) offset(key, operand int) int {
	if values := d[key]; operand < len(values) && values[operand] >= 0 && values[operand] < 1<<31 {
		return int(values[operand])
	}
	return -1
}

// A compactFont holds the programs that draw the glyphs of a CFF or CFF2 table.
type compactFont struct {
	isCFF2         bool
	glyphs, global index
	groups         []glyphGroup
	// groupOf gives each glyph's position in groups. It is nil if they are all in the first.
	groupOf []uint16
	// slant is the font's matrix without its scale, which the em square gives.
	slant matrix
	// deltaStore is the item variation store that a CFF2 table's programs blend with, or nil.
	deltaStore []byte
}

// A glyphGroup is what the programs of some glyphs share.
type glyphGroup struct {
	subroutines index
	// deltaGroup is the group of the delta store that they blend with, unless they choose another.
	deltaGroup int
}

// A compactParser remembers each reader that it made, so that one test at the end finds any failure.
type compactParser struct {
	data []byte
	// countSize is that of the count of an index.
	countSize int
	readers   []*cursor.Reader
}

func parseCompact(data []byte, isCFF2 bool) (*compactFont, error) {
	p := &compactParser{data: data, countSize: 2}
	font := &compactFont{isCFF2: isCFF2}

	afterHeader := p.at(p.at(2).Unsigned(1))
	var top dictionary
	if isCFF2 {
		p.countSize = 4
		top = p.dictionary(afterHeader.Part(p.at(3).Unsigned(2)))
	} else {
		readIndex(afterHeader, p.countSize) // the names
		top = p.dictionary(readIndex(afterHeader, p.countSize).item(0))
		readIndex(afterHeader, p.countSize) // the strings
	}
	font.global = readIndex(afterHeader, p.countSize)
	font.glyphs = p.indexAt(top.offset(keyCharStrings, 0))
	font.slant = slantOf(top[keyFontMatrix])
	font.groups = p.groups(top)
	if top[keyFDSelect] != nil {
		font.groupOf = readGroupOfEach(p.at(top.offset(keyFDSelect, 0)), font.glyphs.count)
	}
	if isCFF2 && top[keyDeltaStore] != nil {
		const lengthSize = 2
		font.deltaStore = p.at(top.offset(keyDeltaStore, 0) + lengthSize).Rest
	}

	if slices.ContainsFunc(p.readers, func(r *cursor.Reader) bool { return r.Failed }) {
		return nil, errCompact
	}
	return font, nil
}

func slantOf(m []float64) matrix {
	if len(m) != 6 || m[3] == 0 {
		return identity
	}
	scale := m[3]
	return matrix{xAxis: Point{X: m[0] / scale, Y: m[1] / scale}, yAxis: Point{X: m[2] / scale, Y: 1}}
}

func (p *compactParser) at(offset int) *cursor.Reader {
	r := cursor.At(p.data, offset)
	p.readers = append(p.readers, r)
	return r
}

func (p *compactParser) indexAt(offset int) index { return readIndex(p.at(offset), p.countSize) }

func (p *compactParser) dictionary(r *cursor.Reader) dictionary {
	const maxSize = 1 << 16
	const longInteger, decimal = 29, 30
	p.readers = append(p.readers, r)
	if len(r.Rest) > maxSize {
		r.Failed = true
	}
	entries := dictionary{}
	var operands []float64
	for len(r.Rest) > 0 && !r.Failed {
		first := r.Unsigned(1)
		switch value, ok := readInteger(r, first); {
		case ok:
			operands = append(operands, value)
		case first == longInteger:
			operands = append(operands, float64(r.Signed(4)))
		case first == decimal:
			operands = append(operands, readDecimal(r))
		default:
			entries[readOperator(r, first)] = operands
			operands = nil
		}
	}
	return entries
}

// maxGroups is the limit of CFF, and far more than a CFF2 font has.
const maxGroups = 256

// groups reads the dictionary of each group. A font with no list of them is one group.
func (p *compactParser) groups(top dictionary) []glyphGroup {
	if top[keyFDArray] == nil {
		return []glyphGroup{p.group(top)}
	}
	list := p.indexAt(top.offset(keyFDArray, 0))
	var groups []glyphGroup
	for i := range min(list.count, maxGroups) {
		groups = append(groups, p.group(p.dictionary(list.item(i))))
	}
	return groups
}

func (p *compactParser) group(font dictionary) glyphGroup {
	var group glyphGroup
	if font[keyPrivate] == nil {
		return group
	}
	size := font.offset(keyPrivate, 0)
	start := font.offset(keyPrivate, 1)
	private := p.dictionary(p.at(start).Part(size))
	if private[keySubroutines] != nil {
		group.subroutines = p.indexAt(start + private.offset(keySubroutines, 0))
	}
	group.deltaGroup = max(private.offset(keyDeltaGroup, 0), 0)
	return group
}

// readGroupOfEach reads which group each glyph is in: as a plain list, or as ranges with short or long numbers.
func readGroupOfEach(r *cursor.Reader, glyphs int) []uint16 {
	const plainList, longRanges = 0, 4
	groupOf := make([]uint16, 0, glyphs)
	glyphSize, groupSize := 2, 1
	switch r.Unsigned(1) {
	case plainList:
		for _, group := range r.Take(glyphs) {
			groupOf = append(groupOf, uint16(group))
		}
		return groupOf
	case longRanges:
		glyphSize, groupSize = 4, 2
	}
	ranges := r.Unsigned(glyphSize)
	r.Take(glyphSize) // The first range starts at glyph 0.
	for i := 0; i < ranges && !r.Failed; i++ {
		group := uint16(r.Unsigned(groupSize))
		end := min(r.Unsigned(glyphSize), glyphs)
		for len(groupOf) < end {
			groupOf = append(groupOf, group)
		}
	}
	return groupOf
}

// groupFor returns the group of a glyph, or nil.
func (f *compactFont) groupFor(id int) *glyphGroup {
	position := 0
	if f.groupOf != nil {
		if id >= len(f.groupOf) {
			return nil
		}
		position = int(f.groupOf[id])
	}
	if position >= len(f.groups) {
		return nil
	}
	return &f.groups[position]
}
