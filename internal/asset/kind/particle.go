package kind

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

// particleProgram is the key of the artifact that holds an effect's compiled program.
const particleProgram = "particle-effect/program.json"

// A particleFormat is what one target's loader expects of an effect.
type particleFormat struct {
	schemaVersion     int
	programFormat     string
	fingerprintPrefix string
}

var particleFormats = map[pack.Target]particleFormat{
	pack.Current: {schemaVersion: 3, programFormat: "forgeax-vfx-program-4", fingerprintPrefix: "sha256:"},
	pack.Studio:  {schemaVersion: 2, programFormat: "forgeax-vfx-program-2"},
}

func (f particleFormat) fingerprint(program []byte) string {
	return fmt.Sprintf("%s%x", f.fingerprintPrefix, sha256.Sum256(program))
}

func checkParticleEffect(s *subject) {
	program := s.Artifact(particleProgram)
	if program == nil {
		const hint = `only a cooker can make a particle-effect: set "execution" to "cooked"`
		s.fault(s.Payload, "a compiled program in artifact "+jsondoc.Quote(particleProgram), "none", hint)
		return
	}
	format := particleFormats[s.target]
	version := s.Payload.Get("schemaVersion")
	if written, _ := version.Int(); written == particleFormats[s.target.Other()].schemaVersion {
		s.otherEra(version, strconv.Itoa(format.schemaVersion), "compile the effect again")
		return
	}
	s.Integer(version, format.schemaVersion, format.schemaVersion)
	s.OneOf(s.Payload.Get("programFingerprint"), format.fingerprint(program.Data))

	emitters := emittersOf(s.Payload)
	s.embedded(particleProgram, program.Data, func(s *subject, compiled jsondoc.Value) {
		s.OneOf(compiled.Get("format"), format.programFormat)
		agree := slices.Equal(emittersOf(compiled), emitters)
		s.Need(agree, compiled.Get("emitters"), "the ids and capacities of the payload's emitters, in order")
	})
}

// An emitter is what a payload and its program must agree on.
type emitter struct {
	id       string
	capacity int
}

func emittersOf(effect jsondoc.Value) []emitter {
	var emitters []emitter
	for _, v := range effect.Get("emitters").Items() {
		capacity, _ := v.Get("capacity").Int()
		emitters = append(emitters, emitter{id: v.Get("id").Text(), capacity: capacity})
	}
	return emitters
}

// produceParticleEffect ships a program that is compiled already.
func produceParticleEffect(p *production) {
	program := p.source.Object("program")
	if program == nil || p.Artifact(particleProgram) != nil {
		return
	}
	shipped := authored.NewObject("format", program.Get("format"), "emitters", program.Get("emitters"))
	text := jsontext.Value(authored.JSON(shipped))
	_ = text.Canonicalize() // It is valid JSON.

	fingerprint := particleFormats[p.Target].fingerprint(text)
	program.Set("fingerprint", fingerprint)
	p.source.Set("programFingerprint", fingerprint)
	for _, guid := range usedAssets(program) {
		p.position(guid)
	}
	p.Artifacts = append(p.Artifacts, pack.Artifact{
		Key:       particleProgram,
		MediaType: "application/vnd.forgeax.vfx-program+json",
		Codec:     pack.Codec{Name: "forgeax-vfx-program", Version: program.Text("format")},
		Data:      text,
	})
}

// usedAssets returns the materials and meshes that a program draws with and the textures of its force fields, sorted.
func usedAssets(program *authored.Object) []pack.GUID {
	var used []pack.GUID
	for _, emitter := range program.Objects("emitters") {
		for _, field := range emitter.Objects("forceFields") {
			if guid, ok := authored.GUID(field.Get("texture")); ok {
				used = append(used, guid)
			}
		}
		for _, renderer := range emitter.Objects("renderers") {
			for _, field := range []string{"material", "mesh"} {
				if guid, ok := authored.GUID(renderer.Get(field)); ok {
					used = append(used, guid)
				}
			}
		}
	}
	slices.SortFunc(used, pack.GUID.Compare)
	return used
}
