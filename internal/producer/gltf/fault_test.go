package gltf_test

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/producer/gltf"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// rich has one of most things. Its accessors are the quad's indices, POSITION, NORMAL and so on, in that order.
func rich() *Model {
	m := NewModel()
	quad := skinnedQuad(m)
	quad["material"] = m.Add("materials", Object{"normalTexture": texture(m, "Bumps", Object{})})
	quad["targets"] = []Object{{"POSITION": 1}}
	m.Show(quad)["skin"] = m.Add("skins", Object{"joints": []int{1, 2}})
	m.Root(Object{"children": []int{2}, "matrix": []int{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}})
	animate(m, m.Add("nodes", Object{}), "scale", "CUBICSPLINE", []float32{0, 1}, make([]float32, 18))
	return m
}

func firstPrimitive(m *Model) Object { return m.Get("meshes", 0)["primitives"].([]Object)[0] }

func TestBrokenFiles(t *testing.T) {
	p := newProject(t, Files{"m.glb": rich().GLB(), "pointer.bin": "version https://git-lfs.github.com/spec/v1\n"})
	refused := func(code pack.Code, text string, damage func(*Model)) {
		t.Helper()
		m := rich()
		damage(m)
		Files{"assets/m.glb": m.GLB()}.Write(p.Project)
		p.refuses(code, text, "error: m.glb")
	}
	set := func(list string, index int, name string, value any) func(*Model) {
		return func(m *Model) { m.Get(list, index)[name] = value }
	}
	imageAt := func(uri string) func(*Model) {
		return func(m *Model) { m.JSON["images"] = []Object{{"uri": uri}} }
	}

	refused(diag.GLTFVersion, "asset.version", func(m *Model) {
		m.JSON["asset"] = Object{"version": "1.0"}
		m.JSON["nodes"] = Object{}
	})
	refused(diag.GLTFVersion, "asset.minVersion", func(m *Model) {
		m.JSON["asset"] = Object{"version": "2.1", "minVersion": "2.1"}
	})
	refused(diag.GLTFExtension, "extensionsRequired[0]", func(m *Model) { m.Require("EXT_texture_avif") })
	refused(diag.GLTFInvalid, "expected a Draco mesh", func(m *Model) {
		delete(m.Get("accessors", 1), "bufferView")
		firstPrimitive(m)["extensions"] = Object{"KHR_draco_mesh_compression": Object{"bufferView": 0}}
	})

	refused(diag.GLTFBounds, "bufferViews[1]: expected a range", set("bufferViews", 1, "byteLength", 1e6))
	refused(diag.GLTFBounds, "accessors[1]: expected elements within", set("accessors", 1, "count", 4e9))
	refused(diag.GLTFBounds, "accessors[0]", set("accessors", 0, "count", 4e9))
	refused(diag.GLTFBounds, "accessors[1].count", func(m *Model) {
		delete(with(m.Get("accessors", 1), "count", 1e9), "bufferView")
	})
	refused(diag.GLTFBounds, "primitives[0].indices: expected indices below the 4", func(m *Model) {
		firstPrimitive(m)["indices"] = m.Accessor("SCALAR", []uint16{0, 1, 4})
	})
	refused(diag.GLTFBounds, "primitives[0]: expected joints below the 1", set("skins", 0, "joints", []int{1}))

	refused(diag.GLTFAccessor, "attributes.NORMAL: expected 4 elements", set("accessors", 2, "count", 3))
	refused(diag.GLTFAccessor, "attributes.POSITION", set("accessors", 1, "type", "VEC2"))
	refused(diag.GLTFAccessor, "samplers[0].output", set("accessors", 7, "count", 2))

	refused(diag.GLTFInvalid, "a cycle", set("nodes", 2, "children", []int{1}))
	refused(diag.GLTFInvalid, "nodes[0].mesh: expected an index below 1", set("nodes", 0, "mesh", 1))
	refused(diag.GLTFInvalid, "nodes[0].mesh: expected the type", set("nodes", 0, "mesh", -1))
	refused(diag.GLTFInvalid, "materials[0].normalTexture.index", set("materials", 0, "normalTexture", Object{}))
	refused(diag.GLTFInvalid, "POSITION: expected finite", func(m *Model) {
		positions := append(make([]float32, 11), float32(math.NaN()))
		attributes(firstPrimitive(m))["POSITION"] = m.Accessor("VEC3", positions)
	})

	refused(diag.ImageDecode, `images[0] "Bumps"`, set("bufferViews", 6, "byteLength", 40))
	refused(diag.SourceUnreadable, "images[0].uri", imageAt("gone.png"))
	refused(diag.SourceUnreadable, "git lfs pull", imageAt("pointer.bin"))
	refused(diag.PathRefused, "images[0].uri", imageAt("https://example.com/a.png"))
	refused(diag.PathRefused, "images[0].uri", imageAt("%2e%2e/%2e%2e/a.png"))
}

