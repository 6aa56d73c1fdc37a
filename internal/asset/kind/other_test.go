package kind_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

var (
	sampler  = sample{kind: "sampler", payload: "{'magFilter':'linear'}"}
	video    = sample{kind: "video", payload: "{'url':'clips/a.mp4'}"}
	skeleton = sample{kind: "skeleton", payload: "{'jointCount':1,'inverseBindMatrices':[" + vertex + ",0,0,0,1]}"}
	skin     = sample{kind: "skin", payload: "{'skeletonGuid':'$1','jointPaths':['Root']}"}
	audio    = sample{kind: "audio", payload: "{}"}.artifact("source", "audio/ogg", "OggS")
	ies      = sample{kind: "ies-profile", payload: "{'data':[" + strings.Repeat("0,", 65535) + "60]}"}

	font = sample{kind: "font", payload: `{'atlasGuid':'$1','samplerGuid':'$2',
		'common':{'lineHeight':1,'base':1,'distanceRange':1,'pxRange':1,'atlasWidth':1,'atlasHeight':1},
		'glyphs':{'65':{'advance':1,'bearingX':0,'bearingY':0,
			'size':{'w':1,'h':1},'region':{'x':0,'y':0,'w':1,'h':1}}}}`}
	pipeline = sample{kind: "render-pipeline", payload: `{
		'pipelineId':'forgeax::standard','config':{'clusterGrid':{'x':1,'y':1,'z':1}}}`}
	tileset = sample{kind: "tileset", payload: `{'atlases':[0,1],'tileWidth':1,'tileHeight':1,'columns':1,'rows':1,
		'regions':[{'x':0,'y':0,'width':1,'height':1}],'tiles':[{'regionIndex':0}]}`}
	clip = sample{kind: "animation-clip", payload: `{'duration':1,'channels':[{
		'targetId':'a95da0ec669189f98273e8f86d8ad9f2','property':'scale',
		'sampler':{'input':[0,1],'output':[1,1,1,2,2,2],'interpolation':'STEP'}}]}`}
	graph = sample{kind: "animation-graph", payload: `{'root':1,'nodes':[
		{'type':'clip','clip':0,'weight':1},{'type':'blend','children':[0],'weight':1}]}`}
)

// effect returns a compiled particle effect. prefix starts its fingerprint.
func effect(schema int, format, prefix string) sample {
	const emitters = `"emitters":[{"id":"e","capacity":4}]`
	program := `{"format":"` + format + `",` + emitters + `}`
	fingerprint := fmt.Sprintf("%s%x", prefix, sha256.Sum256([]byte(program)))
	payload := fmt.Sprintf("{'schemaVersion':%d,'programFingerprint':'%s',%s}", schema, fingerprint, emitters)
	compiled := sample{kind: "particle-effect", payload: strings.ReplaceAll(payload, `"`, "'")}
	return compiled.artifact("particle-effect/program.json", "application/json", program)
}

// otherRules cover the kinds that have no file of their own, and what holds for all kinds.
var otherRules = []rule{
	{asset: sample{kind: "dialogue", payload: "{'kind':7,'anything':[]}"}},
	{asset: sample{kind: "Sampler ", payload: "{}"}, both: `"sampler"`},
	{asset: sampler.with("{", "{'kind':'mesh',"), both: "the kind of the asset"},
	{asset: sampler},
	{asset: sampler.with("linear", "Linear"), both: "magFilter"},
	{asset: sampler.with("{", "{'maxAnisotropy':4,"), current: "maxAnisotropy"},
	{asset: font},
	{asset: font.with("'$1'", "0"), both: "atlasGuid"},
	{asset: font.with("'advance':1,", ""), both: "glyphs.65.advance"},
	{asset: pipeline, studio: otherEra},
	{asset: pipeline.with("'z':1", "'z':65"), current: "clusterGrid.z", studio: otherEra},
	{
		asset:   pipeline.artifact("body", "application/json", `{"pipelineId":"forgeax::urp"}`),
		current: `artifact "body": pipelineId`,
		studio:  otherEra,
	},
	{asset: tileset, studio: otherEra},
	{asset: tileset.with("[0,1]", "[1,0]"), current: "order of refs", studio: otherEra},
	{asset: tileset.with("'regionIndex':0", "'regionIndex':1"), current: "regionIndex", studio: otherEra},
	{asset: video},
	{asset: video.with("clips/", "file:///"), current: "relative URL"},
	{asset: skeleton},
	{asset: skeleton.with("'jointCount':1", "'jointCount':2"), both: "32 numbers"},
	{asset: skin},
	{asset: skin.with("'Root'", "1"), both: "jointPaths[0]"},
	{asset: clip},
	{asset: clip.with("'property'", "'name':'x','property'"), both: `"name"`},
	{asset: clip.with("scale", "weights"), studio: otherEra},
	{asset: clip.with("STEP", "CUBICSPLINE"), current: "18 numbers", studio: otherEra},
	{asset: clip.with("[0,1]", "[1,1]"), current: "key time"},
	{asset: graph},
	{asset: graph.with("'clip':0", "'clip':'$1'"), both: "a ref index"},
	{asset: graph.with("[0]", "[2]"), both: "children[0]"},
	{asset: audio},
	{asset: audio.artifact("source", "audio/ogg; codecs=opus", "OggS"), current: "audio/<subtype>"},
	{asset: audio.with("{}", "{'mediaType':'audio/wav'}"), current: "mediaType"},
	{asset: effect(3, "forgeax-vfx-program-4", "sha256:"), studio: otherEra},
	{asset: effect(2, "forgeax-vfx-program-2", ""), current: otherEra},
	{
		asset:   effect(3, "forgeax-vfx-program-4", "sha256:").with("'capacity':4", "'capacity':5"),
		current: "capacities",
		studio:  otherEra,
	},
	{asset: sample{kind: "particle-effect", payload: "{}"}, both: "only a cooker"},
	{asset: ies, studio: otherEra},
	{asset: ies.with("60]", "124]"), current: "finite", studio: otherEra},
}
