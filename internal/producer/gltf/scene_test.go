package gltf_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

const half = math.Sqrt2 / 2

func TestScenesCamerasAndLights(t *testing.T) {
	m := NewModel()
	m.Require("KHR_lights_punctual")
	m.JSON["extensions"] = Object{"KHR_lights_punctual": Object{"lights": []Object{
		{"type": "spot", "spot": Object{"innerConeAngle": math.Pi / 6}, "range": 5, "color": []int{1, 0, 0}}, {"type": "point", "intensity": 9}, {"type": "directional"},
	}}}
	light := func(index int) Object { return Object{"KHR_lights_punctual": Object{"light": index}} }
	spot := m.Add("nodes", Object{"name": "Spot", "extensions": light(0), "camera": m.Add("cameras", Object{"type": "perspective", "perspective": Object{"yfov": 0.5, "znear": 0.2}})})
	m.Root(Object{"matrix": []int{0, 0, -2, 0, 0, -3, 0, 0, 4, 0, 0, 0, 5, 6, 7, 1}, "children": []int{spot}, "extensions": light(1)})
	box := m.Add("cameras", Object{"type": "orthographic", "orthographic": Object{"xmag": 4, "ymag": 2, "znear": 0, "zfar": 9}})
	m.Add("scenes", Object{"name": "Other", "nodes": []int{m.Add("nodes", Object{"camera": box, "rotation": []float64{-half, 0, 0, half}, "extensions": light(2), "mesh": m.Add("meshes", Object{"primitives": []Object{m.Quad()}})})}})
	for i, c := range both(t, m) {
		c.warns()
		c.near("a mirroring matrix", c.components("scene", 0), Object{
			"Transform": Object{"pos": []int{5, 6, 7}, "scale": []int{-2, 3, 4}, "quat": []float64{half, 0, half, 0}}, "PointLight": Object{"intensity": 9, "range": 1e6}, "Name": nil,
		})
		c.near("its child", c.components("scene", 1), Object{
			"ChildOf": Object{"parent": []any{"node-0", 0}[i]}, "Name": Object{"value": "Spot"}, "Camera": Object{"fov": 0.5, "near": 0.2, "autoAspect": true},
			"SpotLight": Object{"direction": []int{-1, 0, 0}, "innerConeDeg": 30, "outerConeDeg": 45, "range": 5, "color": []int{1, 0, 0}},
		})
		c.near("the second scene", []any{c.components("scene:Other", 0), c.components("scene:Other", 1)}, []any{Object{
			"Camera": Object{"projection": 1, "left": -4, "top": 2, "far": 9}, "DirectionalLight": Object{"direction": []int{0, -1, 0}},
		}, nil})
		c.near("refs", []any{c.assets["scene"].Entry["refs"], c.assets["scene:Other"].Entry["refs"]}, [][]any{{}, {c.guid("mesh")}})
	}
}

func TestInstancing(t *testing.T) {
	m := NewModel()
	m.Require("EXT_mesh_gpu_instancing")
	m.Show(m.Quad())["extensions"] = Object{"EXT_mesh_gpu_instancing": Object{"attributes": Object{
		"TRANSLATION": m.Accessor("VEC3", []float32{0, 0, 0, 1, 2, 3}),
		"ROTATION":    m.Accessor("VEC4", []int16{0, 0, 0, 32767, 0, 0, 23170, 23170}, Object{"normalized": true}),
	}}}
	for _, c := range both(t, m) {
		c.near("matrices", At(c.components("scene", 0), "Instances", "transforms"), []int{
			1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
			0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1,
		})
	}
}

func skinnedQuad(m *Model) Object {
	quad := m.Quad()
	attributes(quad)["JOINTS_0"] = m.Accessor("VEC4", slices.Repeat([]uint8{0, 1, 0, 0}, 4))
	attributes(quad)["WEIGHTS_0"] = m.Accessor("VEC4", slices.Repeat([]uint8{51, 204, 0, 0}, 4), Object{"normalized": true})
	return quad
}

