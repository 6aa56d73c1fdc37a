package gltf_test

import (
	"cmp"
	"context"
	"encoding/base64"
	"regexp"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/producer/gltf"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// renumber changes some numbers of a JSON text. Blind changes to its bytes seldom leave it parsable.
func renumber(text, edits []byte) []byte {
	values := strings.Fields(`0 1 2 3 4 5 6 7 8 12 16 255 256 5120 5121 5122 5123 5125 5126 65536
		1e9 -1 0.5 3e38 1e-40 null`)
	replacements := map[int]string{}
	for ; len(edits) >= 2; edits = edits[2:] {
		replacements[int(edits[0])] = values[int(edits[1])%len(values)]
	}
	position := 0
	return number.ReplaceAllFunc(text, func(match []byte) []byte {
		position++
		return append(match[:1:1], cmp.Or(replacements[position], string(match[1:]))...)
	})
}

var number = regexp.MustCompile(`[:,\[]-?[0-9.]+`)

func FuzzCook(f *testing.F) {
	m := rich()
	f.Add([]byte(m.GLB()), []byte{}, []byte{}, true)
	m.Get("accessors", 2)["sparse"] = Object{
		"count":   1,
		"indices": Object{"bufferView": 0, "componentType": 5123, "byteOffset": 0},
		"values":  Object{"bufferView": 1},
	}
	firstPrimitive(m)["mode"] = 4
	m.Get("nodes", 0)["scale"] = []int{1, -1, 1}
	m.Get("materials", 0)["extensions"] = Object{"KHR_materials_pbrSpecularGlossiness": Object{
		"diffuseTexture": transformed(Object{"index": 0}, Object{"rotation": 1, "texCoord": 0}),
		"specularFactor": []float32{0.5, 0.5, 0.5},
	}}
	strip := m.Show(Object{"mode": 5, "material": 0, "attributes": Object{"POSITION": 1, "TEXCOORD_0": 3, "COLOR_0": 5}})
	strip["extensions"] = Object{"EXT_mesh_gpu_instancing": Object{"attributes": Object{"SCALE": 1, "ROTATION": 5}}}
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
		files := importedFiles(model, buffer, outline)
		settings.Target = pack.Current
		if studio {
			settings.Target = pack.Studio
		}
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

// importedFiles returns a model with its buffer, and a sidecar that fits its outline.
func importedFiles(model, buffer []byte, outline producer.Outline) map[string]func() ([]byte, error) {
	subAssets := []Object{}
	for i, s := range outline.SubAssets {
		subAssets = append(subAssets, Object{"guid": GUID(i + 1), "kind": s.Kind, "sourceIndex": s.Index, "sourceKey": s.Key})
	}
	sidecar := []byte(Sidecar(0, "gltf", "", Object{"subAssets": subAssets}))
	files := map[string]func() ([]byte, error){}
	for name, data := range map[string][]byte{"m.glb": model, "m.bin": buffer, "m.glb.meta.json": sidecar} {
		files[name] = func() ([]byte, error) { return data, nil }
	}
	return files
}
