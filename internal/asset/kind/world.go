package kind

// The kinds of this file are worked out by the engine's own helpers, which a script calls. Their payloads ship as they
// are, with GUIDs as text. All that is left to do is to list those GUIDs in refs, as their decoders demand.

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

// guidFields adds to refs each GUID that lies at one of some paths, which have spaces between them. A path has dots
// between its names and passes through every item of an array. What is absent is passed over.
func (s *subject) guidFields(object jsondoc.Value, kinds, paths string) {
	for fieldPath := range strings.FieldsSeq(paths) {
		s.guidsAt(object, strings.Split(fieldPath, "."), kinds)
	}
}

func (s *subject) guidsAt(v jsondoc.Value, names []string, kinds string) {
	switch {
	case !v.Exists():
	case v.Type() == jsondoc.Array:
		for _, item := range v.Items() {
			s.guidsAt(item, names, kinds)
		}
	case len(names) > 0:
		s.guidsAt(v.Get(names[0]), names[1:], kinds)
	default:
		s.requiredRef(v, kinds)
	}
}

func checkTerrain(s *subject) {
	for _, name := range []string{"heights", "weights", "grids", "layers", "sections"} {
		s.Array(s.Payload.Get(name))
	}
	s.guidFields(s.Payload, Mesh, "grids")
	s.guidFields(s.Payload, Texture, "weightDetail.texture")
	for _, layer := range s.Payload.Get("layers").Items() {
		s.requiredRef(layer.Get("material"), Material)
		if layer.Get("blend").Text() == "height" {
			s.requiredRef(layer.Get("height"), Texture)
		}
	}
	for _, section := range s.Payload.Get("sections").Items() {
		s.requiredRef(section.Get("heightTexture"), Texture)
		s.requiredRef(section.Get("weightTexture"), Texture)
		s.requiredRef(section.Get("material"), Material)
	}
}

func raiseTerrain(r *reading) {
	if !r.value.Has("grids") || !r.value.Has("sections") {
		return // It is a kind of a studio-0.3 game's own.
	}
	for _, name := range []string{"heights", "weights"} {
		r.value.Set(name, authored.Typed(authored.Float32, authored.Numbers[float32](r.value.Get(name))))
	}
}

// checkNothing is for a kind that names no other asset.
func checkNothing(*subject) {}

func checkGPUTexture(s *subject) {
	source := s.Payload.Get("source")
	s.Need(!s.Payload.Get("data").Exists(), s.Payload.Get("data"), "no texels, since a generator makes them")
	s.OneOf(source.Get("kind"), "generated")
	s.Text(source.Get("output"))
	s.requiredRef(source.Get("generator"), TextureGenerator)
}

// generatorPrograms is the field, and then the artifact, that holds a generator's compiled shaders.
const generatorPrograms = "programs"

func checkTextureGenerator(s *subject) {
	s.needArtifact(generatorPrograms)
	for _, input := range s.Payload.Get("inputs").Members() {
		s.requiredRef(input, "")
	}
}

func produceTextureGenerator(p *production) {
	if !p.source.Has(generatorPrograms) {
		return
	}
	text := jsontext.Value(authored.JSON(p.source.Take(generatorPrograms)))
	_ = text.Canonicalize() // It is valid JSON.
	p.ship(generatorPrograms, "application/json", "forgeax-texture-generator-programs", text)
}

// IsRawGenerator reports whether an asset is a texture generator whose shaders a cooker has yet to compile.
func IsRawGenerator(target pack.Target, name string, source *authored.Object) bool {
	return target == pack.Current && name == TextureGenerator && !source.Has(generatorPrograms)
}

// waterCookMarks names the field that the engine's water cook adds to each kind that it changes.
var waterCookMarks = map[string]string{WaterBody: "geometrySnapshot", WaterWaveSet: "inputDigest"}

// IsRawWater reports whether an asset is water as it is authored, which only the engine's water cook can finish.
func IsRawWater(target pack.Target, name string, source *authored.Object) bool {
	mark, needsCook := waterCookMarks[name]
	return target == pack.Current && needsCook && !source.Has(mark)
}

// needWaterCook reports water as it is authored, which the runtime refuses.
func (s *subject) needWaterCook(name string) {
	if mark := s.Payload.Get(waterCookMarks[name]); !mark.Exists() {
		const hint = "return cookWaterAsset(source).unwrap() from a script; @forgeax/engine/water exports it"
		s.fault(mark, "what the engine's water cook adds to a "+name, "nothing", hint)
	}
}

func checkWaterBody(s *subject) {
	s.needWaterCook(WaterBody)
	s.guidFields(s.Payload, Material, "surfaceMaterialGuid")
	s.guidFields(s.Payload, WaterZone, "zoneGuid")
	s.guidFields(s.Payload, WaterWaveSet, "waveSetGuid")
	s.guidFields(s.Payload, Mesh, `customMeshOverrideGuid collision.meshGuid visibleMeshGuid waterInfoMeshGuid
		dilatedWaterInfoMeshGuid brushShapeMeshGuid collisionMeshGuid riverSegmentMeshGuids`)
	s.guidFields(s.Payload, Material, `riverToLakeTransitionMaterialGuid riverToOceanTransitionMaterialGuid
		waterInfoMaterialGuid lodMaterialGuid underwaterPostProcessMaterialGuid`)
}

// checkWaterZone leaves out farOwnerBodyGuid, as the engine does, since that body refers to the zone.
func checkWaterZone(s *subject) { s.guidFields(s.Payload, Material, "farMaterialGuid") }

func checkWaterWaveSet(s *subject) { s.needWaterCook(WaterWaveSet) }

func checkWaterBrush(s *subject) {
	s.guidFields(s.Payload, Terrain, "baseTerrainGuid")
	s.guidFields(s.Payload, WaterBody, "sourceBodyGuids")
	s.guidFields(s.Payload, Texture, "curves textures")
}

func checkWaterSimulation(s *subject) {
	s.guidFields(s.Payload, Material, "materialGuids shallowStageConfig.materialGuids")
	s.guidFields(s.Payload, Texture, "textureGuids oceanPatchConfig.noiseTextureGuid")
	s.guidFields(s.Payload, WaterBody, "riverBakeConfig.sourceBodyGuid")
	s.guidFields(s.Payload, "", "impulseNoiseGuid")
}
