package model

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/packcook/packcook/pack"
)

// A validator keeps the first fault. Paths are formatted only then.
type validator struct {
	*Model
	fault error
}

func (v *validator) need(holds bool, expected, actual, where string, args ...any) bool {
	if !holds && v.fault == nil {
		v.fault = v.Fault(pack.CodeGLTFInvalid, fmt.Sprintf(where, args...), expected, actual)
	}
	return holds
}

// index tests an optional index into a list of count items.
func (v *validator) index(index *Int, count int, where string, args ...any) bool {
	return index == nil || int(*index) < count || v.need(false, "an index below "+strconv.Itoa(count), strconv.Itoa(int(*index)), where, args...)
}

func (v *validator) required(index *Int, count int, where string, args ...any) bool {
	return v.need(index != nil, "an index", "nothing", where, args...) && v.index(index, count, where, args...)
}

// vector tests the length of an optional list of numbers.
func (v *validator) vector(list []float32, length int, where string, args ...any) {
	if list != nil && len(list) != length {
		v.need(false, strconv.Itoa(length)+" numbers", strconv.Itoa(len(list)), where, args...)
	}
}

func (v *validator) attributes(attributes map[string]Int, where string, args ...any) {
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		v.index(new(attributes[name]), len(v.Accessors), where+".%s", append(args, name)...)
	}
}

func (m *Model) validate() error {
	v := &validator{Model: m}
	v.data()
	v.meshes()
	v.materials()
	v.nodes()
	v.motion()
	return v.fault
}

func (v *validator) data() {
	for i, view := range v.BufferViews {
		v.required(view.Buffer, len(v.Buffers), "bufferViews[%d].buffer", i)
		if compressed := view.Extensions.Meshopt; compressed != nil {
			v.required(compressed.Buffer, len(v.Buffers), "bufferViews[%d].extensions.EXT_meshopt_compression.buffer", i)
		}
	}
	for i, accessor := range v.Accessors {
		v.index(accessor.BufferView, len(v.BufferViews), "accessors[%d].bufferView", i)
		if sparse := accessor.Sparse; sparse != nil {
			v.required(sparse.Indices.BufferView, len(v.BufferViews), "accessors[%d].sparse.indices.bufferView", i)
			v.required(sparse.Values.BufferView, len(v.BufferViews), "accessors[%d].sparse.values.bufferView", i)
		}
	}
	for i, image := range v.Images {
		v.index(image.BufferView, len(v.BufferViews), "images[%d].bufferView", i)
		v.need(image.URI != "" || image.BufferView != nil, "a uri or a bufferView", "neither", "images[%d]", i)
	}
}

func (v *validator) meshes() {
	for i, mesh := range v.Meshes {
		for j, primitive := range mesh.Primitives {
			const where = "meshes[%d].primitives[%d]"
			v.attributes(primitive.Attributes, where+".attributes", i, j)
			v.index(primitive.Indices, len(v.Accessors), where+".indices", i, j)
			v.index(primitive.Material, len(v.Materials), where+".material", i, j)
			v.index(primitive.Mode, 7, where+".mode", i, j)
			for k, target := range primitive.Targets {
				v.attributes(target, where+".targets[%d]", i, j, k)
			}
		}
	}
}

func (v *validator) materials() {
	for i, texture := range v.Textures {
		v.index(texture.Sampler, len(v.Samplers), "textures[%d].sampler", i)
		v.index(texture.Image(), len(v.Images), "textures[%d].source", i)
	}
	for i := range v.Materials {
		material := &v.Materials[i]
		v.vector(material.BaseColor(), 4, "materials[%d].pbrMetallicRoughness.baseColorFactor", i)
		v.vector(material.EmissiveFactor, 3, "materials[%d].emissiveFactor", i)
		v.vector(material.Extensions[Specular].SpecularColorFactor, 3, "materials[%d].extensions.%s.specularColorFactor", i, Specular)
		v.need(slices.Contains([]string{"", "OPAQUE", "MASK", "BLEND"}, material.AlphaMode), "OPAQUE, MASK or BLEND", strconv.Quote(material.AlphaMode), "materials[%d].alphaMode", i)
		for _, slot := range material.Slots() {
			v.required(slot.Index, len(v.Textures), "materials[%d].%s.index", i, slot.Name)
			if transform := slot.Extensions.Transform; transform != nil {
				v.vector(transform.Offset, 2, "materials[%d].%s.extensions.KHR_texture_transform.offset", i, slot.Name)
				v.vector(transform.Scale, 2, "materials[%d].%s.extensions.KHR_texture_transform.scale", i, slot.Name)
			}
		}
	}
}

