package fbx

import (
	"math"
	"slices"
	"sort"

	"github.com/packcook/packcook/internal/asset/modelfile"
	container "github.com/packcook/packcook/internal/codec/fbx"
)

// A curve is one number over time. It has no keys until it is loaded.
type curve struct {
	// times are in seconds, and never decrease.
	times  []float64
	values []float32
	// styles has, for each key, how the curve goes on to the next.
	styles        []*style
	before, after extrapolation
}

// A style is what FBX calls the attributes of a key.
type style struct {
	flags int32
	// data is the slope after the key, the slope before the next, and their weights as two 16-bit numbers. A TCB key
	// has its tension, continuity and bias there instead.
	data [3]float32
}

// The flags of a style.
const (
	flagConstant = 0x2
	flagCubic    = 0x8
	// flagTakesNext makes a constant key jump at once. It shares its bit with flagAuto.
	flagTakesNext = 0x100

	flagAuto            = 0x100
	flagTCB             = 0x200
	flagUser            = 0x400
	flagClamp           = 0x1000
	flagTimeIndependent = 0x2000
	flagNoOvershoot     = 0x4000

	flagWeighted     = 0x1000000
	flagNextWeighted = 0x2000000
)

func (s *style) has(flag int32) bool { return s.flags&flag != 0 }

// A curveReader has what loading a curve needs to know of the file.
type curveReader struct {
	*modelfile.File
	ticksPerSecond float64
	// stylesAsBits says that the text has the bits of a style's numbers, as integers.
	stylesAsBits bool
}

func (r *curveReader) load(source *object) (*curve, error) {
	ticks, err := numbers[float64](r.File, source, source.record.Child("KeyTime"))
	if err != nil {
		return nil, err
	}
	values, err := finiteNumbers[float32](r.File, source, "KeyValueFloat")
	if err != nil {
		return nil, err
	}
	if len(ticks) != len(values) {
		return nil, r.Invalid(source.Label(), "one value for each key", "more or fewer values than times")
	}
	for i, tick := range ticks {
		ticks[i] = tick / r.ticksPerSecond
		if !isFinite(tick) || i > 0 && ticks[i] < ticks[i-1] {
			return nil, r.Invalid(source.Label(), "key times that increase", "some out of order")
		}
	}
	loaded := &curve{
		times:  ticks,
		values: values,
		before: readExtrapolation(source.record.Child("Pre-Extrapolation")),
		after:  readExtrapolation(source.record.Child("Post-Extrapolation")),
	}
	loaded.styles, err = r.loadStyles(source, len(ticks))
	return loaded, err
}

// loadStyles gives straight lines to the keys that the file gives no style.
func (r *curveReader) loadStyles(source *object, keyCount int) ([]*style, error) {
	flags, err := numbers[int32](r.File, source, source.record.Child("KeyAttrFlags"))
	if err != nil {
		return nil, err
	}
	runs, err := numbers[int32](r.File, source, source.record.Child("KeyAttrRefCount"))
	if err != nil {
		return nil, err
	}
	data, err := r.loadStyleData(source)
	if err != nil {
		return nil, err
	}
	distinct := make([]style, min(len(flags), len(runs), len(data)/4))
	styles := make([]*style, 0, keyCount)
	for i := range distinct {
		distinct[i] = style{flags: flags[i], data: [3]float32(data[4*i:])}
		for range min(int(runs[i]), keyCount-len(styles)) {
			styles = append(styles, &distinct[i])
		}
	}
	return append(styles, slices.Repeat([]*style{{}}, keyCount-len(styles))...), nil
}

func (r *curveReader) loadStyleData(source *object) ([]float32, error) {
	array := source.record.Child("KeyAttrDataFloat")
	if !r.stylesAsBits {
		return numbers[float32](r.File, source, array)
	}
	words, err := numbers[int32](r.File, source, array)
	data := make([]float32, len(words))
	for i, word := range words {
		data[i] = math.Float32frombits(uint32(word))
	}
	return data, err
}

// An extrapolation is what a curve does beyond one of its ends.
type extrapolation struct {
	mode int64
	// cycles is how often the curve repeats, or is negative if it never stops.
	cycles float64
}

// The modes of extrapolation. With any other, the curve keeps its last value.
const (
	keepSlope     = 'K'
	repeat        = 'R'
	repeatMirror  = 'M'
	repeatOnwards = 'A'
)

