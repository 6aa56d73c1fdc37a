package kind_test

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Payloads here use ' for ", and $1 to $3 for GUIDs, of which refs has the first two.
var spelling = strings.NewReplacer("'", `"`, "$1", fixture.GUID(1), "$2", fixture.GUID(2), "$3", fixture.GUID(3), "$UPPER", strings.ToUpper(fixture.GUID(1)))

type sample struct {
	kind, payload string
	artifacts     []pack.Artifact
}

func (s sample) with(old, replacement string) sample {
	if !strings.Contains(s.payload, old) {
		panic(old + " is not in " + s.payload)
	}
	s.payload = strings.Replace(s.payload, old, replacement, 1)
	return s
}

func (s sample) artifact(key, mediaType, data string) sample {
	s.artifacts = []pack.Artifact{{Key: key, MediaType: mediaType, Data: []byte(data)}}
	return s
}

func (s sample) lower(target pack.Target) (*pack.Asset, pack.Diagnostics) {
	asset := &pack.Asset{Payload: fixture.Must(jsondoc.Parse([]byte(spelling.Replace(s.payload)))), Artifacts: s.artifacts}
	asset.Refs = []pack.Ref{{GUID: pack.MustGUID(fixture.GUID(1))}, {GUID: pack.MustGUID(fixture.GUID(2))}}
	var c pack.Checker
	kind.Lower(&c, target, &pack.Declared{Kind: s.kind, At: pack.Position{Line: 1, Column: 1}}, asset)
	return asset, c.Diagnostics
}

func words(values ...uint32) string {
	return string(fixture.Must(binary.Append(nil, binary.LittleEndian, values)))
}

func effect(schema int, format, prefix string) sample {
	program := `{"format":"` + format + `","emitters":[{"id":"e","capacity":4}]}`
	payload := fmt.Sprintf("{'schemaVersion':%d,'programFingerprint':'%s%x','emitters':[{'id':'e','capacity':4}]}", schema, prefix, sha256.Sum256([]byte(program)))
	return sample{kind: "particle-effect", payload: payload}.artifact("particle-effect/program.json", "application/json", program)
}

const (
	vertex = "0,0,0,0,1,0,0,0,1,0,0,1"
	facts  = `{"submeshes":[{"indexOffset":0,"indexCount":0,"vertexCount":1,"topology":"point-list","materialSlot":0}],"aabb":[0,0,0,0,0,0],"materialSlots":[{"slotName":"a"}]}`
	pass   = "'passes':[{'name':'Forward','program':{'module':'forgeax::default-unlit'}}]"
)