func (v *validator) nodes() {
	lights := v.Extensions.Lights.Lights
	v.Parents = slices.Repeat([]int{-1}, len(v.Nodes))
	for i := range v.Nodes {
		node := &v.Nodes[i]
		v.index(node.Mesh, len(v.Meshes), "nodes[%d].mesh", i)
		v.index(node.Skin, len(v.Skins), "nodes[%d].skin", i)
		v.index(node.Camera, len(v.Cameras), "nodes[%d].camera", i)
		v.index(node.Extensions.Light.Light, len(lights), "nodes[%d].extensions.KHR_lights_punctual.light", i)
		v.attributes(node.Extensions.Instancing.Attributes, "nodes[%d].extensions.EXT_mesh_gpu_instancing.attributes", i)
		v.vector(node.Matrix, 16, "nodes[%d].matrix", i)
		v.vector(node.Translation, 3, "nodes[%d].translation", i)
		v.vector(node.Rotation, 4, "nodes[%d].rotation", i)
		v.vector(node.Scale, 3, "nodes[%d].scale", i)
		for j, child := range node.Children {
			if v.index(&child, len(v.Nodes), "nodes[%d].children[%d]", i, j) &&
				v.need(v.Parents[child] < 0 || v.Parents[child] == i, "a node with one parent", "a child of another node too", "nodes[%d].children[%d]", i, j) {
				v.Parents[child] = i
			}
		}
	}
	walkOf := make([]int, len(v.Nodes)) // which climb first reached each node, from 1
	for start := range v.Nodes {
		at := start
		for ; at >= 0 && walkOf[at] == 0; at = v.Parents[at] {
			walkOf[at] = start + 1
		}
		v.need(at < 0 || walkOf[at] != start+1, "a tree of nodes", "a cycle through this node", "nodes[%d].children", at)
	}
	for i, scene := range v.Scenes {
		for j, node := range scene.Nodes {
			v.index(&node, len(v.Nodes), "scenes[%d].nodes[%d]", i, j)
		}
	}
	for i, camera := range v.Cameras {
		lens, box := camera.Perspective, camera.Orthographic
		v.need(lens != nil && lens.YFov > 0 || lens == nil && box != nil && box.XMag != 0 && box.YMag != 0, "a projection with a field of view or a size", "none", "cameras[%d]", i)
	}
	for i, light := range lights {
		const where = "extensions.KHR_lights_punctual.lights[%d]"
		v.need(slices.Contains([]string{"directional", "point", "spot"}, light.Type), "directional, point or spot", strconv.Quote(light.Type), where+".type", i)
		v.vector(light.Color, 3, where+".color", i)
	}
}

func (v *validator) motion() {
	for i, skin := range v.Skins {
		v.index(skin.InverseBindMatrices, len(v.Accessors), "skins[%d].inverseBindMatrices", i)
		v.need(len(skin.Joints) > 0, "at least one joint", "none", "skins[%d].joints", i)
		for j, joint := range skin.Joints {
			v.index(&joint, len(v.Nodes), "skins[%d].joints[%d]", i, j)
		}
	}
	for i, animation := range v.Animations {
		for j, channel := range animation.Channels {
			v.required(channel.Sampler, len(animation.Samplers), "animations[%d].channels[%d].sampler", i, j)
			v.index(channel.Target.Node, len(v.Nodes), "animations[%d].channels[%d].target.node", i, j)
		}
		for j, sampler := range animation.Samplers {
			const where = "animations[%d].samplers[%d]"
			v.required(sampler.Input, len(v.Accessors), where+".input", i, j)
			v.required(sampler.Output, len(v.Accessors), where+".output", i, j)
			v.need(slices.Contains([]string{"", "LINEAR", "STEP", "CUBICSPLINE"}, sampler.Interpolation), "LINEAR, STEP or CUBICSPLINE", strconv.Quote(sampler.Interpolation), where+".interpolation", i, j)
		}
	}
}
