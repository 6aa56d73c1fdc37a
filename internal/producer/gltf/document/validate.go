package document

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/wording"
)

// A validator tests the JSON of a file, and keeps the first fault. Its methods take a JSON path as a format and
// arguments, so that a path is built only for a fault.
type validator struct {
	*File
	fault error
}

// validate tests what the rest of the importer relies on, and fills in Parents.
func (f *File) validate() error {
	v := &validator{File: f}
	v.data()
	v.meshes()
	v.materials()
	v.nodes()
	v.hierarchy()
	v.camerasAndLights()
	v.skins()
	v.animations()
	return v.fault
}

func (v *validator) fail(expected, actual, where string, args ...any) {
	if v.fault == nil {
		v.fault = v.Fault(diag.GLTFInvalid, fmt.Sprintf(where, args...), expected, actual)
	}
}

// index tests an optional index into a list of count items, and reports whether it passed.
func (v *validator) index(index *Int, count int, where string, args ...any) bool {
	if index != nil && int(*index) >= count {
		v.fail("an index below "+strconv.Itoa(count), strconv.Itoa(int(*index)), where, args...)
		return false
	}
	return true
}

// required tests an index that must be given.
func (v *validator) required(index *Int, count int, where string, args ...any) {
	if index == nil {
		v.fail("an index", "nothing", where, args...)
	}
	v.index(index, count, where, args...)
}

// vector tests the length of an optional list of numbers.
func (v *validator) vector(list []float32, length int, where string, args ...any) {
	if list != nil && len(list) != length {
		v.fail(strconv.Itoa(length)+" numbers", strconv.Itoa(len(list)), where, args...)
	}
}

// choice tests an optional word.
func (v *validator) choice(word string, choices []string, where string, args ...any) {
	if word != "" && !slices.Contains(choices, word) {
		v.fail(wording.Alternatives(choices), strconv.Quote(word), where, args...)
	}
}

func (v *validator) attributes(attributes map[string]Int, where string, args ...any) {
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		v.index(new(attributes[name]), len(v.Accessors), where+".%s", append(args, name)...)
	}
}