var (
	zeros     = strings.Repeat("\x00", 48)
	meshV2    = words(2, 1, 12, 12, 0, 0, uint32(len(facts))) + zeros + facts
	meshV4    = words(4, 1, 15, 48, 1, 48, 0, 0, 0, uint32(len(facts)), 0, 0) + ("vlp-v1-06f3f75c" + zeros)[:32] + zeros + facts
	mesh      = sample{kind: "mesh", payload: "{'vertices':[" + vertex + "," + vertex + "],'indices':[0,1,0],'submeshes':[{'indexOffset':0,'indexCount':3,'topology':'triangle-list'}]}"}
	bareMesh  = sample{kind: "mesh", payload: "{}"}
	material  = sample{kind: "material", payload: "{" + pass + ",'parameters':[{'name':'tint','type':'color'},{'name':'map','type':'texture'}],'values':{'tint':[1,1,1,1],'map':{'texture':0,'sampler':1}}}"}
	child     = sample{kind: "material", payload: "{'parent':0,'values':{'metallic':0}}"}
	listed    = sample{kind: "scene", payload: "{'entities':[{'localId':0,'components':{'MeshFilter':{'assetHandle':0}}},{'localId':1,'components':{'ChildOf':{'parent':0},'MeshRenderer':{'materials':[1]}}}]}"}
	keyed     = sample{kind: "scene", payload: "{'entities':{'a':{'components':{'MeshFilter':{'assetHandle':0}}},'b':{'components':{'ChildOf':{'parent':'a'},'MeshRenderer':{'materials':[1]}}}}}"}
	oldImage  = sample{kind: "texture", payload: "{'width':2,'height':1,'format':'rgba8unorm','colorSpace':'linear'}"}.artifact("body", "image/raw", zeros[:8])
	newImage  = oldImage.with("'width':2,'height':1", "'shape':{'viewDimension':'2d','extent':{'width':2,'height':1}},'mips':{'kind':'none'}")
	equirect  = sample{kind: "equirect", payload: "{'width':1,'height':1,'format':'rgba16float','colorSpace':'linear'}"}.artifact("body", "image/raw", zeros[:8])
	sampler   = sample{kind: "sampler", payload: "{'magFilter':'linear'}"}
	font      = sample{kind: "font", payload: "{'atlasGuid':'$1','samplerGuid':'$2','common':{'lineHeight':1,'base':1,'distanceRange':1,'pxRange':1,'atlasWidth':1,'atlasHeight':1},'glyphs':{'65':{'advance':1,'bearingX':0,'bearingY':0,'size':{'w':1,'h':1},'region':{'x':0,'y':0,'w':1,'h':1}}}}"}
	pipeline  = sample{kind: "render-pipeline", payload: "{'pipelineId':'forgeax::standard','config':{'clusterGrid':{'x':1,'y':1,'z':1}}}"}
	tileset   = sample{kind: "tileset", payload: "{'atlases':[0,1],'tileWidth':1,'tileHeight':1,'columns':1,'rows':1,'regions':[{'x':0,'y':0,'width':1,'height':1}],'tiles':[{'regionIndex':0}]}"}
	video     = sample{kind: "video", payload: "{'url':'clips/a.mp4'}"}
	skeleton  = sample{kind: "skeleton", payload: "{'jointCount':1,'inverseBindMatrices':[" + vertex + ",0,0,0,1]}"}
	skin      = sample{kind: "skin", payload: "{'skeletonGuid':'$1','jointPaths':['Root']}"}
	clip      = sample{kind: "animation-clip", payload: "{'duration':1,'channels':[{'targetId':'a95da0ec669189f98273e8f86d8ad9f2','property':'scale','sampler':{'input':[0,1],'output':[1,1,1,2,2,2],'interpolation':'STEP'}}]}"}
	graph     = sample{kind: "animation-graph", payload: "{'root':1,'nodes':[{'type':'clip','clip':0,'weight':1},{'type':'blend','children':[0],'weight':1}]}"}
	audio     = sample{kind: "audio", payload: "{}"}.artifact("source", "audio/ogg", "OggS")
	ies       = sample{kind: "ies-profile", payload: "{'data':[" + strings.Repeat("0,", 65535) + "60]}"}
	otherEra  = "build with --target"
	outOfRefs = string(pack.CodeRefIndex)
)

