package woff

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/packcook/packcook/internal/codec/cursor"
)

// glyphStreams are the parts of a transformed glyf table. Each holds one sort of field of all the glyphs.
type glyphStreams struct {
	contours, pointCounts, flags, coordinates, components, boxes, instructions cursor.Reader
	// hasBox has a bit for each glyph whose bounds are stored.
	hasBox []byte
}

type restoredGlyphs struct {
	// These are the tables glyf and loca.
	outlines, offsets []byte
	leftEdges         []int
}

func restoreGlyphs(transformed []byte) (restored restoredGlyphs, err error) {
	const countField, lengthsField, headerSize = 4, 8, 36
	count := cursor.At(transformed, countField).Unsigned(2)
	lengths := cursor.At(transformed, lengthsField)
	body := cursor.At(transformed, headerSize)
	var s glyphStreams
	streams := []*cursor.Reader{
		&s.contours, &s.pointCounts, &s.flags, &s.coordinates, &s.components, &s.boxes, &s.instructions,
	}
	for _, stream := range streams {
		stream.Rest = body.Take(lengths.Unsigned(4))
	}
	s.hasBox = s.boxes.Take((count + 31) / 32 * 4)
	hasFailed := func(r *cursor.Reader) bool { return r.Failed }

	restored.offsets = make([]byte, 4, 4*(count+1))
	for id := range count {
		if body.Failed || slices.ContainsFunc(streams, hasFailed) {
			return restored, errDamaged
		}
		glyph := s.glyph(id)
		restored.leftEdges = append(restored.leftEdges, cursor.At(glyph, 2).Unsigned(2))
		restored.outlines = append(restored.outlines, glyph...)
		restored.offsets = binary.BigEndian.AppendUint32(restored.offsets, uint32(len(restored.outlines)))
		if len(restored.outlines) > MaxBytes {
			return restored, errTooLarge
		}
	}
	if body.Failed || slices.ContainsFunc(streams, hasFailed) {
		return restored, errDamaged
	}
	return restored, nil
}

// glyph returns the next glyph as TrueType stores it: a count of contours, its bounds, and then its outline.
func (s *glyphStreams) glyph(id int) []byte {
	contours := int(int16(s.contours.Unsigned(2)))
	var bounds, outline []byte
	switch {
	case contours == 0:
		return nil
	case contours < 0:
		outline = s.composite()
	default:
		bounds, outline = s.simple(contours)
	}
	if s.hasBox[id/8]&(0x80>>(id%8)) != 0 {
		bounds = s.boxes.Take(8)
	}
	if bounds == nil {
		s.boxes.Failed = true
	}
	return slices.Concat(appendWords(nil, contours), bounds, outline)
}

// composite copies the components, which are stored as they were.
func (s *glyphStreams) composite() (outline []byte) {
	const (
		wordArguments   = 0x01
		oneScale        = 0x08
		moreComponents  = 0x20
		twoScales       = 0x40
		matrix          = 0x80
		hasInstructions = 0x100
	)
	allFlags := 0
	for flags := moreComponents; flags&moreComponents != 0; {
		flags = s.components.Unsigned(2)
		allFlags |= flags
		size := 4 + 2*(flags&wordArguments)
		switch {
		case flags&oneScale != 0:
			size += 2
		case flags&twoScales != 0:
			size += 4
		case flags&matrix != 0:
			size += 8
		}
		outline = append(appendWords(outline, flags), s.components.Take(size)...)
	}
	if allFlags&hasInstructions != 0 {
		outline = s.appendInstructions(outline)
	}
	return outline
}

func (s *glyphStreams) appendInstructions(outline []byte) []byte {
	length := readShort(&s.coordinates)
	return append(appendWords(outline, length), s.instructions.Take(length)...)
}

// simple writes each point with a flag of its own and two whole words.
func (s *glyphStreams) simple(contours int) (bounds, outline []byte) {
	points := 0
	for range contours {
		points += readShort(&s.pointCounts)
		outline = appendWords(outline, points-1)
	}
	var flags, across, up []byte
	x, y := 0, 0
	left, bottom, right, top := math.MaxInt, math.MaxInt, math.MinInt, math.MinInt
	for _, flag := range s.flags.Take(points) {
		const offCurve = 0x80
		flags = append(flags, 1-flag/offCurve)
		dx, dy := s.step(int(flag &^ offCurve))
		across, up = appendWords(across, dx), appendWords(up, dy)
		x, y = x+dx, y+dy
		left, bottom, right, top = min(left, x), min(bottom, y), max(right, x), max(top, y)
	}
	return appendWords(nil, left, bottom, right, top), slices.Concat(s.appendInstructions(outline), flags, across, up)
}

// step reads the way to the next point. Its form says how many bits each distance has, their high bits and their signs.
func (s *glyphStreams) step(form int) (dx, dy int) {
	signed := func(signBit, distance int) int {
		if form&signBit == 0 {
			return -distance
		}
		return distance
	}
	r := &s.coordinates
	switch {
	case form < 10:
		return 0, signed(1, form/2<<8+r.Unsigned(1))
	case form < 20:
		return signed(1, (form-10)/2<<8+r.Unsigned(1)), 0
	case form < 84:
		high, low := form-20, r.Unsigned(1)
		dx, dy = 1+high/16<<4+low>>4, 1+high%16/4<<4+low&0xf
	case form < 120:
		high := form - 84
		dx = 1 + high/12<<8 + r.Unsigned(1)
		dy = 1 + high%12/4<<8 + r.Unsigned(1)
	case form < 124:
		both := r.Unsigned(3)
		dx, dy = both>>12, both&0xfff
	default:
		dx = r.Unsigned(2)
		dy = r.Unsigned(2)
	}
	return signed(1, dx), signed(2, dy)
}
