package gltf

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/internal/producer/gltf/model"
	"github.com/packcook/packcook/pack"
)

// A primitive is geometry on its way to becoming a submesh. Its lists may share
// the file's memory, so each step replaces them and changes none.
type primitive struct {
	meshbin.Part
	source  *model.Primitive
	where   string
	corners int // of one point, line or triangle
	morphs  []morph
}

// A morph has a morph target's differences for position, normal and tangent: three numbers a vertex, or nil.
type morph [3][]float32

var morphAttributes = [3]string{"POSITION", "NORMAL", "TANGENT"}

func (t *task) primitive(mesh, index int) (*primitive, error) {
	source := &t.Meshes[mesh].Primitives[index]
	mode, positions := model.Or(source.Mode, modeTriangles), source.Attributes["POSITION"]
	p := &primitive{source: source, where: fmt.Sprintf("meshes[%d].primitives[%d]", mesh, index), corners: cornersOfOne[mode]}
	if source.Extensions.Draco != nil && t.Accessors[positions].BufferView == nil {
		return nil, t.Unsupported(p.where, model.Draco)
	}
	var err error
	if p.Floats[meshbin.PositionAt], err = t.finite(positions, p.where+".attributes.POSITION", "VEC3"); err != nil {
		return nil, err
	}
	p.Count = len(p.Floats[meshbin.PositionAt]) / 3
	if source.Indices != nil {
		if p.Indices, err = t.Indices(*source.Indices, p.where+".indices"); err != nil {
			return nil, err
		}
		if largest := slices.Max(p.Indices); int(largest) >= p.Count {
			return nil, t.Fault(pack.CodeGLTFBounds, p.where+".indices", fmt.Sprintf("indices below the %d vertices", p.Count), strconv.Itoa(int(largest)))
		}
	}
	if err := t.readAttributes(p, mesh); err != nil {
		return nil, err
	}
	if p.Indices = asList(mode, p.Indices, p.Count); p.Indices != nil {
		p.renumber(geometry.Compact(p.Indices, p.Count))
	}
	t.addNormals(p)
	t.addTangents(p)
	return p, nil
}

// attribute reads one list of a primitive or of its morph target, or returns none if it is absent.
func (t *task) attribute(p *primitive, attributes map[string]model.Int, where, name string, types ...string) (model.Floats, error) {
	accessor, ok := attributes[name]
	if !ok {
		return model.Floats{}, nil
	}
	where = p.where + where + "." + name
	if count := int(t.Accessors[accessor].Count); count != p.Count {
		return model.Floats{}, t.Fault(pack.CodeGLTFAccessor, where, fmt.Sprintf("%d elements, as POSITION has", p.Count), strconv.Itoa(count))
	}
	floats, err := t.Floats(accessor, where, types...)
	if floats.Repaired {
		t.repair(where, "finite numbers", "infinity or NaN, which is not used")
	}
	return floats, err
}

func (t *task) readAttributes(p *primitive, mesh int) (err error) {
	read := func(name string, types ...string) (floats model.Floats) {
		if err == nil {
			floats, err = t.attribute(p, p.source.Attributes, ".attributes", name, types...)
		}
		return floats
	}
	// glTF ignores tangents where there are no normals. Broken ones of either are made anew.
	if normals := read("NORMAL", "VEC3"); normals.Values != nil && !normals.Repaired {
		p.Floats[meshbin.NormalAt] = normals.Values
		if tangents := read("TANGENT", "VEC4"); !tangents.Repaired {
			p.Floats[meshbin.TangentAt] = tangents.Values
		}
	}
	for set := range meshbin.MaxUVSets {
		p.Floats[meshbin.UVAt(set)] = read("TEXCOORD_"+strconv.Itoa(set), "VEC2").Values
	}
	if !t.studio {
		colors := read("COLOR_0", "VEC3", "VEC4")
		if p.Floats[meshbin.ColorAt] = colors.Values; colors.Size == 3 {
			p.Floats[meshbin.ColorAt] = widen(colors.Values, 1)
		}
		for i, target := range p.source.Targets[:min(len(p.source.Targets), maxMorphTargets)] {
			var m morph
			for channel := 0; channel < len(m) && err == nil; channel++ {
				var floats model.Floats
				floats, err = t.attribute(p, target, fmt.Sprintf(".targets[%d]", i), morphAttributes[channel], "VEC3")
				m[channel] = floats.Values
			}
			p.morphs = append(p.morphs, m)
		}
	}
	if err != nil || t.joints[mesh] == 0 {
		return err
	}
	return t.readInfluences(p, t.joints[mesh])
}

// widen gives each vector of three a fourth number.
func widen(vectors []float32, fourth float32) []float32 {
	wide := make([]float32, 0, len(vectors)/3*4)
	for vector := range slices.Chunk(vectors, 3) {
		wide = append(append(wide, vector...), fourth)
	}
	return wide
}

// renumber gives the primitive new indices, and the vertices that they name, unless those are nil.
func (p *primitive) renumber(indices, vertexOf []uint32) {
	if p.Indices = indices; vertexOf == nil {
		return
	}
	for i, list := range p.Floats {
		p.Floats[i] = geometry.Gather(list, meshbin.Attributes[i].Bytes/4, vertexOf)
	}
	for i := range p.morphs {
		for channel, list := range p.morphs[i] {
			p.morphs[i][channel] = geometry.Gather(list, 3, vertexOf)
		}
	}
	p.Joints, p.Count = geometry.Gather(p.Joints, 4, vertexOf), len(vertexOf)
}
