package stage

import (
	"slices"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/internal/release/raster"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// A mesh always has positions and normals.
type mesh struct {
	meshbin.Part
	submeshes []submesh
	// morphs has how far each target moves the positions.
	morphs [][]float32
}

type submesh struct {
	// indices are a list of triangles.
	indices []uint32
	// slot is the position, among a renderer's materials, of the one that replaces the submesh's own.
	slot        int
	ownMaterial any
}

func (m *mesh) isSkinned() bool { return m.Joints != nil && m.Floats[meshbin.WeightsAt] != nil }

// mesh returns nil for one that cannot be shown.
func (b *builder) mesh(guid pack.GUID) *mesh {
	m, known := b.meshes[guid]
	if !known {
		m = b.readMesh(guid)
		b.meshes[guid] = m
	}
	return m
}

func (b *builder) readMesh(guid pack.GUID) *mesh {
	// A builtin mesh has no row in studio-0.3.
	if i := slices.IndexFunc(kind.Builtins, func(builtin kind.Builtin) bool { return builtin.GUID == guid }); i >= 0 {
		return builtinMesh(kind.Builtins[i].Geometry)
	}
	value := b.raise(guid, kind.Mesh)
	delete(b.raised, guid) // It is large, and its mesh is kept instead.
	if !value.Has("vertices") {
		return builtinMesh(value.Text("geometry"))
	}
	m := &mesh{Part: verticesOf(value, b.release.Target)}
	indices := authored.Numbers[uint32](value.Get("indices"))
	if len(indices) == 0 {
		indices = geometry.Sequence(m.Count)
	}
	if m.Count == 0 || int(slices.Max(indices)) >= m.Count {
		return nil
	}
	b.addSubmeshes(m, value, indices)
	if m.Floats[meshbin.NormalAt] == nil {
		triangles := indices[:len(indices)/3*3]
		m.Floats[meshbin.NormalAt] = geometry.Flatten(geometry.SmoothNormals(m.Floats[meshbin.PositionAt], triangles))
	}
	for _, target := range value.Objects("morphTargets") {
		m.morphs = append(m.morphs, authored.Numbers[float32](target.Get("position")))
	}
	return m
}

// verticesOf takes the interleaved vertices apart. Their layout follows from the names of the attributes.
func verticesOf(value *authored.Object, target pack.Target) meshbin.Part {
	mask := meshbin.MaskOf(value.Object("attributes").Has)
	if target == pack.Studio || mask&meshbin.Position == 0 {
		mask |= meshbin.Base
	}
	if target == pack.Studio {
		mask &^= meshbin.Color
	}
	return meshbin.Split(authored.As[authored.Binary](value.Get("vertices")).Data, mask)
}

func (b *builder) addSubmeshes(m *mesh, value *authored.Object, indices []uint32) {
	if len(value.List("submeshes")) == 0 {
		m.submeshes = []submesh{{indices: indices}}
	}
	slots := value.List("materialSlots")
	for position, fields := range value.Objects("submeshes") {
		number := func(name string) int { return max(int(authored.As[float64](fields.Get(name))), 0) }
		s := submesh{slot: position, indices: indices[min(number("indexOffset"), len(indices)):]}
		if count := number("indexCount"); count > 0 {
			s.indices = s.indices[:min(count, len(s.indices))]
		}
		if fields.Has("materialSlot") {
			s.slot = number("materialSlot")
		}
		if s.slot < len(slots) {
			s.ownMaterial = authored.As[*authored.Object](slots[s.slot]).Get("defaultMaterial")
		}
		switch fields.Text("topology") {
		case "", "triangle-list":
		case "triangle-strip":
			s.indices = listOfStrip(s.indices)
		default:
			b.lack("Points and lines are not drawn.")
			continue
		}
		m.submeshes = append(m.submeshes, s)
	}
}

func listOfStrip(strip []uint32) (list []uint32) {
	for i := 0; i+2 < len(strip); i++ {
		list = append(list, strip[i+i%2], strip[i+1-i%2], strip[i+2])
	}
	return list
}

// partsOf gives each submesh the renderer's material for its slot, or else its own.
func (b *builder) partsOf(m *mesh, materials []any) []raster.Part {
	parts := make([]raster.Part, len(m.submeshes))
	for i, s := range m.submeshes {
		guid, _ := authored.GUID(s.ownMaterial)
		if s.slot < len(materials) {
			if given, ok := authored.GUID(materials[s.slot]); ok {
				guid = given
			}
		}
		shown := b.material(guid)
		parts[i] = raster.Part{Indices: s.indices, Material: &shown.Material, UVs: m.Floats[meshbin.UVAt(shown.uvSet)]}
	}
	return parts
}
