// Package kind knows the engine's 17 durable asset kinds: what each target's
// loaders accept (Lower), how an asset that a script wrote is shipped (Produce),
// and how a script reads a shipped one (Raise).
package kind

import (
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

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

type rules struct {
	name        string
	check       func(*subject)
	produce     func(*production) // nil if the asset ships as authored
	raise       func(*reading)    // nil if it is read as shipped
	currentOnly bool              // the studio-0.3 runtime has no loader for it
}

// table is in the engine's order.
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

func rulesOf(name string) *rules {
	for i := range table {
		if table[i].name == name {
			return &table[i]
		}
	}
	return nil
}

// Known reports whether name is a durable kind. Any other belongs to the game.
func Known(name string) bool { return rulesOf(name) != nil }

// A subject is one asset being checked.
type subject struct {
	*pack.Checker
	*pack.Asset
	target   pack.Target
	studio   bool
	refIndex map[pack.GUID]int // built on first use
}

// Lower checks an asset against the target's loaders and readies it to ship.
// It reports to c, and notes on the asset what finalize has yet to check. An
// unknown kind, and an unknown field of a known one, pass through.
func Lower(c *pack.Checker, target pack.Target, declared *pack.Declared, asset *pack.Asset) {
	c.Code, c.Anchor = pack.CodePayloadMismatch, declared.At
	c.Hint = "correct the " + declared.Kind + ": the " + string(target) + " runtime would refuse or misread it"
	if !c.Object(asset.Payload) {
		return
	}
	written := asset.Payload.Get("kind")
	if !written.Exists() {
		asset.Payload.Add("kind", jsondoc.Quote(declared.Kind))
	}
	rules := rulesOf(declared.Kind)
	if rules == nil {
		if meant := strings.ToLower(strings.Trim(norm.NFKC.String(declared.Kind), " \t.")); Known(meant) {
			c.Report(pack.Blocking, c.Code, asset.Payload, "the kind "+jsondoc.Quote(meant), jsondoc.Quote(declared.Kind),
				"spell the kind exactly: the runtime would look for a loader of the game's own")
		}
		return
	}
	s := &subject{Checker: c, Asset: asset, target: target, studio: target == pack.Studio}
	switch {
	case written.Exists() && written.Text() != declared.Kind:
		s.Fail(written, jsondoc.Quote(declared.Kind)+", the kind of the asset", "make the two kinds agree")
	case rules.currentOnly && s.studio:
		s.fault(s.Payload, "a kind that studio-0.3 can load", "a "+declared.Kind, s.otherEraHint("remove the asset"))
	default:
		rules.check(s)
	}
}

func (s *subject) fault(v jsondoc.Value, expected, actual, hint string) {
	s.Report(pack.Blocking, s.Code, v, expected, actual, hint)
}

func (s *subject) otherEraHint(repair string) string {
	return fmt.Sprintf("this is the form of the other engine era: build with --target %s, or %s", s.target.Other(), repair)
}

// otherEra reports a value that only the other target reads.
func (s *subject) otherEra(v jsondoc.Value, expected, repair string) {
	s.Fail(v, expected, s.otherEraHint(repair))
}

// renamed reports a field that has its old name and not its new one.
func (s *subject) renamed(object jsondoc.Value, old, replacement string) bool {
	first, _, _ := strings.Cut(replacement, ".")
	if !object.Get(old).Exists() || object.Get(first).Exists() {
		return false
	}
	s.fault(object.Get(old), "the field "+replacement, "the obsolete field "+old, "replace "+old+" with "+replacement)
	return true
}

// needArtifact returns the artifact with the first of the keys that the asset has.
func (s *subject) needArtifact(keys ...string) *pack.Artifact {
	artifact := s.Artifact(keys...)
	if artifact == nil {
		s.fault(s.Payload, "an artifact "+jsondoc.Quote(keys[0])+" beside the payload", "none",
			"import the source file through a sidecar, or name the file under artifacts")
	}
	return artifact
}

// embedded parses JSON that an artifact holds, and checks it with its findings
// placed at the asset, since its positions are not the declaration's.
func (s *subject) embedded(key string, text []byte, check func(*subject, jsondoc.Value)) {
	inner := *s
	inner.Checker = &pack.Checker{Code: s.Code, Hint: s.Hint}
	if root, ok := inner.Parse(text); ok {
		check(&inner, root)
	}
	for _, d := range inner.Diagnostics {
		d.Message = "artifact " + jsondoc.Quote(key) + ": " + d.Message
		s.Diagnostics = append(s.Diagnostics, d.At("", s.Anchor))
	}
}

// numbers tests for an array of finite numbers, and counts them.
func (s *subject) numbers(v jsondoc.Value) (count int, ok bool) {
	for _, item := range v.Items() {
		if _, ok := s.Number(item); !ok {
			return 0, false
		}
		count++
	}
	return count, s.Array(v)
}

// vector tests for an array of exactly length finite numbers.
func (s *subject) vector(v jsondoc.Value, length int) bool {
	count, ok := s.numbers(v)
	return ok && (count == length || s.Fail(v, fmt.Sprintf("%d numbers", length), ""))
}

// numberFields tests that each named member is a finite number.
func (s *subject) numberFields(object jsondoc.Value, names ...string) {
	for _, name := range names {
		s.Number(object.Get(name))
	}
}
