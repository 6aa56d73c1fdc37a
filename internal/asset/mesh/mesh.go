// Package mesh lowers one mesh of the neutral model to the engine's mesh binary. Imported models and scripts' meshes
// both come through Lower, so what it does to vertices holds for every mesh that ships.
//
// Each primitive goes through the same steps, in the order of (*lowering).prepare: it is loaded, its skin is cut to
// four influences, unused vertices go, and it gets the normals and tangents that it lacks. The primitives are then
// joined under one vertex layout. A step replaces the lists that it changes, because they may share a file's memory.
package mesh

import (
	"context"
	"fmt"
	"strconv"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/pack"
)

// MaxMorphTargets is the most that the engine blends on one mesh.
const MaxMorphTargets = 8

// Options say how a mesh is used. Only Target is needed.
type Options struct {
	Target pack.Target
	// Materials are those that the primitives index.
	Materials []model.Material
	// JointCount is the length of the shortest skin that moves the mesh, or 0 if the mesh is static.
	JointCount int
	// Morphs are the numbers of the morph targets to keep.
	Morphs []int
	// Share runs a sub-action. If it is nil, all the work is done directly.
	Share func(context.Context, producer.SubAction) (producer.Piece, error)
}

// A lowering is one mesh on its way to being Lowered.
type lowering struct {
	Options
	log *model.Log
}

// A primitive is geometry on its way to being a submesh.
type primitive struct {
	*model.Geometry
	label    string
	topology model.Topology
	// material is nil if the primitive names none.
	material *model.Material
}

// A Lowered mesh is ready to be written. It has one submesh for each primitive that draws something.
type Lowered struct {
	version    int
	mask       meshbin.Mask
	primitives []*primitive
	parts      []meshbin.Part
}

// Lower loads a mesh and readies it for the target. It reports harmless faults to the log.
func Lower(ctx context.Context, source *model.Mesh, options Options, log *model.Log) (*Lowered, error) {
	l := &lowering{Options: options, log: log}
	lowered := &Lowered{version: meshbin.VersionFor(options.Target)}
	for _, drawn := range source.Drawn() {
		p, err := l.prepare(ctx, drawn)
		if err != nil {
			return nil, err
		}
		lowered.primitives = append(lowered.primitives, p)
	}
	if len(lowered.primitives) == 0 {
		lowered.primitives = []*primitive{emptyPrimitive()}
	}
	for _, p := range lowered.primitives {
		// Without indices, every submesh would draw from vertex 0.
		if len(lowered.primitives) > 1 {
			p.Indices = p.corners()
		}
		lowered.parts = append(lowered.parts, p.part())
	}
	lowered.mask = l.layout(source.Label(), lowered)
	size := lowered.VertexCount()*lowered.mask.Stride() + 4*lowered.IndexCount()
	return lowered, CheckSize(log.Source, source, size)
}

// prepare runs the steps that make one primitive complete.
func (l *lowering) prepare(ctx context.Context, source *model.Primitive) (*primitive, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	want := model.Selection{
		UVSets: meshbin.MaxUVSets,
		Colors: l.Target != pack.Studio,
		Skin:   l.JointCount > 0,
		Morphs: l.Morphs,
	}
	loaded, err := source.Load(want, l.log)
	if err != nil {
		return nil, err
	}
	p := &primitive{Geometry: loaded, label: source.Label, topology: source.Topology}
	if source.Material != model.None {
		p.material = &l.Materials[source.Material]
	}
	if p.Fixed {
		p.completeFixed()
		return p, nil
	}
	if want.Skin {
		if err := l.limitInfluences(p); err != nil {
			return nil, err
		}
	}
	p.dropUnusedVertices()
	p.addNormals()
	return p, l.addTangents(ctx, p)
}

// emptyPrimitive is one triangle of no size. It stands in for a mesh with nothing to draw, whose row must stay.
func emptyPrimitive() *primitive {
	return &primitive{Geometry: &model.Geometry{Count: 3, Positions: make([]float32, 9)}, topology: model.Triangles}
}

// CheckSize refuses a mesh of at least size bytes if the binary format cannot hold it.
func CheckSize(file *model.Source, source *model.Mesh, size int) error {
	if size <= meshbin.MaxBytes {
		return nil
	}
	actual := fmt.Sprintf("%d bytes or more", size)
	fault := file.Fault(file.Format.TooLarge, source.Label(), "a mesh of at most 4 GiB", actual)
	fault.Hint = "split the mesh"
	return fault
}

// Artifact writes the mesh binary. facts is the JSON that ends it.
func (m *Lowered) Artifact(facts []byte) pack.Artifact {
	return pack.Artifact{
		Key:       "body",
		MediaType: "application/x-forgeax-mesh",
		Codec:     pack.Codec{Name: "mesh-binary", Version: strconv.Itoa(m.version)},
		Data:      meshbin.Write(m.version, m.mask, m.parts, facts),
	}
}