func (v *validator) data() {
	for i, view := range v.BufferViews {
		v.required(view.Buffer, len(v.Buffers), "bufferViews[%d].buffer", i)
		if compressed, extension := view.compressed(); compressed != nil {
			v.required(compressed.Buffer, len(v.Buffers), "bufferViews[%d].extensions.%s.buffer", i, extension)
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
		if image.URI == "" && image.BufferView == nil {
			v.fail("a uri or a bufferView", "neither", "images[%d]", i)
		}
	}
}

func (v *validator) meshes() {
	const where = "meshes[%d].primitives[%d]"
	const modeCount = 7
	for i, mesh := range v.Meshes {
		for j, primitive := range mesh.Primitives {
			v.attributes(primitive.Attributes, where+".attributes", i, j)
			v.index(primitive.Indices, len(v.Accessors), where+".indices", i, j)
			v.index(primitive.Material, len(v.Materials), where+".material", i, j)
			v.index(primitive.Mode, modeCount, where+".mode", i, j)
			if compressed := primitive.Extensions.Draco; compressed != nil {
				v.required(compressed.BufferView, len(v.BufferViews), where+".extensions.%s.bufferView", i, j, dracoExtension)
			}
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
		specularColor := material.Extensions[Specular].SpecularColorFactor
		v.vector(specularColor, 3, "materials[%d].extensions.%s.specularColorFactor", i, Specular)
		v.choice(material.AlphaMode, []string{"OPAQUE", "MASK", "BLEND"}, "materials[%d].alphaMode", i)
		for _, slot := range material.Slots() {
			v.textureUse(slot.Use, "materials[%d].%s", i, slot.Slot)
		}
		for _, layer := range material.Layers() {
			v.layer(&layer, i)
		}
		if material.Glossy() {
			v.glossiness(material.Extensions[SpecularGlossiness], i)
		}
	}
}

func (v *validator) layer(layer *PhysicalLayer, material int) {
	for _, name := range slices.Sorted(maps.Keys(layer.Colors)) {
		v.vector(layer.Colors[name], 3, "materials[%d]: the %s", material, name)
	}
	for _, slot := range layer.Slots {
		v.textureUse(slot.Use, "materials[%d].%s", material, slot.Slot)
	}
}

func (v *validator) glossiness(layer Layer, material int) {
	const where = "materials[%d].extensions." + SpecularGlossiness
	v.vector(layer.SpecularFactor, 3, where+".specularFactor", material)
	if use := layer.SpecularGlossinessTexture; use != nil {
		v.textureUse(use, where+".specularGlossinessTexture", material)
	}
}

func (v *validator) textureUse(use *TextureUse, where string, args ...any) {
	v.required(use.Index, len(v.Textures), where+".index", args...)
	if transform := use.Extensions.Transform; transform != nil {
		v.vector(transform.Offset, 2, where+".extensions.KHR_texture_transform.offset", args...)
		v.vector(transform.Scale, 2, where+".extensions.KHR_texture_transform.scale", args...)
	}
}

func (v *validator) nodes() {
	lightCount := len(v.Extensions.Lights.Lights)
	for i := range v.Nodes {
		node := &v.Nodes[i]
		v.index(node.Mesh, len(v.Meshes), "nodes[%d].mesh", i)
		v.index(node.Skin, len(v.Skins), "nodes[%d].skin", i)
		v.index(node.Camera, len(v.Cameras), "nodes[%d].camera", i)
		v.index(node.Extensions.Light.Light, lightCount, "nodes[%d].extensions.KHR_lights_punctual.light", i)
		v.attributes(node.Extensions.Instancing.Attributes, "nodes[%d].extensions.EXT_mesh_gpu_instancing.attributes", i)
		for j, level := range node.Extensions.Levels.IDs {
			v.index(&level, len(v.Nodes), "nodes[%d].extensions.MSFT_lod.ids[%d]", i, j)
		}
		v.vector(node.Matrix, 16, "nodes[%d].matrix", i)
		v.vector(node.Translation, 3, "nodes[%d].translation", i)
		v.vector(node.Rotation, 4, "nodes[%d].rotation", i)
		v.vector(node.Scale, 3, "nodes[%d].scale", i)
	}
	for i, scene := range v.Scenes {
		for j, node := range scene.Nodes {
			v.index(&node, len(v.Nodes), "scenes[%d].nodes[%d]", i, j)
		}
	}
}

// hierarchy finds each node's parent, and tests that the nodes form trees.
func (v *validator) hierarchy() {
	v.Parents = slices.Repeat([]int{model.None}, len(v.Nodes))
	for parent := range v.Nodes {
		for i, child := range v.Nodes[parent].Children {
			if !v.index(&child, len(v.Nodes), "nodes[%d].children[%d]", parent, i) {
				continue
			}
			if other := v.Parents[child]; other != model.None && other != parent {
				v.fail("a node with one parent", "a child of another node too", "nodes[%d].children[%d]", parent, i)
			}
			v.Parents[child] = parent
		}
	}
	// Each climb marks the nodes that it is the first to reach. One that meets its own mark has gone round a cycle.
	reachedFrom := slices.Repeat([]int{model.None}, len(v.Nodes))
	for start := range v.Nodes {
		node := start
		for node != model.None && reachedFrom[node] == model.None {
			reachedFrom[node] = start
			node = v.Parents[node]
		}
		if node != model.None && reachedFrom[node] == start {
			v.fail("a tree of nodes", "a cycle through this node", "nodes[%d].children", node)
		}
	}
}

func (v *validator) camerasAndLights() {
	for i, camera := range v.Cameras {
		var usable bool
		if lens := camera.Perspective; lens != nil {
			usable = lens.YFov > 0
		} else if box := camera.Orthographic; box != nil {
			usable = box.XMag != 0 && box.YMag != 0
		}
		if !usable {
			v.fail("a projection with a field of view or a size", "none", "cameras[%d]", i)
		}
	}
	const where = "extensions.KHR_lights_punctual.lights[%d]"
	for i, light := range v.Extensions.Lights.Lights {
		if light.Type == "" {
			v.fail("a type of light", "nothing", where+".type", i)
		}
		v.choice(light.Type, []string{"directional", "point", "spot"}, where+".type", i)
		v.vector(light.Color, 3, where+".color", i)
	}
}

func (v *validator) skins() {
	for i, skin := range v.Skins {
		v.index(skin.InverseBindMatrices, len(v.Accessors), "skins[%d].inverseBindMatrices", i)
		if len(skin.Joints) == 0 {
			v.fail("at least one joint", "none", "skins[%d].joints", i)
		}
		for j, joint := range skin.Joints {
			v.index(&joint, len(v.Nodes), "skins[%d].joints[%d]", i, j)
		}
	}
}

var interpolations = []string{"LINEAR", "STEP", "CUBICSPLINE"}

func (v *validator) animations() {
	for i, animation := range v.Animations {
		for j, channel := range animation.Channels {
			v.required(channel.Sampler, len(animation.Samplers), "animations[%d].channels[%d].sampler", i, j)
			v.index(channel.Target.Node, len(v.Nodes), "animations[%d].channels[%d].target.node", i, j)
		}
		for j, sampler := range animation.Samplers {
			v.required(sampler.Input, len(v.Accessors), "animations[%d].samplers[%d].input", i, j)
			v.required(sampler.Output, len(v.Accessors), "animations[%d].samplers[%d].output", i, j)
			v.choice(sampler.Interpolation, interpolations, "animations[%d].samplers[%d].interpolation", i, j)
		}
	}
}
