package gltf

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/producer/gltf/document"
)

func (p *parser) skin(index int, source *document.Skin) model.Skin {
	return model.Skin{
		Object:           model.Object{Name: source.Name, List: "skins", Index: index},
		Joints:           indicesOf(source.Joints),
		LoadInverseBinds: func() ([]float32, error) { return p.loadInverseBinds(index) },
		Bounds:           authoredBounds(source),
	}
}

// authoredBounds returns the box that the engine's tools put among a skin's extras, or nil.
func authoredBounds(source *document.Skin) []float32 {
	extras := document.ReadExtras[struct {
		Engine struct {
			Bounds []float32 `json:"conservativeAnimatedBounds"`
		} `json:"forgeax"`
	}](source.Extras)
	if !model.IsBox(extras.Engine.Bounds) {
		return nil
	}
	return extras.Engine.Bounds
}

func (p *parser) loadInverseBinds(index int) ([]float32, error) {
	source := &p.Skins[index]
	count := len(source.Joints)
	if source.InverseBindMatrices == nil {
		return slices.Repeat(geometry.Identity.AppendMatrix(nil), count), nil
	}
	where := fmt.Sprintf("skins[%d].inverseBindMatrices", index)
	matrices, err := p.finite(*source.InverseBindMatrices, where, "MAT4")
	if err != nil {
		return nil, err
	}
	if len(matrices) < 16*count {
		expected := fmt.Sprintf("a matrix for each of the %d joints", count)
		return nil, p.Fault(diag.GLTFAccessor, where, expected, strconv.Itoa(len(matrices)/16))
	}
	return matrices[:16*count], nil
}

func (p *parser) clip(index int, source *document.Animation) model.Clip {
	allKeys := make([]keys, len(source.Channels))
	channels := convertAll(source.Channels, func(i int, channel *document.Channel) model.Channel {
		sampler := &source.Samplers[*channel.Sampler]
		allKeys[i] = keys{parser: p, animation: index, channel: channel, sampler: sampler}
		return model.Channel{
			Node:          indexOf(channel.Target.Node),
			Property:      model.Property(channel.Target.Path),
			Interpolation: cmp.Or(model.Interpolation(sampler.Interpolation), model.Straight),
			ValueCount:    int(p.Accessors[*sampler.Output].Count),
			Keys:          &allKeys[i],
		}
	})
	return model.Clip{Object: model.Object{Name: source.Name, List: "animations", Index: index}, Channels: channels}
}

// keys implements model.Keys for one channel.
type keys struct {
	*parser
	animation int
	channel   *document.Channel
	sampler   *document.AnimationSampler
}

func (k *keys) where(field string) string {
	return "animations[" + strconv.Itoa(k.animation) + "].samplers[" + strconv.Itoa(int(*k.channel.Sampler)) + "]." + field
}

func (k *keys) LoadTimes() ([]float32, error) {
	where := k.where("input")
	times, err := k.finite(*k.sampler.Input, where, "SCALAR")
	if err != nil {
		return nil, err
	}
	if len(times) == 0 || !slices.IsSorted(times) {
		return nil, k.Fault(diag.GLTFInvalid, where, "key times that increase", "none, or some out of order")
	}
	return times, nil
}

func (k *keys) LoadValues(size int) ([]float32, error) {
	elementType := "VEC" + strconv.Itoa(size)
	if model.Property(k.channel.Target.Path) == model.Weights {
		elementType = "SCALAR"
	}
	where := k.where("output")
	values, err := k.finite(*k.sampler.Output, where, elementType)
	if err != nil {
		return nil, err
	}
	count := int(k.Accessors[*k.sampler.Input].Count)
	want := count * size
	if model.Interpolation(k.sampler.Interpolation) == model.Cubic {
		want *= 3
	}
	if len(values) != want {
		expected := fmt.Sprintf("%d numbers for its %d keys", want, count)
		return nil, k.Fault(diag.GLTFAccessor, where, expected, strconv.Itoa(len(values)))
	}
	return values, nil
}
