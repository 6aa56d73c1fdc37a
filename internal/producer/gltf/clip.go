package gltf

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/packcook/packcook/internal/producer/gltf/model"
	"github.com/packcook/packcook/pack"
)

// A curve is the keys of one channel. A cubic one has an in-tangent, a value and an out-tangent for each.
type curve struct {
	Input         []float32 `json:"input"`
	Output        []float32 `json:"output"`
	Interpolation string    `json:"interpolation"`
	size          int
}

const cubic = "CUBICSPLINE"

func (t *task) clip(index int) error {
	animation := &t.Animations[index]
	channels, duration := []record{}, float32(0)
	for i, channel := range animation.Channels {
		sampler, where := animation.Samplers[*channel.Sampler], fmt.Sprintf("animations[%d].samplers[%d]", index, *channel.Sampler)
		input, err := t.keyTimes(*sampler.Input, where+".input")
		if err != nil {
			return err
		}
		duration = max(duration, input[len(input)-1])
		property, node := channel.Target.Path, int(model.Or(channel.Target.Node, -1))
		size, kept := t.channelSize(fmt.Sprintf("%s, channel %d", label("animations", index, animation.Name), i), property, node)
		if kept == 0 {
			continue
		}
		c := curve{Input: input, Interpolation: cmp.Or(sampler.Interpolation, "LINEAR"), size: size}
		if err := t.readValues(&c, *sampler.Output, where+".output", property); err != nil {
			return err
		}
		if c.Interpolation == cubic && (t.studio || len(input) == 1) {
			c = c.linear()
		}
		c.finish(property, kept)
		channels = append(channels, record{"targetId": t.targetID(node), "property": property, "sampler": c})
	}
	t.asset.Name = animation.Name
	if err := t.payload(record{"duration": duration, "channels": channels}); err != nil {
		return t.Fault(pack.CodeGLTFInvalid, label("animations", index, animation.Name), "values that float32 can hold", "larger ones")
	}
	return nil
}

// channelSize returns the numbers in one value of a channel, and how many of them are shipped.
func (t *task) channelSize(where, property string, node int) (size, kept int) {
	switch {
	case node >= 0 && (property == "translation" || property == "scale"):
		return 3, 3
	case node >= 0 && property == "rotation":
		return 4, 4
	case node < 0 || property != "weights":
		t.drop(where, "a node's translation, rotation, scale or weights", strconv.Quote(property)+", which is left out")
	case t.Nodes[node].Mesh == nil || t.targetCount(int(*t.Nodes[node].Mesh)) == 0:
		t.repair(where, "weights for a node with morph targets", "a node with none; the channel is left out")
	case t.studio:
		t.drop(where, "no morph weights, which studio-0.3 lacks", "weights, which are left out")
	default:
		return t.targetCount(int(*t.Nodes[node].Mesh)), t.morphCount(int(*t.Nodes[node].Mesh))
	}
	return 0, 0
}

// keyTimes returns times that start at 0 or later and strictly increase.
// Exporters write two keys at one time to make a jump, so the second moves a hair later.
func (t *task) keyTimes(accessor model.Int, where string) ([]float32, error) {
	given, err := t.finite(accessor, where, "SCALAR")
	if err != nil {
		return nil, err
	} else if len(given) == 0 || !slices.IsSorted(given) {
		return nil, t.Fault(pack.CodeGLTFInvalid, where, "key times that increase", "none, or some out of order")
	}
	times := slices.Clone(given)
	for i := range times {
		if times[i] = max(times[i], 0); i > 0 && times[i] <= times[i-1] {
			times[i] = max(math.Nextafter32(times[i-1], math.MaxFloat32), 1e-6)
		}
	}
	if !slices.Equal(times, given) {
		t.repair(where, "key times that start at 0 or later and all differ", "others, which are moved just enough")
	}
	return times, nil
}

func (t *task) readValues(c *curve, accessor model.Int, where, property string) error {
	element, want := fmt.Sprint("VEC", c.size), len(c.Input)*c.size
	if property == "weights" {
		element = "SCALAR"
	}
	if c.Interpolation == cubic {
		want *= 3
	}
	values, err := t.finite(accessor, where, element)
	if err == nil && len(values) != want {
		err = t.Fault(pack.CodeGLTFAccessor, where, fmt.Sprintf("%d numbers for its %d keys", want, len(c.Input)), strconv.Itoa(len(values)))
	}
	c.Output = values
	return err
}

// finish keeps the first numbers of each value, and makes rotations of unit length.
func (c *curve) finish(property string, kept int) {
	output := make([]float32, 0, len(c.Output)/c.size*kept)
	for i := range len(c.Output) / c.size {
		output = append(output, c.Output[i*c.size:][:kept]...)
		if isValue := c.Interpolation != cubic || i%3 == 1; isValue && property == "rotation" {
			unitRotation(output[len(output)-4:])
		}
	}
	c.Output = output
}