// Each case gives the text expected in the diagnostics for current, then for studio-0.3; "" means none.
var cases = []struct {
	sample
	current, studio string
}{
	{sample{kind: "dialogue", payload: "{'kind':7,'anything':[]}"}, "", ""},
	{sample{kind: "Sampler ", payload: "{}"}, `"sampler"`, `"sampler"`},
	{child.with(":0}", ":'n/a'}"), "a number", "a number"},
	{sampler.with("{", "{'kind':'mesh',"), "the kind of the asset", "the kind of the asset"},

	{mesh, "", ""},
	{mesh.with("[0,1,0]", "[0,0,0]"), "the last vertex", "the last vertex"},
	{mesh.with("[0,1,0]", "[0,2,0]"), "indices[1]", "indices[1]"},
	{mesh.with("[0,0,0,", "[0,0,"), "12 numbers for each vertex", "12 numbers for each vertex"},
	{mesh.with("'indexCount':3", "'indexCount':4"), "indexCount", "indexCount"},
	{mesh.with("'topology'", "'materialSlot':1,'topology'"), "materialSlot", ""},
	{mesh.with("{", "{'lods':[{'meshRef':0,'screenCoverage':0.2},{'meshRef':1,'screenCoverage':0.5}],"), "below 0.2", ""},
	{bareMesh.with("{}", "{'geometry':'procedural-cube'}"), "", otherEra},
	{bareMesh.artifact("body", "m", meshV2), otherEra, ""},
	{bareMesh.artifact("body", "m", meshV4), "", otherEra},
	{bareMesh.artifact("body", "m", meshV2[:60]), otherEra, "shorter"},
	{bareMesh.artifact("body", "m", strings.Replace(meshV4, "75c", "75d", 1)), "layout digest", otherEra},
	{bareMesh.artifact("body", "m", strings.Replace(meshV4, `"a"`, `" "`, 1)), `artifact "body": materialSlots[0].slotName`, otherEra},

	{material, "", ""},
	{material.with("'program':{'module':'forgeax::default-unlit'}", "'shader':'x'"), "replace shader with program.module", "replace shader with program.module"},
	{material.with("'values'", "'paramValues'"), "replace paramValues with values", "replace paramValues with values"},
	{material.with("forgeax::default-unlit", "game::glow"), "cooked record", ""},
	{material.with("[1,1,1,1]", "[1,1,1]"), "4 numbers", ""},
	{material.with("[1,1,1,1]", "1"), "4 numbers", "4 numbers"},
	{material.with("'tint':[", "'extra':1,'tint':["), "undeclared value extra", ""},
	{material.with("'tint':[1,1,1,1],", ""), "warning: parameters[0]", "warning: parameters[0]"},
	{material.with("'texture':0", "'texture':2"), outOfRefs, outOfRefs},
	{material.with("'texture':0", "'texture':'$3'"), "warning: values.map.texture", "warning: values.map.texture"},
	{material.with("'sampler':1", "'sampler':0"), "also uses", "also uses"},
	{material.with("{'texture':0,'sampler':1}", "'$1'"), "", "object form"},
	{material.with(pass+",", ""), "passes, or a parent", "passes, or a parent"},
	{material.with("forgeax::default-unlit", "forgeax_material::sprite").with("'parameters'", "'unused'").with("'tint':[1,1,1,1]", "'slices':[0.5,0,0.5,0]"), "left + right", "left + right"},
	{child, "", ""},
	{child.with("{", "{'colorSpace':'linear',"), otherEra, ""},
	{child.with("'metallic':0", "'baseColorTexture':1"), "object form", ""},

	{listed, otherEra, ""},
	{keyed, "", otherEra},
	{listed.with("entities", "nodes"), "replace nodes with entities", "replace nodes with entities"},
	{listed.with("[1]", "[2]"), otherEra, outOfRefs},
	{listed.with("'MeshFilter':{'assetHandle':0}", "'Mine':{'effect':9}"), otherEra, outOfRefs},
	{listed.with("'localId':1", "'localId':0"), otherEra, "no other entity"},
	{listed.with("'parent':0", "'parent':5"), otherEra, "an entity of this scene"},
	{listed.with("'parent':0", "'parent':5").with("{", "{'mounts':[{'localId':2,'source':'$3','memberFirst':3,'memberCount':3}],"), otherEra, "warning: mounts[0].source"},
	{keyed.with("'assetHandle':0", "'assetHandle':-1"), outOfRefs, otherEra},
	{keyed.with("'MeshFilter':{'assetHandle':0}", "'Mine':{'effect':9}"), "", otherEra},
	{keyed.with("'parent':'a'", "'parent':0"), "the key of an entity", otherEra},
	{keyed.with("'parent':'a'", "'parent':'b'"), "does not descend", otherEra},
	{keyed.with("{", "{'mounts':[{}],"), "replace each mount", otherEra},
	{keyed.with("'MeshFilter':{'assetHandle':0}", "'PointLight':{'range':null}"), "range", otherEra},

	{oldImage, otherEra, ""},
	{newImage, "", otherEra},
	{newImage.with("'width':2", "'width':3"), "12 bytes", otherEra},
	{newImage.with("'none'", "'packed','levelCount':2"), "12 bytes", otherEra},
	{oldImage.with("linear", "srgb"), otherEra, "-srgb"},
	{oldImage.artifact("other", "m", zeros[:8]), `artifact "body"`, ""},
	{equirect, "", ""},
	{equirect.with("'height':1", "'height':2"), "16 bytes", "16 bytes"},
	{sampler, "", ""},
	{sampler.with("linear", "Linear"), "magFilter", "magFilter"},
	{sampler.with("{", "{'maxAnisotropy':4,"), "maxAnisotropy", ""},
	{font, "", ""},
	{font.with("'$1'", "0"), "atlasGuid", "atlasGuid"},
	{font.with("'advance':1,", ""), "glyphs.65.advance", "glyphs.65.advance"},
	{pipeline, "", otherEra},
	{pipeline.with("'z':1", "'z':65"), "clusterGrid.z", otherEra},
	{pipeline.artifact("body", "application/json", `{"pipelineId":"forgeax::urp"}`), `artifact "body": pipelineId`, otherEra},
	{tileset, "", otherEra},
	{tileset.with("[0,1]", "[1,0]"), "order of refs", otherEra},
	{tileset.with("'regionIndex':0", "'regionIndex':1"), "regionIndex", otherEra},
	{video, "", ""},
	{video.with("clips/", "file:///"), "relative URL", ""},
	{skeleton, "", ""},
	{skeleton.with("'jointCount':1", "'jointCount':2"), "32 numbers", "32 numbers"},
	{skin, "", ""},
	{skin.with("'Root'", "1"), "jointPaths[0]", "jointPaths[0]"},
	{clip, "", ""},
	{clip.with("'property'", "'name':'x','property'"), `"name"`, `"name"`},
	{clip.with("scale", "weights"), "", otherEra},
	{clip.with("STEP", "CUBICSPLINE"), "18 numbers", otherEra},
	{clip.with("[0,1]", "[1,1]"), "key time", ""},
	{graph, "", ""},
	{graph.with("'clip':0", "'clip':'$1'"), "a ref index", "a ref index"},
	{graph.with("[0]", "[2]"), "children[0]", "children[0]"},
	{audio, "", ""},
	{audio.artifact("source", "audio/ogg; codecs=opus", "OggS"), "audio/<subtype>", ""},
	{audio.with("{}", "{'mediaType':'audio/wav'}"), "mediaType", ""},
	{effect(3, "forgeax-vfx-program-4", "sha256:"), "", otherEra},
	{effect(2, "forgeax-vfx-program-2", ""), otherEra, ""},
	{effect(3, "forgeax-vfx-program-4", "sha256:").with("'capacity':4", "'capacity':5"), "capacities", otherEra},
	{sample{kind: "particle-effect", payload: "{}"}, "only a cooker", "only a cooker"},
	{ies, "", otherEra},
	{ies.with("60]", "124]"), "finite", otherEra},
}