func readExtrapolation(record *container.Record) extrapolation {
	return extrapolation{
		mode:   record.Child("Type").Value(0).Int(),
		cycles: numberOr(record.Child("Repetition").Value(0), -1),
	}
}

func (e extrapolation) moves() bool {
	return e.mode == keepSlope || e.mode == repeat || e.mode == repeatMirror || e.mode == repeatOnwards
}

// at needs a curve with keys.
func (c *curve) at(time float64) float64 {
	last := len(c.times) - 1
	switch {
	case time < c.times[0]:
		return c.beyond(c.before, 0, last, time)
	case time > c.times[last]:
		return c.beyond(c.after, last, 0, time)
	}
	return c.within(time)
}

// beyond extrapolates from the key at one end, which is near, to a time past it.
func (c *curve) beyond(how extrapolation, near, far int, time float64) float64 {
	// span and past have the same sign.
	span := c.times[near] - c.times[far]
	past := time - c.times[near]
	if span == 0 || !how.moves() {
		return c.value(near)
	}
	if how.mode == keepSlope {
		return c.value(near) + times(past, c.endSlope(near))
	}
	done := past / span
	if how.cycles >= 0 {
		done = min(done, how.cycles)
	}
	cycle := math.Ceil(done) - 1
	share := done - cycle
	if how.mode == repeatMirror && math.Mod(cycle, 2) == 0 {
		share = 1 - share
	}
	value := c.within(mix(c.times[far], c.times[near], share))
	if how.mode == repeatOnwards {
		value += times(cycle+1, c.value(near)-c.value(far))
	}
	return value
}

func (c *curve) value(key int) float64 { return float64(c.values[key]) }

func (c *curve) within(time float64) float64 {
	// Most curves have a key on each frame, and are asked for just those.
	last := len(c.times) - 1
	place := times(time-c.times[0], float64(last)) / (c.times[last] - c.times[0])
	if place >= 0 && place < float64(last) {
		if key := int(place + 0.5); c.times[key] == time && (key == last || c.times[key+1] > time) {
			return c.value(key)
		}
	}
	next := sort.Search(len(c.times), func(i int) bool { return c.times[i] > time })
	key := max(next-1, 0)
	if next == 0 || next == len(c.times) || time == c.times[key] {
		return c.value(key)
	}
	share := (time - c.times[key]) / (c.times[next] - c.times[key])
	switch how := c.styles[key]; {
	case how.has(flagConstant) && how.has(flagTakesNext):
		return c.value(next)
	case how.has(flagConstant):
		return c.value(key)
	case how.has(flagCubic):
		return c.cubic(key, share)
	}
	return mix(c.value(key), c.value(next), share)
}

// componentCurves returns the AnimationCurves of an AnimationCurveNode. One for a plain number has only the first.
func componentCurves(curveNode *object) (curves [3]*object) {
	for _, source := range curveNode.affordSources() {
		if source.List == "AnimationCurve" {
			curves[max(slices.Index(componentNames[:], source.property), 0)] = source.object
		}
	}
	return curves
}

var componentNames = [3]string{"d|X", "d|Y", "d|Z"}

// sizeOf returns how many numbers an object has in its arrays.
func sizeOf(source *object) (size int) {
	for i := range source.record.Children {
		size += 1 + source.record.Children[i].Len()
	}
	return size
}

// peek returns the values of a curve's keys. It leaves a damaged array for the clip to report.
func peek(source *object) []float64 {
	if source == nil || !source.budget.afford(sizeOf(source)) {
		return nil
	}
	values, _ := container.Numbers[float64](source.record.Child("KeyValueFloat"))
	return values
}

// varies reports whether the keys of an AnimationCurveNode change anything.
func varies(curveNode *object) bool {
	for _, source := range componentCurves(curveNode) {
		if len(slices.Compact(peek(source))) > 1 {
			return true
		}
	}
	return false
}

// scalesEvenly reports whether the keys of an AnimationCurveNode are all even scales. A component that has fewer keys
// than the others stays at its last.
func scalesEvenly(curveNode *object, rest vector) bool {
	var values [3][]float64
	var scale vector
	for axis, source := range componentCurves(curveNode) {
		values[axis] = peek(source)
		scale[axis] = curveNode.number(componentNames[axis], rest[axis])
	}
	for key := range max(len(values[0]), len(values[1]), len(values[2]), 1) {
		for axis := range scale {
			if key < len(values[axis]) {
				scale[axis] = values[axis][key]
			}
		}
		if !isEven(scale) {
			return false
		}
	}
	return true
}
