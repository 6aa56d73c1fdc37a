package kind

import (
	"strings"

	"github.com/packcook/packcook/pack/jsondoc"
)

// This file knows the forms of engines before studio-0.3. A build refuses them, and packcook migrate rewrites them.
// Several would load without an error and then be skipped, so that every entity stood at the origin with no material.

// MigrateHint is the hint of an error about an old form.
const MigrateHint = "run packcook migrate, which rewrites the forms of older engines"

// A SplitVector is a field of a component that was once one field for each of its numbers.
type SplitVector struct {
	Name  string
	Parts []string
	// Defaults are the values, as JSON, of the parts that are left out.
	Defaults []string
}

func split(name, parts, defaults string) SplitVector {
	return SplitVector{Name: name, Parts: strings.Fields(parts), Defaults: strings.Fields(defaults)}
}

var (
	splitDirection = split("direction", "directionX directionY directionZ", "0 0 0")
	splitColor     = split("color", "colorR colorG colorB", "1 1 1")
)

// SplitVectors are by the names of the engine's components.
var SplitVectors = map[string][]SplitVector{
	"Transform": {
		split("pos", "posX posY posZ", "0 0 0"),
		split("quat", "quatX quatY quatZ quatW", "0 0 0 1"),
		split("scale", "scaleX scaleY scaleZ", "1 1 1"),
	},
	"DirectionalLight": {splitDirection, splitColor},
	"SpotLight":        {splitDirection, splitColor},
	"PointLight":       {splitColor},
	"Skylight":         {splitColor},
	"Camera":           {split("clearColor", "clearR clearG clearB clearA", "0 0 0 1")},
	"Collider":         {split("halfExtents", "halfExtentsX halfExtentsY halfExtentsZ", "0.5 0.5 0.5")},
}

// Obsolete returns the member of an object that has an old name, unless the object has the new one too.
func Obsolete(object jsondoc.Value, old, replacement string) jsondoc.Value {
	member := object.Get(old)
	if !member.Exists() || object.Get(replacement).Exists() {
		return jsondoc.Value{}
	}
	return member
}

// IsRenderState reports whether a field of a pass belongs in its renderState.
func IsRenderState(field string) bool { return field == "tags" || field == "queue" }

// oldImage is what the kinds texture and equirect were called.
const oldImage = "image"

// IsOldImage reports whether a sub-asset has the old name of a texture. A game's own importer may have such a kind.
func IsOldImage(importer, written string) bool {
	return written == oldImage && (importer == "image" || importer == "gltf" || importer == "fbx")
}

// Succeeds reports whether an object of some kind is what a sub-asset means, by today's name or by the old one.
func Succeeds(actual, written string) bool {
	return actual == written || written == oldImage && (actual == Texture || actual == Equirect)
}

// obsolete reports a field that has an old name, and returns whether it did. The replacement may be a path.
func (s *subject) obsolete(old jsondoc.Value, name, replacement string) bool {
	if !old.Exists() {
		return false
	}
	hint := MigrateHint + ", or replace " + name + " with " + replacement
	s.fault(old, "the field "+replacement, "the obsolete field "+name, hint)
	return true
}

// obsoletePass returns whether the pass names its shader in the old way.
func (s *subject) obsoletePass(pass jsondoc.Value) bool {
	hasOldShader := s.obsolete(Obsolete(pass, "shader", "program"), "shader", "program.module")
	for name, member := range pass.Members() {
		if IsRenderState(name) && !pass.Get("renderState").Get(name).Exists() {
			s.obsolete(member, name, "renderState."+name)
		}
	}
	return hasOldShader
}

// obsoleteFields reports the first old part of each field of one component.
func (s *subject) obsoleteFields(component string, fields jsondoc.Value) {
	if component == "MeshRenderer" {
		s.obsolete(Obsolete(fields, "material", "materials"), "material", "materials")
	}
	for _, vector := range SplitVectors[component] {
		if fields.Get(vector.Name).Exists() {
			continue
		}
		for _, part := range vector.Parts {
			if s.obsolete(fields.Get(part), part, vector.Name) {
				break
			}
		}
	}
}
