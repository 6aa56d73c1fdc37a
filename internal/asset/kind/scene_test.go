package kind_test

import (
	"strings"
	"testing"

	"github.com/packcook/packcook/pack"
)

var (
	listed = sample{kind: "scene", payload: `{'entities':[
		{'localId':0,'components':{'MeshFilter':{'assetHandle':0}}},
		{'localId':1,'components':{'ChildOf':{'parent':0},'MeshRenderer':{'materials':[1]}}}]}`}
	keyed = sample{kind: "scene", payload: `{'entities':{
		'a':{'components':{'MeshFilter':{'assetHandle':0}}},
		'b':{'components':{'ChildOf':{'parent':'a'},'MeshRenderer':{'materials':[1]}}}}}`}
)

var sceneRules = []rule{
	{asset: listed, current: otherEra},
	{asset: keyed, studio: otherEra},
	{asset: listed.with("entities", "nodes"), both: "replace nodes with entities"},
	{asset: listed.with("[1]", "[2]"), current: otherEra, studio: outOfRefs},
	{
		asset:   listed.with("'MeshFilter':{'assetHandle':0}", "'Mine':{'effect':9}"),
		current: otherEra,
		studio:  outOfRefs,
	},
	{asset: listed.with("'localId':1", "'localId':0"), current: otherEra, studio: "no other entity"},
	{asset: listed.with("'parent':0", "'parent':5"), current: otherEra, studio: "an entity of this scene"},
	{
		asset: listed.with("'parent':0", "'parent':5").
			with("{", "{'mounts':[{'localId':2,'source':'$3','memberFirst':3,'memberCount':3}],"),
		current: otherEra,
		studio:  "warning: mounts[0].source",
	},
	{asset: keyed.with("'assetHandle':0", "'assetHandle':-1"), current: outOfRefs, studio: otherEra},
	{asset: keyed.with("'MeshFilter':{'assetHandle':0}", "'Mine':{'effect':9}"), studio: otherEra},
	{asset: keyed.with("'parent':'a'", "'parent':0"), current: "the key of an entity", studio: otherEra},
	{asset: keyed.with("'parent':'a'", "'parent':'b'"), current: "does not descend", studio: otherEra},
	{asset: keyed.with("{", "{'mounts':[{}],"), current: "replace each mount", studio: otherEra},
	{
		asset:   keyed.with("'MeshFilter':{'assetHandle':0}", "'PointLight':{'range':null}"),
		current: "range",
		studio:  otherEra,
	},
}

func TestNamesAreNotRefs(t *testing.T) {
	const name = "0190A000-0000-7000-8000-00000000ABCD"
	named := "'Name':{'value':'" + name + "'},'MeshFilter'"
	scenes := map[pack.Target]sample{
		pack.Studio:  listed.with("'MeshFilter'", named),
		pack.Current: keyed.with("'MeshFilter'", named).with("'a':", "'"+name+"':").with("'a'", "'"+name+"'"),
	}
	for target, scene := range scenes {
		asset, diagnostics := scene.lower(target)
		if len(diagnostics) > 0 {
			t.Errorf("%s: %s", target, diagnostics.Text())
		}
		if payload := asset.Payload.JSON(); strings.Contains(payload, strings.ToLower(name)) {
			t.Errorf("%s: a name was respelled in %s", target, payload)
		}
	}
}
