package typeface

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/codec/cursor"
)

var errVariations = errors.New("a variable font whose variation tables are damaged")

// An Axis is one way in which a variable font varies, such as its weight.
type Axis struct {
	// Tag is its name, such as "wght".
	Tag      string
	Min, Max float64
	// Regular is its value in the Regular instance.
	Regular float64
	// stored is its value in the outlines as the file stores them. In many families that is the thinnest.
	stored float64
}

// maxAxes is far more than any font has. It bounds the work for each region of a variation.
const maxAxes = 256

// axes reads the fvar table. A font that has none has no axes.
func (t tables) axes() ([]Axis, error) {
	if t["fvar"] == nil {
		return nil, nil
	}
	header := cursor.At(t["fvar"], 4)
	records := cursor.At(t["fvar"], header.Unsigned(2))
	header.Take(2) // reserved
	count := header.Unsigned(2)
	recordSize := header.Unsigned(2)
	if header.Failed || count > maxAxes {
		return nil, errVariations
	}
	axes := make([]Axis, count)
	for i := range axes {
		r := records.Part(recordSize)
		tag := strings.TrimRight(string(r.Take(4)), " ")
		axis := Axis{Tag: tag, Min: readFixed(r), stored: readFixed(r), Max: readFixed(r)}
		if r.Failed {
			return nil, errVariations
		}
		axis.Min = min(axis.Min, axis.stored)
		axis.Max = max(axis.Max, axis.stored)
		axis.Regular = axis.usualValue()
		axes[i] = axis
	}

	instanceCount := header.Unsigned(2)
	instanceSize := header.Unsigned(2)
	if values := t.regularInstance(records, instanceCount, instanceSize); values != nil {
		for i := range axes {
			axes[i].Regular = axes[i].clamp(readFixed(values))
		}
	}
	return axes, nil
}

func (a Axis) clamp(value float64) float64 { return max(a.Min, min(value, a.Max)) }

// usualValue stands in for a Regular instance where a font names none. It is what a browser uses for normal text.
// A few old fonts measure weight and width on small scales of their own, and keep their stored values.
func (a Axis) usualValue() float64 {
	switch {
	case a.Tag == "wght" && a.Max >= 200:
		return a.clamp(400)
	case a.Tag == "wdth" && a.Min <= 100 && 100 <= a.Max:
		return 100
	}
	return a.stored
}

// regularInstance returns a reader of the axis values of the named instance for normal text, or nil.
// In the italic file of a family that instance is called Italic.
func (t tables) regularInstance(records *cursor.Reader, count, size int) *cursor.Reader {
	for _, name := range []string{"Regular", "Italic"} {
		nameIDs := t.idsOfName(name)
		remaining := *records
		for range count {
			instance := remaining.Part(size)
			nameID := instance.Unsigned(2)
			instance.Take(2) // the flags
			if nameIDs[nameID] && !instance.Failed {
				return instance
			}
		}
	}
	return nil
}

// idsOfName returns the ids under which the name table has an ASCII name, in any language.
func (t tables) idsOfName(name string) map[int]bool {
	inUTF16 := "\x00" + strings.Join(strings.Split(name, ""), "\x00")
	r := cursor.At(t["name"], 2)
	count := r.Unsigned(2)
	storage := r.Unsigned(2)
	ids := map[int]bool{}
	for range count {
		r.Take(6) // the platform, the encoding and the language
		id := r.Unsigned(2)
		length := r.Unsigned(2)
		text := cursor.At(t["name"], storage+r.Unsigned(2)).Take(length)
		if string(text) == name || string(text) == inUTF16 {
			ids[id] = true
		}
	}
	return ids
}

// An instance is a place on the axes of a variable font, with what varies there.
type instance struct {
	// location has a value from -1 to 1 for each axis, where 0 is the stored outlines.
	// It is nil, as the other fields are, if the font does not vary or all the values are 0.
	location []float64

	advanceDeltas *deltaStore
	metricDeltas  *deltaStore
	// outlineDeltas is that of a CFF2 table. Its programs need it even at the stored outlines.
	outlineDeltas *deltaStore
}

