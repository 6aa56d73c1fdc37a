package typeface

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
)

var errCutShort = errors.New("a file that is cut short or damaged")

// A reader takes big-endian numbers from the front of some bytes. Past their end it gives zeros, and fails.
type reader struct {
	rest   []byte
	failed bool
}

func readerAt(data []byte, offset int) *reader {
	r := &reader{rest: data}
	r.take(offset)
	return r
}

func (r *reader) take(count int) (taken []byte) {
	if count < 0 || count > len(r.rest) {
		r.rest, r.failed = nil, true
		return nil
	}
	taken, r.rest = r.rest[:count], r.rest[count:]
	return taken
}

func (r *reader) unsigned(size int) (value int) {
	for _, b := range r.take(size) {
		value = value<<8 | int(b)
	}
	return value
}

func (r *reader) int16() int { return int(int16(r.unsigned(2))) }

// tables are those of one face, by tag.
type tables map[string][]byte

// faceOffsets returns where each face of a file lists its tables.
func faceOffsets(data []byte) ([]int, error) {
	r := readerAt(data, 0)
	switch string(r.take(4)) {
	case "\x00\x01\x00\x00", "true", "OTTO":
		return []int{0}, nil
	case "ttcf":
	case "wOFF", "wOF2":
		return nil, UnsupportedError("a compressed web font (WOFF or WOFF2)")
	default:
		return nil, UnsupportedError(fmt.Sprintf("%d bytes that start with %q", len(data), data[:min(len(data), 12)]))
	}
	r.take(4)
	var offsets []int
	for count := r.unsigned(4); len(offsets) < count && !r.failed; {
		offsets = append(offsets, r.unsigned(4))
	}
	if r.failed || len(offsets) == 0 {
		return nil, errCutShort
	}
	return offsets, nil
}

func readTables(data []byte, offset int) (tables, error) {
	r, found := readerAt(data, offset+4), tables{}
	count := r.unsigned(2)
	r.take(6)
	for range count {
		tag := string(r.take(4))
		r.take(4) // the checksum, which many working fonts get wrong
		table := readerAt(data, r.unsigned(4))
		if found[tag] = table.take(r.unsigned(4)); r.failed || table.failed {
			return nil, errCutShort
		}
	}
	return found, nil
}

// essentials returns a font file with only what package sfnt is asked for: the
// character map, advances and TrueType outlines. That package refuses a whole
// font for a table out of alignment, or for an unusual one that nothing here uses.
func (t tables) essentials() []byte {
	filled := func(size int, start ...byte) []byte { return append(start, make([]byte, size-len(start))...) }
	glyphs, advances := readerAt(t["maxp"], 4).unsigned(2), readerAt(t["hhea"], 34).unsigned(2)
	kept := tables{
		"cmap": t["cmap"], "head": t["head"], "hhea": t["hhea"], "hmtx": readerAt(t["hmtx"], 0).take(4 * advances),
		"maxp": filled(32, 0, 1, 0, 0, byte(glyphs>>8), byte(glyphs)), "OS/2": filled(96, 0, 2), "post": filled(32, 0, 3),
		"glyf": t["glyf"], "loca": t["loca"],
	}
	if t["CFF "] != nil { // to sfnt, its glyphs are blank
		kept["loca"] = filled(t.locationSize() * (glyphs + 1))
	}
	const headerSize, entrySize = 12, 16
	file, body := filled(headerSize, 0, 1, 0, 0, 0, byte(len(kept))), []byte(nil)
	for _, tag := range slices.Sorted(maps.Keys(kept)) {
		file = append(file, filled(8, []byte(tag)...)...)
		file = binary.BigEndian.AppendUint32(file, uint32(headerSize+entrySize*len(kept)+len(body)))
		file = binary.BigEndian.AppendUint32(file, uint32(len(kept[tag])))
		body = append(append(body, kept[tag]...), filled(-len(kept[tag])&3)...)
	}
	return append(file, body...)
}

// locationSize returns the size of an entry of the loca table.
func (t tables) locationSize() int {
	if readerAt(t["head"], 50).unsigned(2) == 0 {
		return 2
	}
	return 4
}

// lineMetrics returns the ascender and the distance between baselines, in font units.
func (t tables) lineMetrics() (ascender, lineHeight int) {
	const useTypoMetrics = 1 << 7
	read := func(r *reader) (int, int) {
		ascender, descender, gap := r.int16(), r.int16(), r.int16()
		return ascender, ascender - descender + gap
	}
	ascender, lineHeight = read(readerAt(t["hhea"], 4))
	typoAscender, typoHeight := read(readerAt(t["OS/2"], 68))
	if lineHeight == 0 || typoHeight != 0 && readerAt(t["OS/2"], 62).unsigned(2)&useTypoMetrics != 0 {
		return typoAscender, typoHeight
	}
	return ascender, lineHeight
}
