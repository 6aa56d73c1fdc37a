package kind

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/packcook/packcook/pack/jsondoc"
)

const particleProgram = "particle-effect/program.json"

func checkParticleEffect(s *subject) {
	const key = particleProgram
	program := s.Artifact(key)
	if program == nil {
		s.fault(s.Payload, "a compiled program in artifact "+jsondoc.Quote(key), "none",
			`only a cooker can make a particle-effect: set "execution" to "cooked"`)
		return
	}
	schema, otherSchema, format, prefix := 3, 2, "forgeax-vfx-program-4", "sha256:"
	if s.studio {
		schema, otherSchema, format, prefix = 2, 3, "forgeax-vfx-program-2", ""
	}
	version := s.Payload.Get("schemaVersion")
	if written, _ := version.Int(); written == otherSchema {
		s.otherEra(version, fmt.Sprint(schema), "compile the effect again")
		return
	}
	s.Integer(version, schema, schema)
	s.OneOf(s.Payload.Get("programFingerprint"), fmt.Sprintf("%s%x", prefix, sha256.Sum256(program.Data)))
	emitters := emitterList(s.Payload)
	s.embedded(key, program.Data, func(s *subject, compiled jsondoc.Value) {
		s.OneOf(compiled.Get("format"), format)
		s.Need(slices.Equal(emitterList(compiled), emitters), compiled.Get("emitters"), "the ids and capacities of the payload's emitters, in order")
	})
}

type emitter struct {
	id       string
	capacity int
}

func emitterList(effect jsondoc.Value) []emitter {
	var list []emitter
	for _, v := range effect.Get("emitters").Items() {
		capacity, _ := v.Get("capacity").Int()
		list = append(list, emitter{v.Get("id").Text(), capacity})
	}
	return list
}
