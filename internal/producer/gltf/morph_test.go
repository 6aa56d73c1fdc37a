package gltf_test

import (
	"slices"
	"testing"

	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// face has a quad with count morph targets, of which target i lifts it by i+1, and a clip that moves some of them.
func face(count int, moved map[int]float32) (m *Model, node Object) {
	m = NewModel()
	var targets []Object
	for i := range count {
		targets = append(targets, Object{"POSITION": m.Accessor("VEC3", slices.Repeat([]float32{0, 0, float32(i + 1)}, 4))})
	}
	node = m.Show(with(m.Quad(), "targets", targets))
	weights := make([]float32, 2*count)
	for target, weight := range moved {
		weights[count+target] = weight
	}
	animate(m, 0, "weights", "LINEAR", []float32{0, 2}, weights)
	return m, node
}

// lifts returns how far each shipped target of a face lifts it.
func (c *cooked) lifts() (lifts []any) {
	for _, target := range c.mesh("mesh").facts["morphTargets"].([]any) {
		lifts = append(lifts, At(target, "position", 2))
	}
	return lifts
}

func TestMorphTargets(t *testing.T) {
	m, node := face(3, map[int]float32{1: 0.75})
	m.Get("meshes", 0)["weights"] = []float32{0.25, 0, 0}
	node["weights"] = []float32{0.5, 0, 0}
	results := both(t, m)

	current := results[0]
	current.warns()
	current.near("all targets, since they fit", current.lifts(), []int{1, 2, 3})
	current.near("the mesh's weights", current.mesh("mesh").facts["morphWeights"], []float32{0.25, 0, 0})
	current.near("the node's weights", At(current.components("scene", 0), "MorphWeights", "weights"), node["weights"])
	current.near("the channel", At(current.curve("animation-clip", 0), "output"), []float32{0, 0, 0, 0, 0.75, 0})

	studio := results[1]
	studio.warns("meshes[0] has morph targets", "animations[0], channel 0")
	studio.near("the base shape", studio.mesh("mesh").corners("position"), square)
	studio.near("the clip", studio.payload("animation-clip"), Object{"duration": 2, "channels": []int{}})
}

func TestUsedMorphTargetsAreKept(t *testing.T) {
	m, node := face(52, map[int]float32{17: 1, 40: -0.5})
	weighted := func(target int) []float32 {
		weights := make([]float32, 52)
		weights[target] = 0.25
		return weights
	}
	m.Get("meshes", 0)["weights"] = weighted(51)
	node["weights"] = weighted(20)
	c := both(t, m)[0]
	c.warns("numbers [17 20 40 51] are kept")
	c.near("the targets", c.lifts(), []int{18, 21, 41, 52})
	c.near("the mesh's weights", c.mesh("mesh").facts["morphWeights"], []float32{0, 0, 0, 0.25})
	c.near("the node's weights", At(c.components("scene", 0), "MorphWeights", "weights"), []float32{0, 0.25, 0, 0})
	c.near("the channel", At(c.curve("animation-clip", 0), "output"), []float32{0, 0, 0, 0, 1, 0, -0.5, 0})
}

func TestFirstMorphTargetsAreKeptIfNoneIsUsed(t *testing.T) {
	m, _ := face(10, nil)
	c := both(t, m)[0]
	c.near("the targets", c.lifts(), []int{1, 2, 3, 4, 5, 6, 7, 8})
}

func TestTooManyUsedMorphTargets(t *testing.T) {
	m, _ := face(10, map[int]float32{1: 1, 2: 1, 3: 0.1, 4: 1, 5: 1, 6: 1, 7: 1, 8: 1, 9: 1})
	p := newProject(t, Files{"m.glb": m.GLB()})
	p.refuses(diag.GLTFPastLimit, "meshes[0] has 9 morph targets", "dropExtraMorphTargets")
	p.set("dropExtraMorphTargets", true)
	c := p.cook(pack.Current)
	c.warns()
	c.near("all but the weakest", c.lifts(), []int{2, 3, 5, 6, 7, 8, 9, 10})
}

func TestMorphTargetOfAFlatMeshTurnsItsNormals(t *testing.T) {
	m := NewModel()
	quad := m.Quad()
	delete(attributes(quad), "NORMAL")
	tilt := m.Accessor("VEC3", []float32{0, 0, 0, 0, 0, 0, 0, -1, 1, 0, -1, 1})
	m.Show(with(quad, "targets", []Object{{"POSITION": tilt}}))
	c := both(t, m)[0]
	c.near("from +Z to -Y", At(c.mesh("mesh").facts, "morphTargets", 0, "normal"), slices.Repeat([]int{0, -1, -1}, 6))
}
