package kind

import "github.com/packcook/packcook/pack"

// The durable kinds.
const (
	Mesh           = "mesh"
	Material       = "material"
	Scene          = "scene"
	Texture        = "texture"
	Equirect       = "equirect"
	Sampler        = "sampler"
	Font           = "font"
	RenderPipeline = "render-pipeline"
	Tileset        = "tileset"
	Video          = "video"
	Skeleton       = "skeleton"
	Skin           = "skin"
	AnimationClip  = "animation-clip"
	AnimationGraph = "animation-graph"
	Audio          = "audio"
	ParticleEffect = "particle-effect"
	IESProfile     = "ies-profile"
)

// The kinds of the later SDK. A game of studio-0.3 may use these names for kinds of its own.
const (
	Plugin           = "plugin"
	UI               = "ui"
	Terrain          = "terrain"
	NavigationMesh   = "navigation-mesh"
	GPUTexture       = "gpu-texture"
	TextureGenerator = "texture-generator"
	WaterBody        = "water-body"
	WaterZone        = "water-zone"
	WaterWaveSet     = "water-wave-set"
	WaterBrush       = "water-brush-recipe"
	WaterSimulation  = "water-simulation-recipe"
)

// rules are what packcook knows about one kind.
type rules struct {
	name  string
	check func(*subject)
	// produce is nil if the asset ships as authored.
	produce func(*production)
	// raise is nil if a script reads the asset as it is shipped.
	raise func(*reading)
	// currentOnly says that the studio-0.3 runtime has no loader for the kind.
	currentOnly bool
}

// table lists the kinds in the order of the engine's capability manifest.
var table = []rules{
	{name: Mesh, check: checkMesh, produce: produceMesh, raise: raiseMesh},
	{name: Material, check: checkMaterial, produce: produceMaterial, raise: raiseMaterial},
	{name: Scene, check: checkScene, produce: produceScene, raise: raiseScene},
	{name: Texture, check: checkTexture, produce: produceTexture, raise: restores("data", "body", "atlas")},
	{name: Equirect, check: checkEquirect, produce: produceEquirect, raise: restores("data", "body")},
	{name: Sampler, check: checkSampler, produce: jsonCopy},
	{name: Font, check: checkFont, produce: produceFont, raise: raiseFont},
	{name: RenderPipeline, check: checkRenderPipeline, produce: jsonCopy, currentOnly: true},
	{name: Tileset, check: checkTileset, produce: produceTileset, currentOnly: true},
	{name: Video, check: checkVideo},
	{name: Skeleton, check: checkSkeleton, produce: jsonCopy, raise: raiseSkeleton},
	{name: Skin, check: checkSkin, produce: produceSkin},
	{name: AnimationClip, check: checkClip, produce: produceClip, raise: raiseClip},
	{name: AnimationGraph, check: checkGraph, produce: produceGraph, raise: raiseGraph},
	{name: Audio, check: checkAudio, produce: produceAudio, raise: restores("bytes", "source")},
	{name: ParticleEffect, check: checkParticleEffect, produce: produceParticleEffect},
	{name: IESProfile, check: checkIESProfile, produce: produceIESProfile, raise: raiseIESProfile, currentOnly: true},
}

// laterTable lists the kinds of the later SDK.
var laterTable = []rules{
	{name: Plugin, check: checkPlugin, produce: producePlugin},
	{name: UI, check: checkUI},
	{name: Terrain, check: checkTerrain, raise: raiseTerrain},
	{name: NavigationMesh, check: checkNothing, produce: jsonCopy},
	{name: GPUTexture, check: checkGPUTexture},
	{name: TextureGenerator, check: checkTextureGenerator, produce: produceTextureGenerator},
	{name: WaterBody, check: checkWaterBody, produce: jsonCopy},
	{name: WaterZone, check: checkWaterZone, produce: jsonCopy},
	{name: WaterWaveSet, check: checkWaterWaveSet, produce: jsonCopy},
	{name: WaterBrush, check: checkWaterBrush, produce: jsonCopy},
	{name: WaterSimulation, check: checkWaterSimulation, produce: jsonCopy},
}

// rulesOf returns nil for a kind that belongs to the game.
func rulesOf(target pack.Target, name string) *rules {
	if found := findRules(table, name); found != nil || target == pack.Studio {
		return found
	}
	return findRules(laterTable, name)
}

func findRules(among []rules, name string) *rules {
	for i := range among {
		if among[i].name == name {
			return &among[i]
		}
	}
	return nil
}

// Known reports whether name is a kind of the target's engine. Any other belongs to the game.
func Known(target pack.Target, name string) bool { return rulesOf(target, name) != nil }

// Capabilities is the engine's SCRIPTABLE_PACK_CAPABILITY_MANIFEST.
type Capabilities struct {
	AssetKinds       []string `json:"assetKinds"`
	DurablePayload   bool     `json:"durablePayload"`
	Refs             bool     `json:"refs"`
	Artifacts        bool     `json:"artifacts"`
	HostCapabilities []string `json:"hostCapabilities"`
}

// CapabilityManifest says what a script can output.
func CapabilityManifest() Capabilities {
	manifest := Capabilities{
		DurablePayload:   true,
		Refs:             true,
		Artifacts:        true,
		HostCapabilities: []string{"audio-install", "video-play", "particle-execute"},
	}
	for _, rules := range table {
		manifest.AssetKinds = append(manifest.AssetKinds, rules.name)
	}
	return manifest
}

// StandsFor returns the kind that an asset counts as where another refers to it.
func StandsFor(name string) string {
	if name == GPUTexture {
		return Texture
	}
	return name
}