func TestLoaderRules(t *testing.T) {
	kinds := map[string]bool{}
	for _, c := range cases {
		if kind.Known(c.kind) {
			kinds[c.kind] = true
		}
		for target, want := range map[pack.Target]string{pack.Current: c.current, pack.Studio: c.studio} {
			_, diagnostics := c.lower(target)
			text, onlyWarns := diagnostics.Text(), want == "" || strings.HasPrefix(want, "warning")
			if !strings.Contains(text, want) || want == "" && text != "" || diagnostics.Blocked() == onlyWarns {
				t.Errorf("%s %.300s for %s:\n got %s\nwant %q", c.kind, c.payload, target, text, want)
			}
		}
	}
	if len(kinds) != 17 {
		t.Errorf("the cases cover %d kinds, want 17", len(kinds))
	}
}

func TestRewrites(t *testing.T) {
	for _, c := range []struct {
		sample
		target pack.Target
		want   string
	}{
		{sampler, pack.Current, "{'kind':'sampler','magFilter':'linear'}"},
		{child, pack.Current, "{'kind':'material','parent':0,'values':{'metallic':0}}"},
		{child.with(":0}", ":0,'aTexture':1}"), pack.Studio, "'parameters':[],'parent':0,'values':{'metallic':0,'aTexture':{'texture':1}}"},
		{material.with("'texture':0", "'texture':'$UPPER'"), pack.Current, "{'texture':'$1','sampler':'$2'}"},
		{tileset, pack.Current, "'atlases':['$1','$2']"},
		{audio, pack.Current, "'mediaType':'audio/ogg'"},
	} {
		if asset, diagnostics := c.lower(c.target); len(diagnostics) > 0 || !strings.Contains(asset.Payload.JSON(), spelling.Replace(c.want)) {
			t.Errorf("got %s %s, want %s", asset.Payload.JSON(), diagnostics.Text(), c.want)
		}
	}
	if asset, _ := font.with("$2", "$3").lower(pack.Studio); len(asset.Refs) != 3 || asset.Refs[2].Kinds != kind.Sampler {
		t.Errorf("a font's sampler should join its refs: %+v", asset.Refs)
	}
}

func FuzzLower(f *testing.F) {
	for _, c := range cases {
		var artifact pack.Artifact
		if len(c.artifacts) > 0 {
			artifact = c.artifacts[0]
		}
		if len(c.payload) < 1000 {
			f.Add(c.kind, spelling.Replace(c.payload), artifact.Key, artifact.Data)
		}
	}
	f.Fuzz(func(t *testing.T, name, payload, key string, data []byte) {
		if _, err := jsondoc.Parse([]byte(spelling.Replace(payload))); err != nil {
			return
		}
		for _, target := range []pack.Target{pack.Current, pack.Studio} {
			asset, _ := sample{kind: name, payload: payload}.artifact(key, "audio/x", string(data)).lower(target)
			if _, err := jsondoc.Parse([]byte(asset.Payload.JSON())); err != nil {
				t.Errorf("lowering broke the payload: %v", err)
			}
		}
	})
}
