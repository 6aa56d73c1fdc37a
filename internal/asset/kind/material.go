package kind

import (
	"fmt"
	"strings"

	"github.com/packcook/packcook/pack/jsondoc"
)

func checkMaterial(s *subject) {
	s.renamed(s.Payload, "paramValues", "values")
	parent, passes := s.Payload.Get("parent"), s.Payload.Get("passes")
	if parent.Exists() {
		s.Lineage.Parent = s.ref(parent, Material)
	}
	if parent.Exists() && !s.studio {
		for _, key := range []string{"passes", "parameters", "colorSpace", "surface"} {
			if v := s.Payload.Get(key); v.Exists() {
				s.otherEra(v, "no "+key+" beside parent", "remove "+key+", which the root material decides")
			}
		}
	} else if !parent.Exists() || passes.Len() > 0 {
		s.passes(passes)
	}
	if space := s.Payload.Get("colorSpace"); space.Exists() {
		s.OneOf(space, "srgb", "linear")
	}
	s.cookedRecord()
	s.materialValues(parent.Exists())
}

func (s *subject) passes(passes jsondoc.Value) {
	if !s.Need(passes.Type() == jsondoc.Array && passes.Len() > 0, passes, "a non-empty array of passes, or a parent") {
		return
	}
	for i, pass := range passes.Items() {
		if !s.Object(pass) {
			continue
		}
		if s.renamed(pass, "shader", "program.module") {
			s.renamed(pass, "tags", "renderState.tags")
			s.renamed(pass, "queue", "renderState.queue")
			continue
		}
		module := pass.Get("program").Get("module")
		if !s.Need(module.Text() != "", module, "the name of a shader module") {
			continue
		}
		if !isEngineModule(module.Text()) {
			s.needCookedRecord(module, "one of the engine's shader modules")
		}
		if surface := pass.Get("program").Get("moduleSlots").Get("surface"); surface.Exists() && !isEngineModule(surface.Text()) {
			s.needCookedRecord(surface, "one of the engine's surfaces")
		}
		if i == 0 && module.Text() == "forgeax_material::sprite" {
			s.spriteSlices(s.Payload.Get("values"))
		}
	}
}

func isEngineModule(module string) bool {
	return strings.HasPrefix(module, "forgeax::") || strings.HasPrefix(module, "forgeax_material::")
}

// needCookedRecord reports v, which the current runtime can draw only from compiled programs.
func (s *subject) needCookedRecord(v jsondoc.Value, expected string) {
	if !s.studio && !s.Payload.Get("cooked").Exists() {
		s.otherEra(v, expected+", or a cooked record with the compiled programs", "compile the material with the engine's material cooker")
	}
}

func (s *subject) cookedRecord() {
	if switches := s.Payload.Get("staticSwitches"); switches.Len() > 0 {
		s.needCookedRecord(switches, "no static switches")
	}
	if version := s.Payload.Get("cooked").Get("schemaVersion"); !s.studio && version.Text() == "material-cook/1" {
		s.otherEra(version, "a record from the current material cooker", "compile the material again")
	}
}

func (s *subject) spriteSlices(values jsondoc.Value) {
	slices := values.Get("slices")
	if !slices.Exists() || !s.vector(slices, 4) {
		return
	}
	room := [2]float64{1, 1} // the region's width and height
	for i, v := range values.Get("region").Items() {
		if size, ok := v.Float(); ok && (i == 2 || i == 3) {
			room[i-2] = size
		}
	}
	var borders [2]float64
	for i, v := range slices.Items() {
		border, _ := v.Float()
		s.Need(border >= 0, v, "a border of at least 0")
		borders[i%2] += border
	}
	s.Need(borders[0] < room[0] && borders[1] < room[1], slices,
		fmt.Sprintf("left + right below %g and top + bottom below %g", room[0], room[1]))
}
