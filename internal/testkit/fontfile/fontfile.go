// Package fontfile writes small font files for tests, table by table, so that a test can state its right values.
package fontfile

import (
	"encoding/binary"
	"maps"
	"slices"
)

// Words writes big-endian numbers of two bytes.
func Words(values ...int) []byte {
	var data []byte
	for _, value := range values {
		data = binary.BigEndian.AppendUint16(data, uint16(value))
	}
	return data
}

// Longs writes big-endian numbers of four bytes.
func Longs(values ...int) []byte {
	var data []byte
	for _, value := range values {
		data = binary.BigEndian.AppendUint32(data, uint32(value))
	}
	return data
}

// One is 1 in the two-byte fractions of matrices and of places on an axis.
const One = 1 << 14

// Tables are those of one face, by tag.
type Tables map[string][]byte

// New returns a font of 1000 units to the em, with no outlines yet. Its count glyphs all advance by 600.
// The first is for missing characters, and the others are the characters from 'A' on.
func New(count int) Tables {
	const unitsPerEmAt, longOffsetsAt = 18, 50
	head := make([]byte, 54)
	copy(head[unitsPerEmAt:], Words(1000))
	copy(head[longOffsetsAt:], Words(1))
	return Tables{
		"head": head,
		"hhea": Hhea(1),
		"hmtx": Words(600, 0),
		"maxp": Words(0, 0x5000, count),
		"cmap": Cmap('A', count-1),
	}
}

// With returns the font with other tables added or replaced.
func (t Tables) With(others Tables) Tables {
	merged := maps.Clone(t)
	maps.Copy(merged, others)
	return merged
}

// File returns the font as a file, with no padding between its tables.
func (t Tables) File() []byte { return t.FileAt(0) }

// FileAt returns the font as it would lie at an offset of a collection.
func (t Tables) FileAt(offset int) []byte {
	list := Words(1, 0, len(t), 0, 0, 0)
	bodyStart := offset + len(list) + 16*len(t)
	var body []byte
	for _, tag := range slices.Sorted(maps.Keys(t)) {
		list = slices.Concat(list, []byte(tag), Longs(0, bodyStart+len(body), len(t[tag])))
		body = append(body, t[tag]...)
	}
	return append(list, body...)
}

// Hhea gives an ascender of 800, a descender of -200 and a gap of 50, and says how many advances hmtx has.
func Hhea(advances int) []byte {
	return slices.Concat(Words(1, 0, 800, -200, 50), make([]byte, 24), Words(advances))
}

// Cmap maps count characters, from first on, to the glyphs from 1 on.
func Cmap(first rune, count int) []byte {
	return slices.Concat(Words(0, 1, 3, 10), Longs(12), Words(12, 0), Longs(28, 0, 1, int(first), int(first)+count-1, 1))
}

// TrueType returns a font that has these glyphs after a blank one.
func TrueType(glyphs ...[]byte) Tables {
	offsets := []int{0, 0}
	for _, glyph := range glyphs {
		offsets = append(offsets, offsets[len(offsets)-1]+len(glyph))
	}
	return New(1 + len(glyphs)).With(Tables{"glyf": slices.Concat(glyphs...), "loca": Longs(offsets...)})
}

// Contour returns a glyph of one contour. Each point is three numbers: X, Y, and 1 if it is on the curve or else 0.
func Contour(points ...int) []byte {
	var flags []byte
	var movesX, movesY []int
	x, y := 0, 0
	left := points[0]
	for point := range slices.Chunk(points, 3) {
		flags = append(flags, byte(point[2]))
		movesX = append(movesX, point[0]-x)
		movesY = append(movesY, point[1]-y)
		x, y = point[0], point[1]
		left = min(left, x)
	}
	return slices.Concat(Words(1, left, 0, 0, 0, len(flags)-1, 0), flags, Words(movesX...), Words(movesY...))
}

// Box returns a glyph that is a rectangle on the baseline. Its points go up from the left, and then right and down.
func Box(left, right, top int) []byte {
	return Contour(left, 0, 1, left, top, 1, right, top, 1, right, 0, 1)
}

// Composite returns a glyph of parts, which are given as the format's words.
func Composite(parts ...int) []byte { return slices.Concat(Words(-1, 0, 0, 0, 0), Words(parts...)) }

// An Axis is one of a variable font. Default is its value in the stored outlines.
type Axis struct {
	Tag               string
	Min, Default, Max int
}

// Fvar lists axes and named instances. Each instance is the id of its name, and then a value for each axis.
func Fvar(axes []Axis, instances ...[]int) []byte {
	table := Words(1, 0, 16, 2, len(axes), 20, len(instances), 4+4*len(axes))
	for _, axis := range axes {
		table = slices.Concat(table, []byte(axis.Tag), Longs(axis.Min<<16, axis.Default<<16, axis.Max<<16, 0))
	}
	for _, instance := range instances {
		table = append(table, Words(instance[0], 0)...)
		for _, value := range instance[1:] {
			table = append(table, Longs(value<<16)...)
		}
	}
	return table
}

// A Variation moves the points of a glyph, in a font of one axis.
type Variation struct {
	// Region is a peak, or else a peak, a start and an end.
	Region []int
	// Points are those that it has deltas for, in order. With none it has deltas for all, and four phantom points.
	Points []int
	X, Y   []int
}

func (v Variation) data() []byte {
	data := []byte{byte(len(v.Points))}
	previous := 0
	for _, point := range v.Points {
		data = append(data, 0, byte(point-previous)) // a run of one
		previous = point
	}
	const runOfWords = 0x40
	for _, deltas := range [][]int{v.X, v.Y} {
		data = append(data, byte(runOfWords|(len(deltas)-1)))
		data = append(data, Words(deltas...)...)
	}
	return data
}

// Gvar lists the variations of each glyph after the blank one.
func Gvar(glyphs ...[]Variation) []byte {
	const ownPeakAndPoints, hasExtent = 0xa000, 0x4000
	offsets := []int{0, 0}
	var body []byte
	for _, variations := range glyphs {
		var headers, data []byte
		for _, v := range variations {
			flags := ownPeakAndPoints
			if len(v.Region) > 1 {
				flags |= hasExtent
			}
			headers = slices.Concat(headers, Words(len(v.data()), flags), Words(v.Region...))
			data = append(data, v.data()...)
		}
		body = slices.Concat(body, Words(len(variations), 4+len(headers)), headers, data)
		offsets = append(offsets, len(body))
	}
	header := slices.Concat(Words(1, 0, 1, 0, 0, 0, 1+len(glyphs), 1), Longs(20+4*len(offsets)))
	return slices.Concat(header, Longs(offsets...), body)
}

// DeltaStore returns an item variation store for one axis. It has one region, which peaks at the end of the axis,
// and one group, with an item for each delta.
func DeltaStore(deltas ...int) []byte {
	regions := Words(1, 1, 0, One, One)
	group := slices.Concat(Words(len(deltas), 1, 1, 0), Words(deltas...))
	return slices.Concat(Words(1), Longs(12), Words(1), Longs(12+len(regions)), regions, group)
}
