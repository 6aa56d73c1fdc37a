package cook_test

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/asset/kind"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestOneScriptCooksEveryKind(t *testing.T) {
	files := Files{"assets/kinds.pack.ts": string(Must(os.ReadFile("testdata/kinds.pack.ts")))}
	g := newGame(t, files)
	g.cooks(1)
	byKind, guid := map[string]Loaded{}, map[string]any{}
	for id, asset := range Load(t, g.Out) {
		byKind[asset.Row["kind"].(string)], guid[asset.Row["kind"].(string)] = asset, id
	}
	if len(byKind) != 17 || guid["mesh"] != "64492df7-0189-5aba-b153-c5e1eba2f13a" ||
		guid["scene"] != "d9e7ba09-1faf-5597-9b37-eaf52a751c34" {
		t.Fatalf("got %v", guid)
	}
	offered := kind.CapabilityManifest().AssetKinds
	if !slices.Equal(slices.Sorted(slices.Values(offered)), slices.Sorted(maps.Keys(byKind))) {
		t.Errorf("the capability manifest offers %v", offered)
	}
	program := byKind["particle-effect"].Artifacts["particle-effect/program.json"]
	for kind, want := range map[string]struct {
		payload        Object
		refs           string
		key, mediaType string
		data           string // a start of the artifact
	}{
		"mesh": {Object{}, "material", "body", "application/x-forgeax-mesh",
			"\x04\x00\x00\x00\x01\x00\x00\x00\x0f\x00\x00\x00\x30\x00\x00\x00\x03"},
		"material": {payload: Object{"values": Object{"baseColorTexture": Object{"texture": 0, "sampler": 1}}},
			refs: "texture sampler"},
		"scene": {refs: "mesh", payload: Object{"entities": Object{
			"crate": Object{"components": Object{"MeshFilter": Object{"assetHandle": 0}}},
			"lid":   Object{"components": Object{"ChildOf": Object{"parent": "crate"}}},
		}}},
		"texture": {Object{"shape": Object{"viewDimension": "2d"}, "mips": Object{"kind": "none"}, "data": nil}, "",
			"body", "application/x-forgeax-rgba8unorm-srgb", "\x01\x02\x03\x04\x05\x06\x07\x08"},
		"equirect": {Object{"width": 2, "format": "rgba16float", "data": nil}, "", "body", "image/raw",
			strings.Repeat("\x00\x3c", 8)},
		"sampler": {Object{"magFilter": "linear"}, "", "body", "application/json", "{"},
		"font": {Object{"atlasGuid": guid["texture"], "samplerGuid": guid["sampler"],
			"common": Object{"pxRange": 4}}, "texture sampler", "body", "application/json", "{"},
		"render-pipeline": {Object{"pipelineId": "forgeax::standard"}, "", "body", "application/json",
			`{"kind":"render-pipeline"`},
		"tileset": {Object{"atlases": []any{guid["texture"]}}, "texture", "body", "application/json",
			fmt.Sprintf(`{"kind":"tileset","atlases":[%q]`, guid["texture"])},
		"video": {payload: Object{"url": "https://example.com/intro.webm"}},
		"skeleton": {Object{"inverseBindMatrices": []int{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}, "", "body",
			"application/json", "{"},
		"skin": {Object{"skeletonGuid": guid["skeleton"]}, "skeleton", "body", "application/json", "{"},
		"animation-clip": {payload: Object{"channels": []Object{{"sampler": Object{"input": []int{0, 1},
			"output": []float64{0, 0, 0, 0, 0.5, 0}}}}}},
		"animation-graph": {Object{"nodes": []Object{{"clip": 0}}}, "animation-clip", "body", "application/json", "{"},
		"audio":           {Object{"mediaType": "audio/wav", "bytes": nil}, "", "source", "audio/wav", "RIFF é"},
		"particle-effect": {Object{"programFingerprint": fmt.Sprintf("sha256:%x", sha256.Sum256(program))}, "material",
			"particle-effect/program.json", "application/vnd.forgeax.vfx-program+json", `{"emitters":[{"capacity":8,`},
		"ies-profile": {Object{}, "", "body", "application/octet-stream", strings.Repeat("\x00\x3c", 32768)},
	} {
		got, refs := byKind[kind], []any{}
		for ref := range strings.FieldsSeq(want.refs) {
			refs = append(refs, guid[ref])
		}
		want.payload["kind"] = kind
		if !Near(got.Entry, Object{"payload": want.payload, "refs": refs}, 0) ||
			got.Row["cookReceiptUrl"] == nil {
			t.Errorf("%s: got %.600s", kind, JSON(got.Entry))
		}
		if want.key != "" &&
			(At(got.Entry, "artifacts", want.key, "mediaType") != want.mediaType ||
				!strings.HasPrefix(string(got.Artifacts[want.key]), want.data)) {
			t.Errorf("%s: got %v and %.80q", kind, got.Entry["artifacts"], got.Artifacts[want.key])
		}
	}

	mesh := byKind["mesh"].Artifacts["body"]
	var facts Object
	Check(json.Unmarshal(mesh[80+3*48+6:], &facts))
	if x := math.Float32frombits(binary.LittleEndian.Uint32(mesh[80+48:])); x != float32(math.Cos(1)) ||
		!strings.HasPrefix(string(mesh[48:]), "vlp-v1-06f3f75c") ||
		!Near(
			facts,
			Object{
				"materialSlots": []Object{{"slotName": "Wood", "defaultMaterialRef": 0}},
				"submeshes":     []Object{{"indexCount": 3, "materialSlot": 0}},
			},
			0,
		) {
		t.Errorf("the mesh has x = %v and %v", x, facts)
	}
	if samples, _ := At(byKind["ies-profile"].Entry, "payload", "data").([]any); len(samples) != 65536 {
		t.Errorf("the IES payload has %d bytes", len(samples))
	}
	metas := 0
	for _, asset := range byKind {
		if meta := asset.Artifacts["scriptable-pack.meta.json"]; strings.Count(string(meta), `"sourceKey"`) == 17 {
			metas++
		}
	}
	if metas != 1 {
		t.Errorf("%d assets have the Meta", metas)
	}

	studio := newGame(t, files)
	studio.Target = "studio-0.3"
	studio.fails("tileset: ", "render-pipeline: ", "ies-profile: ", "a kind that studio-0.3 can load")

	underNode := newGame(t, files).withNode()
	underNode.cooks(1)
	Same(t, "the two executors", Read(underNode.Out, false), Read(g.Out, false))
}
