package typeface

import (
	"errors"

	"github.com/packcook/packcook/internal/codec/cursor"
)

// horizontalMetrics reads a glyph's entry of hmtx. The glyphs after the last that has an advance share that one.
// Some fonts end the table there, and so give those glyphs no side bearing.
func (t tables) horizontalMetrics(id GlyphID) (advance, bearing int, hasBearing bool) {
	advances := t.advanceCount()
	entry := cursor.At(t["hmtx"], 4*min(int(id), advances-1))
	advance = entry.Unsigned(2)
	if int(id) >= advances {
		entry = cursor.At(t["hmtx"], 4*advances+2*(int(id)-advances))
	}
	bearing = entry.Signed(2)
	return advance, bearing, !entry.Failed
}

func (t tables) advanceCount() int { return cursor.At(t["hhea"], 34).Unsigned(2) }

// Advance returns how far a glyph moves the pen.
func (f *Face) Advance(id GlyphID) (float64, error) {
	if count := f.tables.advanceCount(); count == 0 || len(f.tables["hmtx"]) < 4*count {
		return 0, errors.New("a glyph whose advance is missing")
	}
	advance, _, _ := f.tables.horizontalMetrics(id)
	if f.advanceDeltas != nil {
		const advanceMapAt = 8
		item := deltaItem{position: int(id)}
		if itemMap := subtable(f.tables["HVAR"], advanceMapAt); itemMap != nil {
			item = mappedItem(itemMap, int(id))
		}
		return float64(advance) + f.advanceDeltas.delta(item), nil
	}
	// Without HVAR, an advance varies with the outline.
	if f.location != nil && f.compact == nil {
		glyph, err := f.trueTypeGlyph(id)
		return glyph.advanced - glyph.origin, err
	}
	return float64(advance), nil
}

// LineMetrics returns the height of the ascender, and the distance between baselines.
func (f *Face) LineMetrics() (ascender, lineHeight float64) {
	const useTypoMetrics = 1 << 7
	os2 := f.tables["OS/2"]
	line := readLine(cursor.At(f.tables["hhea"], 4))
	typo := readLine(cursor.At(os2, 68))
	prefersTypo := cursor.At(os2, 62).Unsigned(2)&useTypoMetrics != 0
	if line.height() == 0 || prefersTypo && typo.height() != 0 {
		line = typo
	}
	line.ascender += f.metricDelta("hasc")
	line.descender += f.metricDelta("hdsc")
	line.gap += f.metricDelta("hlgp")
	return line.ascender, line.height()
}

// A line is the vertical metrics of a font. The descender is negative.
type line struct {
	ascender, descender, gap float64
}

func readLine(r *cursor.Reader) line {
	return line{ascender: float64(r.Signed(2)), descender: float64(r.Signed(2)), gap: float64(r.Signed(2))}
}

func (l line) height() float64 { return l.ascender - l.descender + l.gap }

// metricDelta returns how far the MVAR table moves the metric with a tag.
func (f *Face) metricDelta(tag string) float64 {
	if f.metricDeltas == nil {
		return 0
	}
	r := cursor.At(f.tables["MVAR"], 6)
	recordSize := r.Unsigned(2)
	count := r.Unsigned(2)
	r.Take(2) // the offset of the store
	for range count {
		record := r.Part(recordSize)
		if string(record.Take(4)) == tag {
			return f.metricDeltas.delta(deltaItem{group: record.Unsigned(2), position: record.Unsigned(2)})
		}
	}
	return 0
}
