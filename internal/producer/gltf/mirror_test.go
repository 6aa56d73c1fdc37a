package gltf_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/codec/geometry"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// A matrix is column-major.
type matrix [16]float32

func (a matrix) times(b matrix) (product matrix) {
	for i := range product {
		for k := range 4 {
			product[i] += a[4*k+i%4] * b[i/4*4+k]
		}
	}
	return product
}

// apply takes a w of 1 for a position, and of 0 for a direction.
func (a matrix) apply(v geometry.Vector, w float32) geometry.Vector {
	product := a.times(matrix{v.X, v.Y, v.Z, w})
	return geometry.At(product[:], 0)
}

func (a matrix) mirrors() bool {
	return geometry.At(a[:], 0).Cross(geometry.At(a[4:], 0)).Dot(geometry.At(a[8:], 0)) < 0
}

func matrixOf(t geometry.Transform) matrix { return matrix(t.AppendMatrix(nil)) }

// randomTransform mirrors as often as not. Its scale is uniform but for signs, so normals transform as directions do.
func randomTransform(random *rand.Rand) geometry.Transform {
	number := func() float32 { return 2*random.Float32() - 1 }
	sign := func() float32 { return float32(2*random.IntN(2) - 1) }
	t := geometry.Transform{
		Translation: geometry.Vector{X: number(), Y: number(), Z: number()},
		Rotation:    [4]float32{number(), number(), number(), number()},
		Scale:       geometry.Vector{X: sign(), Y: sign(), Z: sign()},
	}
	geometry.Normalize(t.Rotation[:])
	return t
}

func nodeAt(name string, t geometry.Transform) Object {
	return Object{"name": name, "translation": t.Translation.Slice(), "rotation": t.Rotation, "scale": t.Scale.Slice()}
}

// A sight is what a viewer gets of a drawn quad: where it is, which side shows, and how a normal map lies on it.
type sight struct {
	Center, Front, Normal, Tangent, Bitangent geometry.Vector
}

// wantedSight is that of the test's quad under a transform, by the glTF specification.
func wantedSight(world matrix) sight {
	return sight{
		Center:    world.apply(geometry.Vector{X: 0.5, Y: 0.5}, 1),
		Front:     world.apply(geometry.Vector{Z: 1}, 0),
		Normal:    world.apply(geometry.Vector{Z: 1}, 0),
		Tangent:   world.apply(geometry.Vector{X: 1}, 0),
		Bitangent: world.apply(geometry.Vector{Y: 1}, 0),
	}
}

// A stage is a cooked scene, drawn as the engine draws it.
type stage struct {
	*cooked
	entities []any
}

func (c *cooked) stage() *stage {
	s := &stage{cooked: c}
	for id := 0; c.components("scene", id) != nil; id++ {
		s.entities = append(s.entities, c.components("scene", id))
	}
	return s
}

func (s *stage) find(name string) int {
	return slices.IndexFunc(s.entities, func(entity any) bool { return At(entity, "Name", "value") == name })
}

// pose gives the entities the first keys of a clip.
func (s *stage) pose(clip string) {
	fields := map[any]string{"translation": "pos", "rotation": "quat", "scale": "scale"}
	for _, channel := range At(s.payload(clip), "channels").([]any) {
		for _, entity := range s.entities {
			if At(entity, "AnimationTargetId", "value") == At(channel, "targetId") {
				At(entity, "Transform").(Object)[fields[At(channel, "property")]] = At(channel, "sampler", "output")
			}
		}
	}
}

func (s *stage) world(id int) matrix {
	fields := At(s.entities[id], "Transform")
	local := matrixOf(geometry.Transform{
		Translation: geometry.At(floats(At(fields, "pos")), 0),
		Rotation:    [4]float32(floats(At(fields, "quat"))),
		Scale:       geometry.At(floats(At(fields, "scale")), 0),
	})
	parent := At(s.entities[id], "ChildOf", "parent")
	if parent == nil {
		return local
	}
	return s.world(Must(strconv.Atoi(strings.TrimPrefix(fmt.Sprint(parent), "node-")))).times(local)
}

// sight draws an entity's quad with a counter-clockwise front. Renderers disagree on what to do under a mirroring
// transform, so none may be left.
func (s *stage) sight(id int, world matrix) sight {
	s.t.Helper()
	if s.world(id).mirrors() {
		s.t.Errorf("entity %d still has a mirroring transform", id)
	}
	quad := s.mesh(s.ref("scene", At(s.entities[id], "MeshFilter", "assetHandle")))
	corner := func(i uint32) geometry.Vector { return world.apply(geometry.At(quad.corners("position"), i), 1) }
	var seen sight
	for i := range uint32(6) {
		seen.Center = seen.Center.Add(corner(i).Scale(1. / 6))
	}
	tangent := quad.corners("tangent")
	seen.Front = corner(1).Sub(corner(0)).Cross(corner(2).Sub(corner(0)))
	seen.Normal = world.apply(geometry.At(quad.corners("normal"), 0), 0)
	seen.Tangent = world.apply(geometry.At(tangent, 0), 0)
	seen.Bitangent = seen.Normal.Cross(seen.Tangent).Scale(tangent[3])
	return seen
}

