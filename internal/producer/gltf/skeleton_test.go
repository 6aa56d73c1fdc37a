package gltf_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// inSpaceOf returns the coordinates of a point of the world along the axes of a matrix.
func inSpaceOf(world matrix, point geometry.Vector) []float32 {
	x, y, z := geometry.At(world[0:], 0), geometry.At(world[4:], 0), geometry.At(world[8:], 0)
	offset := point.Sub(geometry.At(world[12:], 0))
	volume := x.Dot(y.Cross(z))
	return []float32{offset.Dot(y.Cross(z)) / volume, offset.Dot(z.Cross(x)) / volume, offset.Dot(x.Cross(y)) / volume}
}

// Each model is a random tree of nodes. Two of them are joints, one shows the mesh, and a clip moves some.
func TestSkeletonBoundsHoldEveryPose(t *testing.T) {
	t.Parallel()
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 7))
		const count = 7
		m := NewModel()
		m.Add("animations", Object{"samplers": []Object{}, "channels": []Object{}})
		for i := range count {
			rest := randomTransform(random)
			if i == 0 {
				m.Root(nodeAt("0", rest))
			} else {
				parent := m.Get("nodes", random.IntN(i))
				children, _ := parent["children"].([]int)
				parent["children"] = append(children, m.Add("nodes", nodeAt(strconv.Itoa(i), rest)))
			}
			key := randomTransform(random)
			times := []float32{0, 1}
			switch random.IntN(5) {
			case 0:
				spline := slices.Concat(key.Scale.Slice(), rest.Translation.Slice(), key.Translation.Scale(9).Slice())
				addChannel(m, i, "translation", "CUBICSPLINE", times, slices.Repeat(spline, 2))
			case 1:
				addChannel(m, i, "rotation", "LINEAR", times, slices.Concat(rest.Rotation[:], key.Rotation[:]))
			case 2:
				addChannel(m, i, "scale", "LINEAR", times, slices.Concat(rest.Scale.Slice(), rest.Scale.Scale(3).Slice()))
			}
		}
		chosen := random.Perm(count)
		binds := randomTransform(random).AppendMatrix(randomTransform(random).AppendMatrix(nil))
		wearer := m.Get("nodes", chosen[2])
		wearer["mesh"] = m.Add("meshes", Object{"primitives": []Object{skinnedQuad(m)}})
		wearer["skin"] = m.Add("skins", Object{"joints": chosen[:2], "inverseBindMatrices": m.Accessor("MAT4", binds)})

		c := newProject(t, Files{"m.glb": m.GLB()}).cook(pack.Current)
		played := c.player("scene")
		id := slices.IndexFunc(played.actors, func(a *actor) bool { return a.joints != nil })
		bounds := floats(At(c.payload(c.keyOf(At(c.components("scene", id), "Skin", "skeleton"))), "bounds"))
		for step := range 11 {
			for _, vertex := range played.verticesAt("animation-clip", float64(step)/10) {
				for axis, value := range inSpaceOf(played.actors[id].world, vertex) {
					if value < bounds[axis] || value > bounds[3+axis] {
						t.Fatalf("seed %d, step %d: %g is outside %v on axis %d", seed, step, value, bounds, axis)
					}
				}
			}
		}
	}
}

// limb returns a model of a tube of radius 0.1 that stands on (2, 0, 0) and is 1 high. Its one joint is at its foot.
func limb() (m *Model, skin Object) {
	m = NewModel()
	var positions []float32
	for ring := range 21 {
		height := float32(ring) / 20
		positions = append(positions, 2.1, height, 0, 2, height, 0.1, 1.9, height, 0, 2, height, -0.1)
	}
	count := len(positions) / 3
	foot := geometry.Identity
	foot.Translation.X = -2
	skin = Object{
		"joints":              []int{m.Root(Object{"name": "Foot", "translation": []int{2, 0, 0}})},
		"inverseBindMatrices": m.Accessor("MAT4", foot.AppendMatrix(nil)),
	}
	m.Show(Object{"attributes": Object{
		"POSITION":  m.Accessor("VEC3", positions),
		"JOINTS_0":  m.Accessor("VEC4", make([]uint16, 4*count)),
		"WEIGHTS_0": m.Accessor("VEC4", slices.Repeat([]float32{1, 0, 0, 0}, count)),
	}})["skin"] = m.Add("skins", skin)
	return m, skin
}

func TestSkeletonBoundsAndCapsulesFitTheMesh(t *testing.T) {
	m, _ := limb()
	results := both(t, m)
	c := results[0]
	if got := At(c.payload("skeleton"), "bounds"); !Near(got, []int{1, -1, -1, 3, 1, 1}, 0.15) {
		t.Errorf("got the bounds %v, want about all that the tube can swing through", got)
	}
	capsules := At(c.payload("skeleton"), "shadowCapsules")
	c.near("the capsule", capsules, Object{"joints": []int{0}, "shapes": []float32{2, 0.15, 0, 2, 0.85, 0, 0.1}})
	results[1].near("studio-0.3", results[1].payload("skeleton"), Object{"bounds": nil, "shadowCapsules": nil})
}

func TestAuthoredSkeletonBoundsWin(t *testing.T) {
	t.Parallel()
	m, skin := limb()
	inSidecar, inModel := []int{-4, -4, -4, 4, 4, 4}, []int{-5, -5, -5, 5, 5, 5}
	for _, want := range [][]int{inSidecar, inModel} {
		p := newProject(t, Files{"m.glb": m.GLB()})
		p.set("conservativeAnimatedBounds", [][]int{inSidecar})
		c := p.cook(pack.Current)
		c.near("bounds", At(c.payload("skeleton"), "bounds"), want)
		p.set("conservativeAnimatedBounds", [][]int{{1, 1, 1, 0, 0, 0}})
		p.refuses(diag.ImportSettings, "conservativeAnimatedBounds[0]")
		skin["extras"] = Object{"forgeax": Object{"conservativeAnimatedBounds": inModel}}
	}
}

func TestClipSamplesAndWrappedMeshes(t *testing.T) {
	t.Parallel()
	m, _ := limb()
	animate(m, 0, "translation", "LINEAR", []float32{0, 1}, []float32{0, 0, 0, 1, 2, 3})
	addChannel(m, 0, "scale", "STEP", []float32{0, 1}, []float32{1, 1, 1, 2, 2, 2})
	p := newProject(t, Files{"m.glb": m.GLB()})
	p.set("compression", "zstd")
	plain := p.cook(pack.Current)
	p.LoaderFeatures = pack.ClipSamples | pack.Zstd
	c := p.cook(pack.Current)

	for channel := range 2 {
		for _, list := range []string{"input", "output"} {
			want := floats(At(plain.curve("animation-clip", channel), list))
			c.near(list, c.keys("animation-clip", At(c.curve("animation-clip", channel), list)), want)
		}
	}
	c.near("equal lists are stored once", len(c.assets["animation-clip"].Artifacts["animation-clip/samples.bin"]), 4*14)
	c.near("the wrapper", At(c.assets["mesh"].Entry, "artifacts", "body", "contentEncoding"), "zstd")
	c.near("no wrapper", At(plain.assets["mesh"].Entry, "artifacts", "body", "contentEncoding"), "identity")
	c.near("the same mesh", c.assets["mesh"].Artifacts["body"], plain.assets["mesh"].Artifacts["body"])
}