func animate(m *Model, node int, path, interpolation string, times, values []float32) {
	elements := map[bool]string{true: "VEC4", false: "VEC3"}[path == "rotation"]
	sampler := Object{"input": m.Accessor("SCALAR", times), "output": m.Accessor(elements, values), "interpolation": interpolation}
	m.Add("animations", Object{"samplers": []Object{sampler}, "channels": []Object{{"sampler": 0, "target": Object{"node": node, "path": path}}}})
}

func TestSkinsAndTheirNames(t *testing.T) {
	m := NewModel()
	cloth := m.Add("materials", Object{"name": "Cloth"})
	for _, names := range [][2]string{{"Root", "Hip"}, {"", "Hip"}} {
		hip := m.Add("nodes", Object{"name": names[1]})
		root := m.Root(Object{"name": names[0], "children": []int{hip}})
		m.Show(with(skinnedQuad(m), "material", cloth))["skin"] = m.Add("skins", Object{"joints": []int{root, hip}})
		animate(m, hip, "translation", "STEP", []float32{0, 1}, []float32{0, 0, 0, 1, 1, 1})
	}
	m.Show(with(m.Quad(), "material", cloth))["name"] = "Hip"
	for _, c := range both(t, m) {
		c.warns()
		c.near("paths", []any{At(c.payload("skin@Root"), "jointPaths"), At(c.payload("skin"), "jointPaths")}, [][]string{{"Root", "Root/Hip"}, {"Node_1", "Node_1/Hip_2"}})
		var names []any
		for id := range 7 {
			names = append(names, At(c.components("scene", id), "Name", "value"))
		}
		c.near("names", names, []any{"Root", "Hip", nil, "Node_1", "Hip_2", nil, "Hip_3"})
		c.near("the engine's own id", At(c.components("scene", 1), "AnimationTargetId", "value"), "a95da0ec669189f98273e8f86d8ad9f2")
		c.near("ids agree", At(c.payload("animation-clip#2"), "channels", 0, "targetId"), At(c.components("scene", 4), "AnimationTargetId", "value").(string))
		c.near("the skin", c.components("scene", 5), Object{"Skin": Object{"skeleton": c.guid("skeleton")}})
		c.near("identities", c.payload("skeleton"), Object{"jointCount": 2, "inverseBindMatrices": slices.Repeat([]int{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, 2)})
		got := c.mesh("mesh").attributes
		c.near("influences", [][]float32{got["skinIndex"][3], got["skinWeight"][3]}, [][]float32{{0, 1, 0, 0}, {0.2, 0.8, 0, 0}})
		for key, module := range map[string]string{"material:Cloth": "forgeax::pbr-skin", "static-material:Cloth": "forgeax::default-standard-pbr"} {
			c.near(key, At(c.payload(key), "passes", 0, "program", "module"), module)
		}
		used := At(c.assets["mesh@Hip"].Entry, "refs", 0)
		if c.studio {
			used = At(c.assets["scene"].Entry, "refs", int(At(c.components("scene", 6), "MeshRenderer", "materials", 0).(float64)))
		}
		c.near("the static mesh's material", used, c.guid("static-material:Cloth"))
	}
}

func TestSkinsBeyondTheEngine(t *testing.T) {
	m := NewModel()
	var joints []int
	for range 257 {
		joints = append(joints, m.Add("nodes", Object{}))
	}
	m.Root(Object{"children": joints})
	m.Show(skinnedQuad(m))["skin"] = m.Add("skins", Object{"name": "Huge", "joints": joints})
	quad := m.Quad()
	for name, values := range map[string]any{"JOINTS_0": []uint8{0, 1, 2, 3}, "JOINTS_1": []uint8{4, 0, 0, 0}, "WEIGHTS_0": []float32{0.1, 0.2, 0.2, 0.2}, "WEIGHTS_1": []float32{0.3, 0, 0, 0}} {
		if weights, ok := values.([]float32); ok {
			attributes(quad)[name] = m.Accessor("VEC4", slices.Repeat(weights, 4))
		} else {
			attributes(quad)[name] = m.Accessor("VEC4", slices.Repeat(values.([]uint8), 4))
		}
	}
	m.Show(quad)["skin"] = m.Add("skins", Object{"name": "Fine", "joints": joints[:5]})
	for _, c := range both(t, m) {
		c.warns("257 joints, so its mesh does not move", "the four strongest")
		c.near("static", []any{At(c.components("scene", 258), "Skin"), c.mesh("mesh").attributes["skinIndex"]}, []any{nil, nil})
		got := c.mesh("mesh#2").attributes
		c.near("influences", [][]float32{got["skinIndex"][0], got["skinWeight"][0]}, [][]float32{{4, 1, 2, 3}, {3. / 9, 2. / 9, 2. / 9, 2. / 9}})
		c.near("the default material skins", At(c.payload("default-material"), "passes", 0, "program", "module"), "forgeax::pbr-skin")
	}
}

func TestCubicSpline(t *testing.T) {
	m := NewModel()
	// From 0 to 1 in two seconds, leaving at 3 a second and arriving at rest.
	keys := []float32{0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0}
	animate(m, m.Root(Object{}), "translation", "CUBICSPLINE", []float32{1, 3}, keys)
	results := both(t, m)
	results[0].near("current", At(results[0].payload("animation-clip"), "channels", 0, "sampler"), Object{"interpolation": "CUBICSPLINE", "output": keys})
	sampler := At(results[1].payload("animation-clip"), "channels", 0, "sampler")
	results[1].near("studio", sampler, Object{"interpolation": "LINEAR"})
	times := At(sampler, "input").([]any)
	for i := range len(times) - 1 {
		s := ((times[i].(float64)+times[i+1].(float64))/2 - 1) / 2
		got, want := (At(sampler, "output", 3*i).(float64)+At(sampler, "output", 3*i+3).(float64))/2, 6*(s*s*s-2*s*s+s)+(3*s*s-2*s*s*s)
		if math.Abs(got-want) > 0.01 {
			t.Errorf("at %g: got %g, want %g", s, got, want)
		}
	}
	results[1].near("its ends", []any{times[0], times[len(times)-1]}, []int{1, 3})
}

func TestHarmlessFaultsOnlyWarn(t *testing.T) {
	m := NewModel()
	quad := m.Quad()
	attributes(quad)["NORMAL"] = m.Accessor("VEC3", append(slices.Repeat([]float32{0, 0, 1}, 3), float32(math.NaN()), 0, 0))
	child := m.Root(Object{"rotation": []int{0, 0, 0, 2}})
	m.Show(with(quad, "material", m.Add("materials", Object{"emissiveTexture": with(texture(m, "Glow", Object{}), "texCoord", 1)})))["children"] = []int{child}
	animate(m, child, "rotation", "LINEAR", []float32{-1, 1, 1}, slices.Repeat([]float32{0, 0, 3, 0}, 3))
	m.JSON["extensionsUsed"] = []string{"ACME_sparkle"}
	p := newProject(t, Files{"m.glb": m.GLB()})
	for _, c := range []*cooked{p.cook(pack.Current), p.cook(pack.Studio)} {
		c.warns("which is not a root", "not of unit length", "NORMAL has infinity", "UV set 1", "key times", "ACME_sparkle")
		c.near("one child", []any{At(c.components("scene", 1), "Transform", "quat"), c.components("scene", 2)}, []any{[]int{0, 0, 0, 1}, nil})
		c.near("normals", c.mesh("mesh").corners("normal"), slices.Repeat([]int{0, 0, 1}, 6))
		c.near("keys", At(c.payload("animation-clip"), "channels", 0, "sampler"), Object{"input": []int{0, 1, 1}, "output": slices.Repeat([]int{0, 0, 1, 0}, 3)})
	}
}

func TestManySubAssetsKeepTheIndexLinear(t *testing.T) {
	indexSize := func(count int) int {
		m := NewModel()
		for i := range count / 2 {
			m.Show(with(m.Quad(), "material", m.Add("materials", Object{"name": fmt.Sprint(i)})))
		}
		p := newProject(t, Files{"m.glb": m.GLB()})
		if c := p.cook(pack.Current); len(c.assets) != count+1 {
			t.Errorf("%d assets", len(c.assets))
		}
		return len(Read(p.Project, false)["dist/pack-index.json"])
	}
	if small, large := indexSize(200), indexSize(2000); large > 11*small {
		t.Errorf("the index grew from %d to %d bytes", small, large)
	}
}