func TestMirroredNodesShowTheirFronts(t *testing.T) {
	const count = 24
	random := rand.New(rand.NewPCG(1, 2))
	m := NewModel()
	quad := m.Add("meshes", Object{"primitives": []Object{m.Quad()}})
	m.Add("animations", Object{"samplers": []Object{}, "channels": []Object{}})
	var atRest, posed []matrix
	for i := range count {
		rest := randomTransform(random)
		key := randomTransform(random)
		key.Scale = rest.Scale.Scale(-1)
		key.Scale.X = rest.Scale.X
		atRest = append(atRest, matrixOf(rest))
		posed = append(posed, matrixOf(key))
		node := nodeAt(strconv.Itoa(i), rest)
		if i%4 != 0 {
			node["mesh"] = quad
		}
		if i == 0 {
			m.Root(node)
		} else {
			parent := random.IntN(i)
			children, _ := m.Get("nodes", parent)["children"].([]int)
			m.Get("nodes", parent)["children"] = append(children, m.Add("nodes", node))
			atRest[i] = atRest[parent].times(atRest[i])
			posed[i] = posed[parent].times(posed[i])
		}
		addChannel(m, i, "translation", "STEP", []float32{0}, key.Translation.Slice())
		addChannel(m, i, "rotation", "STEP", []float32{0}, key.Rotation[:])
		addChannel(m, i, "scale", "STEP", []float32{0}, key.Scale.Slice())
	}
	for _, c := range both(t, m) {
		c.warns()
		s := c.stage()
		for _, worlds := range [][]matrix{atRest, posed} {
			for i, want := range worlds {
				id := s.find(strconv.Itoa(i))
				if i%4 == 0 {
					c.near("a node with no mesh", s.world(id), want)
				} else {
					c.near(fmt.Sprint("node ", i), s.sight(id, s.world(id)), wantedSight(want))
				}
			}
			s.pose("animation-clip")
		}
		c.near("the declared mesh", c.mesh("mesh").corners("position"), square)
	}
}

func TestMirroredInstancesShowTheirFronts(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	m := NewModel()
	m.Require("EXT_mesh_gpu_instancing")
	holder := geometry.Identity
	holder.Scale.Y = -1
	var translations, rotations, scales []float32
	var want []sight
	for range 8 {
		instance := randomTransform(random)
		translations = append(translations, instance.Translation.Slice()...)
		rotations = append(rotations, instance.Rotation[:]...)
		scales = append(scales, instance.Scale.Slice()...)
		want = append(want, wantedSight(matrixOf(holder).times(matrixOf(instance))))
	}
	node := m.Show(m.Quad())
	maps.Copy(node, nodeAt("Holder", holder))
	node["extensions"] = Object{"EXT_mesh_gpu_instancing": Object{"attributes": Object{
		"TRANSLATION": m.Accessor("VEC3", translations),
		"ROTATION":    m.Accessor("VEC4", rotations),
		"SCALE":       m.Accessor("VEC3", scales),
	}}}
	byPlace := func(a, b sight) int { return cmp.Compare(a.Center.X, b.Center.X) }
	slices.SortFunc(want, byPlace)
	for _, c := range both(t, m) {
		s := c.stage()
		var got []sight
		for id, entity := range s.entities {
			for instance := range slices.Chunk(floats(At(entity, "Instances", "transforms")), 16) {
				got = append(got, s.sight(id, s.world(id).times(matrix(instance))))
			}
		}
		slices.SortFunc(got, byPlace)
		c.near("the instances", got, want)
	}
}

func TestMirroredCharacterShowsItsFront(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	place := func() geometry.Transform {
		transform := randomTransform(random)
		transform.Scale = geometry.Identity.Scale
		return transform
	}
	root, joint, bind := place(), place(), place()
	root.Scale.Z = -1
	m := NewModel()
	// The joint has a mesh of its own, so its transform changes too.
	prop := m.Add("meshes", Object{"primitives": []Object{m.Quad()}})
	bone := m.Add("nodes", with(nodeAt("Bone", joint), "mesh", prop))
	matrices := m.Accessor("MAT4", bind.AppendMatrix(nil))
	body := m.Add("nodes", Object{
		"name": "Body",
		"mesh": m.Add("meshes", Object{"primitives": []Object{quadOn(m, 0, 0)}}),
		"skin": m.Add("skins", Object{"joints": []int{bone}, "inverseBindMatrices": matrices}),
	})
	m.Root(with(nodeAt("Root", root), "children", []int{bone, body}))
	for _, c := range newProject(t, Files{"m.glb": m.GLB()}).cookBoth() {
		s := c.stage()
		skeleton := c.keyOf(At(s.entities[s.find("Body")], "Skin", "skeleton"))
		c.near("its skin", c.jointPaths(skeleton), []string{"Root/Bone"})
		skinning := s.world(s.find("Bone")).times(matrix(floats(At(c.payload(skeleton), "inverseBindMatrices"))))
		want := wantedSight(matrixOf(root).times(matrixOf(joint)).times(matrixOf(bind)))
		c.near("the body", s.sight(s.find("Body"), skinning), want)
	}
}
