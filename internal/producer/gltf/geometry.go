package gltf

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/producer/gltf/document"
)

// A geometryLoader reads one primitive. It keeps its first error, and reads nothing more after that.
type geometryLoader struct {
	*parser
	source *document.Primitive
	label  string
	log    *model.Log
	// decompressed is nil unless Draco held the primitive.
	decompressed *document.Decompressed

	loaded model.Geometry
	err    error
}

func (l *geometryLoader) load(want model.Selection) (*model.Geometry, error) {
	if err := l.readShape(); err != nil {
		return nil, err
	}
	l.readFrames()
	for _, set := range want.UVSets {
		l.loaded.UVs = append(l.loaded.UVs, l.attribute("TEXCOORD_"+strconv.Itoa(set), "VEC2").Values)
	}
	if want.Colors {
		l.readColors()
	}
	if len(l.source.Targets) > 0 {
		for _, target := range want.Morphs {
			l.loaded.Morphs = append(l.loaded.Morphs, l.morph(target))
		}
	}
	if want.Skin {
		l.readInfluences()
	}
	return &l.loaded, l.err
}

// readShape reads the positions and the indices.
func (l *geometryLoader) readShape() error {
	if l.IsCompressed(l.source) {
		return l.readCompressedShape()
	}
	accessor := l.source.Attributes["POSITION"]
	positions, err := l.finite(accessor, l.label+".attributes.POSITION", "VEC3")
	if err != nil {
		return err
	}
	count := len(positions) / 3
	var indices []uint32
	if l.source.Indices != nil {
		where := l.label + ".indices"
		indices, err = l.Indices(*l.source.Indices, where)
		if err != nil {
			return err
		}
		if largest := int(slices.Max(indices)); largest >= count {
			expected := fmt.Sprintf("indices below the %d vertices", count)
			return l.Fault(diag.GLTFBounds, where, expected, strconv.Itoa(largest))
		}
	}
	l.loaded = model.Geometry{Count: count, Positions: positions, Indices: asList(modeOf(l.source), indices, count)}
	return nil
}

func (l *geometryLoader) readCompressedShape() (err error) {
	if mode := modeOf(l.source); topologies[mode] != model.Triangles {
		return l.Fault(diag.GLTFInvalid, l.label+".mode", "triangles, as Draco needs", strconv.Itoa(int(mode)))
	}
	if l.decompressed, err = l.Decompress(l.source); err != nil {
		return err
	}
	l.loaded = model.Geometry{Count: l.decompressed.PointCount, Indices: l.decompressed.Indices}
	positions := l.attribute("POSITION", "VEC3")
	if positions.Repaired {
		return l.Fault(diag.GLTFInvalid, l.label+".attributes.POSITION", "finite numbers", "infinity or NaN")
	}
	l.loaded.Positions = positions.Values
	return l.err
}

// readFrames reads the normals and the tangents. Broken ones are left out, so that they are made anew.
func (l *geometryLoader) readFrames() {
	normals := l.attribute("NORMAL", "VEC3")
	// glTF ignores tangents where there are no normals.
	if normals.Values == nil || normals.Repaired {
		return
	}
	l.loaded.Normals = normals.Values
	if tangents := l.attribute("TANGENT", "VEC4"); !tangents.Repaired {
		l.loaded.Tangents = tangents.Values
	}
}

func (l *geometryLoader) readColors() {
	colors := l.attribute("COLOR_0", "VEC3", "VEC4")
	l.loaded.Colors = colors.Values
	if colors.Size == 3 {
		l.loaded.Colors = geometry.Widen(colors.Values, 1)
	}
}

func (l *geometryLoader) morph(target int) model.Morph {
	if target >= len(l.source.Targets) {
		return model.Morph{}
	}
	attributes := l.source.Targets[target]
	place := fmt.Sprintf("targets[%d]", target)
	return model.Morph{
		Positions: l.list(attributes, place, "POSITION", "VEC3").Values,
		Normals:   l.list(attributes, place, "NORMAL", "VEC3").Values,
		Tangents:  l.list(attributes, place, "TANGENT", "VEC3").Values,
	}
}

// readInfluences joins the sets of joints and weights, so that all those of a vertex lie together.
func (l *geometryLoader) readInfluences() {
	var jointSets, weightSets [][]float32
	for set := 0; l.err == nil; set++ {
		joints := l.attribute("JOINTS_"+strconv.Itoa(set), "VEC4").Values
		weights := l.attribute("WEIGHTS_"+strconv.Itoa(set), "VEC4").Values
		if len(joints) != len(weights) && l.err == nil {
			expected := fmt.Sprintf("JOINTS_%d and WEIGHTS_%[1]d together", set)
			l.err = l.Fault(diag.GLTFInvalid, l.label+".attributes", expected, "one of them")
		}
		if joints == nil {
			break
		}
		jointSets = append(jointSets, joints)
		weightSets = append(weightSets, weights)
	}
	if l.err != nil || len(jointSets) == 0 {
		return
	}
	l.loaded.Weights = interleave(weightSets)
	l.loaded.Joints = convertAll(interleave(jointSets), func(_ int, joint *float32) uint16 {
		// No skin is this long, so the joint stays out of range.
		if *joint < 0 || *joint > math.MaxUint16 {
			return math.MaxUint16
		}
		return uint16(*joint)
	})
}

// interleave takes four numbers from each list in turn.
func interleave(sets [][]float32) []float32 {
	if len(sets) == 1 {
		return sets[0]
	}
	joined := make([]float32, 0, len(sets)*len(sets[0]))
	for first := 0; first < len(sets[0]); first += 4 {
		for _, set := range sets {
			joined = append(joined, set[first:first+4]...)
		}
	}
	return joined
}

func (l *geometryLoader) attribute(name string, types ...string) document.Floats {
	return l.list(l.source.Attributes, "attributes", name, types...)
}

// list reads one attribute of the primitive or of a morph target. It returns no values if that is absent.
func (l *geometryLoader) list(attributes map[string]document.Int, place, name string, types ...string) document.Floats {
	accessor, given := attributes[name]
	if !given || l.err != nil {
		return document.Floats{}
	}
	where := l.label + "." + place + "." + name
	var floats document.Floats
	switch count := int(l.Accessors[accessor].Count); {
	case place == "attributes" && l.decompressed.Has(name):
		floats, l.err = l.decompressed.Floats(name, where, types...)
	case count != l.loaded.Count:
		expected := fmt.Sprintf("%d elements, as POSITION has", l.loaded.Count)
		l.err = l.Fault(diag.GLTFAccessor, where, expected, strconv.Itoa(count))
	default:
		floats, l.err = l.Floats(accessor, where, types...)
	}
	if floats.Repaired {
		l.log.Repair(where, "finite numbers", "infinity or NaN, which is not used")
	}
	return floats
}
