package fbx

import (
	"slices"
	"sync"
)

// A target is a property of an object.
type target struct {
	object   *object
	property string
}

// A track is one property over the time of a clip: its value at rest, with what each layer of the clip does to it.
type track struct {
	rest   vector
	blends []blend
}

// A blend is one layer's part in a track.
type blend struct {
	*layer
	components
}

// components are the numbers of an AnimationCurveNode. One with no curve, or with no keys, keeps its fixed value.
type components struct {
	fixed  vector
	curves [3]*lazyCurve
}

// A layer is an AnimationLayer.
type layer struct {
	// isBase marks the first of a stack, which gives the values outright. It has none of the other fields.
	isBase bool
	// replaces says that the layer takes the place of those below it. Otherwise it is added to them.
	replaces bool
	// Without these, the layer treats each angle or scale as a plain number.
	composesRotations, composesScales bool
	// percent is the layer's weight.
	percent components
}

// A lazyCurve is loaded by the first channel that needs it.
type lazyCurve struct {
	keyCount int
	load     func() error
	*curve
}

func (r *curveReader) lazy(source *object) *lazyCurve {
	lazy := &lazyCurve{keyCount: source.record.Child("KeyTime").Len()}
	lazy.load = sync.OnceValue(func() (err error) {
		lazy.curve, err = r.load(source)
		return err
	})
	return lazy
}

// components reads an AnimationCurveNode for a property that has the given value at rest.
func (r *curveReader) components(curveNode *object, property string, rest vector) components {
	read := components{fixed: rest}
	read.fixed[0] = curveNode.number("d|"+property, rest[0])
	for axis, source := range componentCurves(curveNode) {
		read.fixed[axis] = curveNode.number(componentNames[axis], read.fixed[axis])
		if source != nil && source.budget.afford(objectWork+sizeOf(source)) {
			read.curves[axis] = r.lazy(source)
		}
	}
	return read
}

func (r *curveReader) layer(source *object, isBase bool) *layer {
	if isBase {
		return &layer{isBase: true}
	}
	read := &layer{
		replaces:          source.integer("BlendMode", 0) != 0,
		composesRotations: source.integer("RotationAccumulationMode", 0) == 0,
		composesScales:    source.integer("ScaleAccumulationMode", 0) == 0,
		percent:           components{fixed: vector{source.number("Weight", whole)}},
	}
	for _, driver := range source.affordSources() {
		if driver.property == "Weight" {
			read.percent = r.components(driver.object, "Weight", read.percent.fixed)
		}
	}
	return read
}

// at needs the curves to be loaded.
func (c *components) at(time float64) vector {
	value := c.fixed
	for axis, each := range c.curves {
		if each != nil && len(each.times) > 0 {
			value[axis] = each.at(time)
		}
	}
	return value
}

func (l *layer) weightAt(time float64) float64 { return min(max(l.percent.at(time)[0]/whole, 0), 1) }

// onto blends plain numbers.
func (b *blend) onto(below vector, time float64) vector {
	own := b.at(time)
	if b.isBase {
		return own
	}
	weight := b.weightAt(time)
	if b.replaces {
		below = below.scaled(1 - weight)
	}
	return below.plus(own.scaled(weight))
}

func (t *track) at(time float64) vector {
	value := t.rest
	for i := range t.blends {
		value = t.blends[i].onto(value, time)
	}
	return value
}

func (t *track) scaleAt(time float64) vector {
	scale := t.rest
	for i := range t.blends {
		switch b := &t.blends[i]; {
		case !b.composesScales:
			scale = b.onto(scale, time)
		case b.replaces:
			scale = between(scale, b.at(time), b.weightAt(time), halfwayScale)
		default:
			scale = scale.by(between(ones, b.at(time), b.weightAt(time), halfwayScale))
		}
	}
	return scale
}

// anglesAt composes rotations in the order XYZ whatever a node's own, as Maya does.
func (t *track) anglesAt(time float64) vector {
	angles := t.rest
	for i := range t.blends {
		b := &t.blends[i]
		if !b.composesRotations || b.replaces && b.weightAt(time) == 1 {
			angles = b.onto(angles, time)
			continue
		}
		below, own := xyz.rotation(angles), xyz.rotation(b.at(time))
		if b.replaces {
			angles = between(below, own, b.weightAt(time), halfwayRotation).angles()
		} else {
			angles = below.after(between(unturned, own, b.weightAt(time), halfwayRotation)).angles()
		}
	}
	return angles
}

// curvesOf returns every curve that some tracks read.
func curvesOf(tracks []*track) []*lazyCurve {
	var curves []*lazyCurve
	for _, each := range tracks {
		for _, b := range each.blends {
			curves = append(curves, b.curves[:]...)
			curves = append(curves, b.percent.curves[:]...)
		}
	}
	return slices.DeleteFunc(curves, func(each *lazyCurve) bool { return each == nil })
}
