// Package stage sets up a shipped scene, mesh or material to be drawn, and poses it at any time of a clip.
//
// It reads only what a release ships, in the form of either target. An asset that is absent or damaged is left out,
// and named in the stage's Gaps. A Stage never changes once it is built, so any goroutine may draw it.
package stage

import (
	"fmt"
	"image"
	"slices"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/release/raster"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// A Textures function returns the levels of a loaded texture, the largest first.
type Textures func(*release.Asset) ([]*image.NRGBA, error)

// Options say how much of a release a stage may take.
type Options struct {
	Textures     Textures
	MaxTriangles int
}

// A Stage is entities, and the meshes that they show.
type Stage struct {
	// Triangles and Vertices count all that is drawn.
	Triangles, Vertices int
	// Bounds holds the stage at rest, and Size is that of its box.
	Bounds raster.Sphere
	Size   [3]float32
	// Gaps are sentences about what could not be shown.
	Gaps []string

	// nodes has each parent before its children.
	nodes []node
	props []prop
}

// A prop is one mesh in one place.
type prop struct {
	node int
	// instance places it within its node.
	instance matrix
	mesh     *mesh
	parts    []raster.Part
	// rig is nil unless the mesh is skinned.
	rig *rig
}

// A builder reads each asset of one stage once.
type builder struct {
	*Stage
	Options
	release   *release.Release
	raised    map[pack.GUID]*authored.Object
	meshes    map[pack.GUID]*mesh
	materials map[pack.GUID]*material
	scenes    map[pack.GUID][]entity

	nestedEntities int
}

// Shows reports whether assets of a kind can be put on a stage.
func Shows(assetKind string) bool {
	return assetKind == kind.Scene || assetKind == kind.Mesh || assetKind == kind.Material
}

// Build sets up a scene, a mesh, or a material on a ball.
func Build(r *release.Release, subject *release.Asset, options Options) *Stage {
	b := &builder{
		Stage:     new(Stage),
		Options:   options,
		release:   r,
		raised:    map[pack.GUID]*authored.Object{},
		meshes:    map[pack.GUID]*mesh{},
		materials: map[pack.GUID]*material{},
		scenes:    map[pack.GUID][]entity{},
	}
	switch subject.Kind {
	case kind.Scene:
		b.addScene(subject.GUID)
	case kind.Mesh:
		b.addAlone(b.mesh(subject.GUID), studioMaterials(r, subject))
	case kind.Material:
		b.addAlone(ball(), []any{subject.GUID.String()})
	}
	b.measure()
	return b.Stage
}

// addAlone makes a mesh all that the stage has. m may be nil.
func (b *builder) addAlone(m *mesh, materials []any) {
	if m == nil {
		return
	}
	b.nodes = []node{{parent: noParent, pose: poseOf(nil)}}
	b.addProp(prop{instance: identity, mesh: m, parts: b.partsOf(m, materials)})
}

// studioMaterials returns the materials that the first scene of a mesh's own model gives it. A mesh of studio-0.3 has
// none of its own.
func studioMaterials(r *release.Release, m *release.Asset) []any {
	if r.Target != pack.Studio {
		return nil
	}
	for _, row := range r.Assets {
		if row.Kind != kind.Scene || row.SourcePath != m.SourcePath {
			continue
		}
		shipped, err := r.Shipped(row)
		if err != nil {
			continue
		}
		for _, e := range entitiesOf(kind.Raise(kind.Scene, shipped)) {
			if guid, _ := authored.GUID(e.components["MeshFilter"].Get("assetHandle")); guid == m.GUID {
				return e.components["MeshRenderer"].List("materials")
			}
		}
	}
	return nil
}

func (b *builder) addProp(p prop) {
	triangles := 0
	for _, part := range p.parts {
		triangles += len(part.Indices) / 3
	}
	// Vertices count too, since posing one costs as much as drawing a triangle.
	if b.Triangles+triangles > b.MaxTriangles || b.Vertices+p.mesh.Count > 3*b.MaxTriangles {
		b.lack("Meshes beyond the first %d triangles are left out.", b.MaxTriangles)
		return
	}
	b.Triangles += triangles
	b.Vertices += p.mesh.Count
	b.props = append(b.props, p)
}

// lack notes a gap once.
func (b *builder) lack(format string, args ...any) {
	const mostGaps = 5
	if gap := fmt.Sprintf(format, args...); len(b.Gaps) < mostGaps && !slices.Contains(b.Gaps, gap) {
		b.Gaps = append(b.Gaps, gap)
	}
}

// find returns an asset of some kind, or notes its absence and returns nil.
func (b *builder) find(guid pack.GUID, assetKind string) *release.Asset {
	a := b.release.Lookup(guid)
	if a == nil || a.Kind != assetKind {
		b.lack("The %s %s is not cooked, or not in this catalog.", assetKind, guid)
		return nil
	}
	return a
}

// raise returns an asset as a script would read it, which is the same for every shipped form, or else nil.
func (b *builder) raise(guid pack.GUID, assetKind string) *authored.Object {
	a := b.find(guid, assetKind)
	if a == nil {
		return nil
	}
	if value, known := b.raised[guid]; known {
		return value
	}
	b.raised[guid] = nil
	shipped, err := b.release.Shipped(a)
	if err != nil {
		b.lack("%s cannot be read: %v.", a.Name, err)
		return nil
	}
	b.raised[guid] = kind.Raise(assetKind, shipped)
	return b.raised[guid]
}