// At returns the face at the given values of its axes, by tag. The axes that are not given are Regular.
// A value beyond its axis counts as the end of that axis.
func (f *Face) At(values map[string]float64) (*Face, error) {
	location := make([]float64, len(f.Axes))
	for i, axis := range f.Axes {
		value, isGiven := values[axis.Tag]
		if !isGiven {
			value = axis.Regular
		}
		location[i] = axis.normalise(axis.clamp(value))
	}
	if err := remap(f.tables["avar"], location); err != nil {
		return nil, err
	}

	moved := *f
	moved.instance = instance{}
	var outlineErr, advanceErr, metricErr error
	if f.compact != nil {
		moved.outlineDeltas, outlineErr = readDeltaStore(f.compact.deltaStore, location)
	}
	if slices.ContainsFunc(location, func(value float64) bool { return value != 0 }) {
		moved.location = location
		moved.advanceDeltas, advanceErr = readDeltaStore(subtable(f.tables["HVAR"], 4), location)
		moved.metricDeltas, metricErr = readDeltaStore(f.tables.metricStore(), location)
	}
	if err := cmp.Or(outlineErr, advanceErr, metricErr); err != nil {
		return nil, err
	}
	return &moved, nil
}

func (t tables) metricStore() []byte {
	offset := cursor.At(t["MVAR"], 10).Unsigned(2)
	if offset == 0 {
		return nil
	}
	return cursor.At(t["MVAR"], offset).Rest
}

// normalise maps the two halves of an axis, on each side of its stored value, to -1 to 0 and 0 to 1.
func (a Axis) normalise(value float64) float64 {
	switch {
	case value < a.stored:
		return (value - a.stored) / (a.stored - a.Min)
	case value > a.stored:
		return (value - a.stored) / (a.Max - a.stored)
	}
	return 0
}

// toFraction rounds a value of a location as the format demands, so that an instance can meet a master exactly.
func toFraction(value float64) float64 {
	return float64(math.Round(max(-1, min(value, 1))*fractionUnit) / fractionUnit)
}

// remap applies the avar table to a location, and rounds it. The table bends each axis, and may be nil.
func remap(avar []byte, location []float64) error {
	if avar == nil {
		for i, value := range location {
			location[i] = toFraction(value)
		}
		return nil
	}
	r := cursor.At(avar, 0)
	version := r.Unsigned(2)
	r.Take(4)
	if r.Unsigned(2) != len(location) {
		return errVariations
	}
	for i, value := range location {
		location[i] = toFraction(readBend(r, value))
	}
	if r.Failed {
		return errVariations
	}
	if version < 2 {
		return nil
	}

	// In the second version, each axis also moves with the others.
	afterMaps := len(avar) - len(r.Rest)
	itemMap := subtable(avar, afterMaps)
	store, err := readDeltaStore(subtable(avar, afterMaps+4), location)
	if store == nil {
		return err
	}
	for i, value := range location {
		item := deltaItem{position: i}
		if itemMap != nil {
			item = mappedItem(itemMap, i)
		}
		location[i] = toFraction(value + float64(store.delta(item)/fractionUnit))
	}
	return nil
}

// readBend reads the map of one axis, which is a list of pairs with straight lines between them, and applies it.
func readBend(r *cursor.Reader, value float64) float64 {
	pairs := r.Part(4 * r.Unsigned(2))
	var before Point
	for isFirst := true; len(pairs.Rest) > 0; isFirst = false {
		after := Point{X: readFraction(pairs), Y: readFraction(pairs)}
		switch {
		case value > after.X:
			before = after
		case isFirst:
			return value - after.X + after.Y
		default:
			return before.Y + float64((after.Y-before.Y)*((value-before.X)/(after.X-before.X)))
		}
	}
	return value - before.X + before.Y
}