func TestTruncatedFiles(t *testing.T) {
	m := rich()
	for name, whole := range (Files{"m.glb": m.GLB(), "m.gltf": m.GLTF("m.bin")}) {
		for length := 0; length < len(whole)-1; length += 37 {
			_, err := gltf.Producer{}.Outline(name, []byte(whole[:length]))
			if err == nil || pack.Diagnose(err).Code != diag.GLTFHeader {
				t.Fatalf("%d bytes of %s: %v", length, name, err)
			}
		}
	}
	p := newProject(t, Files{"m.gltf": m.GLTF("m.bin"), "m.bin": string(m.Bin[:50])})
	p.refuses(diag.GLTFBounds, "found 50 in m.bin")
}

// varying matches what differs between two imports of one model, or is too long to compare: GUIDs and artifacts.
var varying = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f-]{27}|"body": ".*"`)

// outcome describes what a model ships, or why it does not.
func outcome(t *testing.T, m *Model) string {
	m.JSON["cameras"] = []Object{{"type": "perspective", "perspective": Object{"yfov": 1, "znear": 1}}}
	m.JSON["samplers"] = []Object{{"magFilter": 9728}}
	p := newProject(t, Files{"m.glb": m.GLB()})
	if faults := slices.Concat(p.importFaults, p.build(pack.Current).Diagnostics); faults.Blocked() {
		return faults.Text()
	}
	shipped := Object{}
	for key, asset := range p.cook(pack.Current).assets {
		shipped[key] = []any{asset.Entry["payload"], asset.Entry["refs"], asset.Artifacts}
	}
	return varying.ReplaceAllStringFunc(JSON(shipped), func(match string) string { return strconv.Itoa(len(match)) })
}

func TestAnAbsentIndexIsNotZero(t *testing.T) {
	if first := outcome(t, rich()); first != outcome(t, rich()) {
		t.Fatal("one model has two outcomes")
	}
	item := func(list string, index int) func(*Model) Object {
		return func(m *Model) Object { return m.Get(list, index) }
	}
	for name, owner := range map[string]func(*Model) Object{
		"mesh":                item("nodes", 0),
		"skin":                item("nodes", 0),
		"camera":              item("nodes", 0),
		"indices":             firstPrimitive,
		"material":            firstPrimitive,
		"mode":                firstPrimitive,
		"bufferView":          item("accessors", 1),
		"buffer":              item("bufferViews", 0),
		"sampler":             item("textures", 0),
		"source":              item("textures", 0),
		"inverseBindMatrices": item("skins", 0),
		"node": func(m *Model) Object {
			return m.Get("animations", 0)["channels"].([]Object)[0]["target"].(Object)
		},
	} {
		absent := rich()
		delete(owner(absent), name)
		zero := rich()
		owner(zero)[name] = 0
		if outcome(t, absent) == outcome(t, zero) {
			t.Errorf("an absent %s counts as 0", name)
		}
	}
}
