// Package mesh lowers one mesh of the neutral model to the engine's mesh binary. Imported models and scripts' meshes
// both come through Lower, so what it does to vertices holds for every mesh that ships.
//
// Each primitive goes through the same steps, in the order of (*lowering).prepare: it is loaded, unused vertices go,
// its skin is cut to four influences, it gets sound normals and tangents, and it is mirrored if that is asked for.
// Where the options allow, the primitives are then rounded together, and each is welded and reordered. Last, they are
// joined under one vertex layout. A step replaces the lists that it changes, because they may share a file's memory.
package mesh

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strconv"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/pack"
)

// MaxMorphTargets is the most that the engine blends on one mesh.
const MaxMorphTargets = 8

// These are what the engine's own importer gives a vertex that lacks them.
var (
	defaultNormal  = []float32{0, 1, 0}
	defaultTangent = []float32{1, 0, 0, 1}
)

// Options say how a mesh is used. Only Target is needed.
type Options struct {
	Target pack.Target
	// Materials are those that the primitives index.
	Materials []model.Material
	// JointCount is the length of the shortest skin that moves the mesh, or 0 if the mesh is static.
	JointCount int
	// JointMap has the number that each of those joints ships with. It is nil if they keep their own.
	JointMap []uint16
	// WeakInfluences is the setting that accepts the loss of much of a vertex's weight.
	WeakInfluences model.Loss
	// Morphs are the numbers of the morph targets to keep.
	Morphs []int
	// InheritsMaps says that the materials have a parent or are replaced, so that there may be a normal map.
	InheritsMaps bool
	// Mirrored asks for the mesh's mirror image in X, with its fronts still outwards.
	Mirrored bool
	// Indexed asks for indices even if the vertices are drawn in order.
	Indexed bool

	// Optimize asks for equal vertices to be joined, and for the order that a GPU draws fastest.
	Optimize bool
	// CheapTangents asks for tangents that compress, wherever no normal map can show them.
	CheapTangents bool
	// SpareNormalMap says that the game has a normal map which it may put on any primitive.
	SpareNormalMap bool
	Tolerances     Tolerances
	// ImageSize returns that of an image which the materials sample. A tolerance for UVs needs it.
	ImageSize func(image int) image.Point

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
	// material is as it ships, or nil if the primitive names none.
	material *model.Material
}

// A Lowered mesh is ready to be written. It has one submesh for each primitive that draws something.
type Lowered struct {
	version    int
	mask       meshbin.Mask
	primitives []*primitive
	parts      []meshbin.Part
	morphData  []byte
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
	} else {
		l.shrink(lowered.primitives)
	}
	for _, p := range lowered.primitives {
		// Without indices, every submesh would draw from vertex 0.
		if len(lowered.primitives) > 1 || l.Indexed {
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
	p, err := l.load(ctx, source)
	if err != nil {
		return nil, err
	}
	l.mapJoints(p)
	p.completeNormals()
	if err := l.completeTangents(ctx, p); err != nil {
		return nil, err
	}
	if l.Mirrored {
		p.mirror()
	}
	return p, nil
}

// shrink rounds before it welds, because rounding makes more vertices equal.
func (l *lowering) shrink(primitives []*primitive) {
	l.round(primitives)
	if !l.Optimize {
		return
	}
	for _, p := range primitives {
		p.optimize()
	}
}

// load returns as much of a primitive as the engine draws.
func (l *lowering) load(ctx context.Context, source *model.Primitive) (*primitive, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	p := &primitive{label: source.Label, topology: source.Topology}
	coordinates := Coordinates{Sources: firstUVSets()}
	if source.Material != model.None {
		coordinates = FitCoordinates(l.Materials[source.Material])
		p.material = &coordinates.Material
	}
	want := model.Selection{
		UVSets: coordinates.Sources,
		Colors: l.Target != pack.Studio,
		Skin:   l.JointCount > 0,
		Morphs: l.Morphs,
	}
	loaded, err := source.Load(want, l.log)
	if err != nil {
		return nil, err
	}
	p.Geometry = loaded
	p.dropUnusedVertices()
	if coordinates.Baked != nil {
		p.UVs[0] = coordinates.Baked.Apply(p.UVs[0])
	}
	if want.Skin {
		return p, l.limitInfluences(p)
	}
	return p, nil
}

// emptyPrimitive is one triangle of no size. It stands in for a mesh with nothing to draw, whose row must stay.
func emptyPrimitive() *primitive {
	return &primitive{topology: model.Triangles, Geometry: &model.Geometry{
		Count:     3,
		Positions: make([]float32, 9),
		Normals:   slices.Repeat(defaultNormal, 3),
		Tangents:  slices.Repeat(defaultTangent, 3),
	}}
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
		MediaType: meshbin.MediaType,
		Codec:     pack.Codec{Name: "mesh-binary", Version: strconv.Itoa(m.version)},
		Data:      meshbin.Write(m.version, m.mask, m.parts, m.morphData, facts),
	}
}
