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
		{"type": "spot", "spot": Object{"innerConeAngle": math.Pi / 6}, "range": 5, "color": []int{1, 0, 0}},
		{"type": "point", "intensity": 9},
		{"type": "directional"},
	}}}
	light := func(index int) Object { return Object{"KHR_lights_punctual": Object{"light": index}} }
	lens := m.Add("cameras", Object{"type": "perspective", "perspective": Object{"yfov": 0.5, "znear": 0.2}})
	box := m.Add("cameras", Object{
		"type": "orthographic", "orthographic": Object{"xmag": 4, "ymag": 2, "znear": 0, "zfar": 9},
	})
	m.Root(Object{
		"matrix":     []int{0, 0, -2, 0, 0, -3, 0, 0, 4, 0, 0, 0, 5, 6, 7, 1},
		"children":   []int{m.Add("nodes", Object{"name": "Spot", "extensions": light(0), "camera": lens})},
		"extensions": light(1),
	})
	m.Add("scenes", Object{"name": "Other", "nodes": []int{m.Add("nodes", Object{
		"camera":     box,
		"rotation":   []float64{-half, 0, 0, half},
		"extensions": light(2),
		"mesh":       m.Add("meshes", Object{"primitives": []Object{m.Quad()}}),
	})}})
	for i, c := range both(t, m) {
		c.warns()
		c.near("a mirroring matrix", c.components("scene", 0), Object{
			"Transform":  Object{"pos": []int{5, 6, 7}, "scale": []int{-2, 3, 4}, "quat": []float64{half, 0, half, 0}},
			"PointLight": Object{"intensity": 9, "range": 1e6},
			"Name":       nil,
		})
		c.near("its child", c.components("scene", 1), Object{
			"ChildOf": Object{"parent": []any{"node-0", 0}[i]},
			"Name":    Object{"value": "Spot"},
			"Camera":  Object{"fov": 0.5, "near": 0.2, "autoAspect": true},
			"SpotLight": Object{
				"direction": []int{-1, 0, 0}, "innerConeDeg": 30, "outerConeDeg": 45, "range": 5, "color": []int{1, 0, 0},
			},
		})
		c.near("the second scene", c.components("scene:Other", 0), Object{
			"Camera":           Object{"projection": 1, "left": -4, "top": 2, "far": 9},
			"DirectionalLight": Object{"direction": []int{0, -1, 0}},
		})
		c.near("nothing more in it", c.components("scene:Other", 1), nil)
		c.near("the first scene's refs", c.assets["scene"].Entry["refs"], []any{})
		c.near("the second scene's refs", c.assets["scene:Other"].Entry["refs"], []any{c.guid("mesh")})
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

func TestHarmlessFaultsOnlyWarn(t *testing.T) {
	m := NewModel()
	quad := m.Quad()
	normals := slices.Repeat([]float32{0, 0, 1}, 4)
	normals[9] = float32(math.NaN())
	attributes(quad)["NORMAL"] = m.Accessor("VEC3", normals)
	quad["material"] = m.Add("materials", Object{"emissiveTexture": with(texture(m, "Glow", Object{}), "texCoord", 1)})
	child := m.Root(Object{"rotation": []int{0, 0, 0, 2}})
	m.Show(quad)["children"] = []int{child}
	animate(m, child, "rotation", "LINEAR", []float32{0, 1, 1}, slices.Repeat([]float32{0, 0, 3, 0}, 3))
	m.JSON["extensionsUsed"] = []string{"ACME_sparkle"}
	for _, c := range newProject(t, Files{"m.glb": m.GLB()}).cookBoth() {
		c.warns("not a root", "not of unit length", "NORMAL has infinity", "no UV set", "key times", "ACME_sparkle")
		c.near("the child", At(c.components("scene", 1), "Transform", "quat"), []int{0, 0, 0, 1})
		c.near("the child again", c.components("scene", 2), nil)
		c.near("normals", c.mesh("mesh").corners("normal"), slices.Repeat([]int{0, 0, 1}, 6))
		keys := Object{"input": []int{0, 1, 1}, "output": slices.Repeat([]int{0, 0, 1, 0}, 3)}
		c.near("keys", c.curve("animation-clip", 0), keys)
	}
}

func TestNamesAreNotReferences(t *testing.T) {
	m := NewModel()
	showMaterial(m, GUID(1), painted(texture(m, GUID(2), Object{})))
	m.Get("nodes", 0)["name"] = GUID(3)
	m.Get("meshes", 0)["name"] = GUID(4)
	m.Get("scenes", 0)["name"] = GUID(5)
	for _, c := range both(t, m) {
		c.warns()
		c.near("the name", At(c.components("scene:"+GUID(5), 0), "Name", "value"), GUID(3))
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
	small := indexSize(200)
	if large := indexSize(2000); large > 11*small {
		t.Errorf("the index grew from %d to %d bytes", small, large)
	}
}
