package gltf_test

import (
	"cmp"
	"context"
	"encoding/base64"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/producer/gltf"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// rich has one of most things. Its accessors are the quad's indices, POSITION, NORMAL and so on, in that order.
func rich() *Model {
	m := NewModel()
	quad := skinnedQuad(m)
	quad["material"], quad["targets"] = m.Add("materials", Object{"normalTexture": texture(m, "Bumps", Object{})}), []Object{{"POSITION": 1}}
	m.Show(quad)["skin"] = m.Add("skins", Object{"joints": []int{1, 2}})
	m.Root(Object{"children": []int{2}, "matrix": []int{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}})
	animate(m, m.Add("nodes", Object{}), "scale", "CUBICSPLINE", []float32{0, 1}, make([]float32, 18))
	return m
}

func TestBrokenFiles(t *testing.T) {
	primitive := func(m *Model) Object { return m.Get("meshes", 0)["primitives"].([]Object)[0] }
	set := func(list string, index int, name string, value any) func(*Model) {
		return func(m *Model) { m.Get(list, index)[name] = value }
	}
	for _, c := range []struct {
		code   pack.Code
		want   string
		damage func(*Model)
	}{
		{pack.CodeGLTFVersion, "asset.version", func(m *Model) { m.JSON["asset"], m.JSON["nodes"] = Object{"version": "1.0"}, Object{} }},
		{pack.CodeGLTFExtension, "extensionsRequired[0]", func(m *Model) { m.Require("KHR_texture_basisu") }},
		{pack.CodeGLTFExtension, "gltf-transform", func(m *Model) {
			delete(m.Get("accessors", 1), "bufferView")
			primitive(m)["extensions"] = Object{"KHR_draco_mesh_compression": Object{}}
		}},
		{pack.CodeGLTFBounds, "bufferViews[1]: expected a range", set("bufferViews", 1, "byteLength", 1e6)},
		{pack.CodeGLTFBounds, "accessors[1]: expected elements within", set("accessors", 1, "count", 4e9)},
		{pack.CodeGLTFBounds, "accessors[0]", set("accessors", 0, "count", 4e9)},
		{pack.CodeGLTFBounds, "accessors[1].count", func(m *Model) { delete(with(m.Get("accessors", 1), "count", 1e9), "bufferView") }},
		{pack.CodeGLTFBounds, "primitives[0].indices: expected indices below the 4", func(m *Model) { primitive(m)["indices"] = m.Accessor("SCALAR", []uint16{0, 1, 4}) }},
		{pack.CodeGLTFBounds, "primitives[0]: expected joints below the 1", set("skins", 0, "joints", []int{1})},
		{pack.CodeGLTFAccessor, "attributes.NORMAL: expected 4 elements", set("accessors", 2, "count", 3)},
		{pack.CodeGLTFAccessor, "attributes.POSITION", set("accessors", 1, "type", "VEC2")},
		{pack.CodeGLTFAccessor, "samplers[0].output", set("accessors", 7, "count", 2)},
		{pack.CodeGLTFInvalid, "a cycle", set("nodes", 2, "children", []int{1})},
		{pack.CodeGLTFInvalid, "nodes[0].mesh: expected an index below 1", set("nodes", 0, "mesh", 1)},
		{pack.CodeGLTFInvalid, "nodes[0].mesh: expected the type", set("nodes", 0, "mesh", -1)},
		{pack.CodeGLTFInvalid, "materials[0].normalTexture.index", set("materials", 0, "normalTexture", Object{})},
		{pack.CodeGLTFInvalid, "POSITION: expected finite", func(m *Model) {
			attributes(primitive(m))["POSITION"] = m.Accessor("VEC3", append(make([]float32, 11), float32(math.NaN())))
		}},
		{pack.CodeImageDecode, `images[0] "Bumps"`, set("bufferViews", 6, "byteLength", 40)},
		{pack.CodeSourceUnreadable, "images[0].uri", func(m *Model) { m.JSON["images"] = []Object{{"uri": "gone.png"}} }},
		{pack.CodeSourceUnreadable, "git lfs pull", func(m *Model) { m.JSON["images"] = []Object{{"uri": "pointer.bin"}} }},
		{pack.CodePathRefused, "images[0].uri", func(m *Model) { m.JSON["images"] = []Object{{"uri": "https://example.com/a.png"}} }},
		{pack.CodePathRefused, "images[0].uri", func(m *Model) { m.JSON["images"] = []Object{{"uri": "%2e%2e/%2e%2e/a.png"}} }},
	} {
		p := newProject(t, Files{"m.glb": rich().GLB(), "pointer.bin": "version https://git-lfs.github.com/spec/v1\n"})
		m := rich()
		c.damage(m)
		Files{"assets/m.glb": m.GLB()}.Write(p.Project)
		if faults := p.build(pack.Current).Diagnostics; len(faults) != 1 || faults[0].Code != c.code || !strings.Contains(faults.Text(), c.want) || !strings.Contains(faults[0].Message, "m.glb") {
			t.Errorf("want %s with %q, got\n%s", c.code, c.want, faults.Text())
		}
	}
}

func TestTruncatedFiles(t *testing.T) {
	m := rich()
	for name, whole := range (Files{"m.glb": m.GLB(), "m.gltf": m.GLTF("m.bin")}) {
		for length := 0; length < len(whole)-1; length += 37 {
			if _, err := (gltf.Producer{}).Outline(name, []byte(whole[:length])); err == nil || pack.Diagnose(err).Code != pack.CodeGLTFHeader {
				t.Fatalf("%d bytes of %s: %v", length, name, err)
			}
		}
	}
	p := newProject(t, Files{"m.gltf": m.GLTF("m.bin"), "m.bin": string(m.Bin[:50])})
	if faults := p.build(pack.Current).Diagnostics; len(faults) != 1 || !strings.Contains(faults.Text(), "found 50 in m.bin") {
		t.Error(faults.Text())
	}
}

func TestSidecarThatNoLongerFits(t *testing.T) {
	named := func(names ...string) string {
		m := NewModel()
		for i, name := range names {
			m.Show(m.Quad())
			m.Get("meshes", i)["name"] = name
		}
		return m.GLB()
	}
	for _, names := range [][]string{{"B", "A"}, {"A"}, {"A", "B", "C"}} {
		p := newProject(t, Files{"m.glb": named("A", "B")})
		Files{"assets/m.glb": named(names...)}.Write(p.Project)
		if faults := p.build(pack.Current).Diagnostics; !faults.Blocked() || !strings.Contains(faults.Text(), "run packcook import on m.glb") {
			t.Errorf("%v: got %s", names, faults.Text())
		}
	}
}

// renumber changes some numbers of a JSON text. Blind changes to its bytes seldom leave it parsable.
func renumber(text, edits []byte) []byte {
	values := strings.Fields("0 1 2 3 4 5 6 7 8 12 16 255 256 5120 5121 5122 5123 5125 5126 65536 1e9 -1 0.5 3e38 1e-40 null")
	position, replacements := 0, map[int]string{}
	for ; len(edits) >= 2; edits = edits[2:] {
		replacements[int(edits[0])] = values[int(edits[1])%len(values)]
	}
	return number.ReplaceAllFunc(text, func(match []byte) []byte {
		position++
		return append(match[:1:1], cmp.Or(replacements[position], string(match[1:]))...)
	})
}

var number = regexp.MustCompile(`[:,\[]-?[0-9.]+`)

func FuzzCook(f *testing.F) {
	m := rich()
	f.Add([]byte(m.GLB()), []byte{}, []byte{}, true)
	m.Get("accessors", 2)["sparse"] = Object{"count": 1, "indices": Object{"bufferView": 0, "componentType": 5123, "byteOffset": 0}, "values": Object{"bufferView": 1}}
	m.Get("meshes", 0)["primitives"].([]Object)[0]["mode"] = 4
	m.Show(Object{"mode": 5, "material": 0, "attributes": Object{"POSITION": 1, "TEXCOORD_0": 3, "COLOR_0": 5}})["extensions"] = Object{"EXT_mesh_gpu_instancing": Object{"attributes": Object{"SCALE": 1, "ROTATION": 5}}}
	for _, accessor := range m.JSON["accessors"].([]Object) {
		delete(accessor, "min")
		delete(accessor, "max")
	}
	f.Add([]byte(strings.Join(strings.Fields(m.GLTF("m.bin")), "")), m.Bin, []byte{200, 0}, false)
	f.Add([]byte(m.GLTF("data:;base64,"+base64.StdEncoding.EncodeToString(m.Bin))), []byte{}, []byte{}, false)
	settings := action.Settings{
		Producers: []producer.Producer{gltf.Producer{}}, Memory: action.NewBudget(1 << 30), Memo: action.NewMemo(0, nil),
	}
	f.Fuzz(func(t *testing.T, model, buffer, edits []byte, studio bool) {
		if len(edits) > 0 {
			model = renumber(model, edits)
		}
		outline, err := gltf.Producer{}.Outline("m.glb", model)
		if err != nil {
			return
		}
		subAssets := []Object{}
		for i, s := range outline.SubAssets {
			subAssets = append(subAssets, Object{"guid": GUID(i + 1), "kind": s.Kind, "sourceIndex": s.Index, "sourceKey": s.Key})
		}
		files := map[string]func() ([]byte, error){}
		for name, data := range map[string][]byte{"m.glb": model, "m.bin": buffer, "m.glb.meta.json": []byte(Sidecar(0, "gltf", "", Object{"subAssets": subAssets}))} {
			files[name] = func() ([]byte, error) { return data, nil }
		}
		settings.Target = map[bool]pack.Target{true: pack.Studio, false: pack.Current}[studio]
		pipeline := action.NewPipeline(source.Declared(files, nil, nil), settings)
		product, err := pipeline.NewReader(pipeline.Declare("m.glb.meta.json", nil), nil).Cook(context.Background())
		if err != nil {
			t.Fatal(err)
		}
		defer product.Release()
		for _, d := range product.Diagnostics {
			// Whatever the importer accepts, it must turn into something that loads.
			if d.Severity == pack.Blocking && !strings.Contains(d.Message, "m.glb") {
				t.Fatal(d)
			}
		}
	})
}

func TestAnAbsentIndexIsNotZero(t *testing.T) {
	primitive := func(m *Model) Object { return m.Get("meshes", 0)["primitives"].([]Object)[0] }
	first := func(list string) func(*Model) Object { return func(m *Model) Object { return m.Get(list, 0) } }
	target := func(m *Model) Object { return m.Get("animations", 0)["channels"].([]Object)[0]["target"].(Object) }
	outcome := func(m *Model) string {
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
		return regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f-]{27}|"body": ".*"`).ReplaceAllStringFunc(JSON(shipped), func(varying string) string { return strconv.Itoa(len(varying)) })
	}
	if outcome(rich()) != outcome(rich()) { //nolint:staticcheck // each import makes new GUIDs
		t.Fatal("one model has two outcomes")
	}
	for name, owner := range map[string]func(*Model) Object{
		"mesh": first("nodes"), "skin": first("nodes"), "camera": first("nodes"), "indices": primitive, "material": primitive, "mode": primitive,
		"bufferView": func(m *Model) Object { return m.Get("accessors", 1) }, "buffer": first("bufferViews"), "sampler": first("textures"), "source": first("textures"),
		"inverseBindMatrices": first("skins"), "node": target,
	} {
		absent, zero := rich(), rich()
		delete(owner(absent), name)
		if owner(zero)[name] = 0; outcome(absent) == outcome(zero) {
			t.Errorf("an absent %s counts as 0", name)
		}
	}
}
