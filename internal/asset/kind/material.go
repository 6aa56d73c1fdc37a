package kind

import (
	"fmt"
	"slices"
	"strings"

	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

// checkMaterial checks a root material, which has passes, or a child, which has a parent and inherits them.
func checkMaterial(s *subject) {
	s.obsolete(Obsolete(s.Payload, "paramValues", "values"), "paramValues", "values")
	parent := s.Payload.Get("parent")
	passes := s.Payload.Get("passes")
	isChild := parent.Exists()
	if isChild {
		s.Lineage.Parent = s.ref(parent, Material)
	}
	switch {
	case isChild && !s.studio:
		s.noRootFields()
	case !isChild || passes.Len() > 0:
		s.passes(passes)
	}
	if space := s.Payload.Get("colorSpace"); space.Exists() {
		s.OneOf(space, "srgb", "linear")
	}
	s.cookedRecord()
	s.materialValues(isChild)
}

// noRootFields reports the fields that the current runtime refuses in a child.
func (s *subject) noRootFields() {
	for _, key := range []string{"passes", "parameters", "colorSpace", "surface"} {
		if v := s.Payload.Get(key); v.Exists() {
			s.otherEra(v, "no "+key+" beside parent", "remove "+key+", which the root material decides")
		}
	}
}

func (s *subject) passes(passes jsondoc.Value) {
	isFilled := passes.Type() == jsondoc.Array && passes.Len() > 0
	if !s.Need(isFilled, passes, "a non-empty array of passes, or a parent") {
		return
	}
	for i, pass := range passes.Items() {
		if !s.Object(pass) || s.obsoletePass(pass) {
			continue
		}
		module := s.program(pass.Get("program"))
		if i == 0 && module == "forgeax_material::sprite" {
			s.spriteSlices(s.Payload.Get("values"))
		}
	}
}

// program checks the shaders of one pass, and returns the name of its module.
func (s *subject) program(program jsondoc.Value) string {
	module := program.Get("module")
	if !s.Need(module.Text() != "", module, "the name of a shader module") {
		return ""
	}
	if !isEngineModule(module.Text()) {
		s.needCookedRecord(module, "one of the engine's shader modules")
	}
	if surface := program.Get("moduleSlots").Get("surface"); surface.Exists() && !isEngineModule(surface.Text()) {
		s.needCookedRecord(surface, "one of the engine's surfaces")
	}
	return module.Text()
}

func isEngineModule(module string) bool {
	return strings.HasPrefix(module, "forgeax::") || strings.HasPrefix(module, "forgeax_material::")
}

// clippingParameter is what the engine's withClipping adds to a material. No shipped shader has it.
const clippingParameter = "clippingControl"

// MaterialCookerHint says how to get a material compiled.
const MaterialCookerHint = "register the engine's material cooker: name a module that exports " +
	"createMaterialPackCooker() under plugins in packcook.json"

// needCookedRecord reports v, which the current runtime can draw only from compiled programs, if there are none.
func (s *subject) needCookedRecord(v jsondoc.Value, expected string) {
	if s.studio || s.Payload.Get("cooked").Exists() || s.Payload.Get("template").Exists() {
		return
	}
	s.Fail(v, expected+", or a cooked record with the compiled programs", MaterialCookerHint)
}

func (s *subject) cookedRecord() {
	if switches := s.Payload.Get("staticSwitches"); switches.Len() > 0 {
		s.needCookedRecord(switches, "no static switches")
	}
	if surface := s.Payload.Get("surface"); surface.Exists() && !s.Payload.Get("parent").Exists() {
		s.needCookedRecord(surface, "no surface of the game's own")
	}
	for _, parameter := range s.Payload.Get("parameters").Items() {
		if name := parameter.Get("name"); name.Text() == clippingParameter {
			s.needCookedRecord(name, "no clipping planes of the material's own")
		}
	}
	if version := s.Payload.Get("cooked").Get("schemaVersion"); !s.studio && version.Text() == "material-cook/1" {
		s.otherEra(version, "a record from the current material cooker", "compile the material again")
	}
}

// spriteSlices checks that the borders of a nine-slice sprite leave a middle.
// The slices are left, top, right and bottom, and the region is x, y, width and height.
func (s *subject) spriteSlices(values jsondoc.Value) {
	borders := values.Get("slices")
	if !borders.Exists() || !s.vector(borders, 4) {
		return
	}
	room := [2]float64{1, 1}
	for i, v := range values.Get("region").Items() {
		if size, ok := v.Float(); ok && (i == 2 || i == 3) {
			room[i-2] = size
		}
	}
	var taken [2]float64
	for i, v := range borders.Items() {
		border, _ := v.Float()
		s.Need(border >= 0, v, "a border of at least 0")
		taken[i%2] += border
	}
	if taken[0] >= room[0] || taken[1] >= room[1] {
		s.Fail(borders, fmt.Sprintf("left + right below %g and top + bottom below %g", room[0], room[1]), "")
	}
}

// IsCompiledMaterial reports whether a material, as authored, has been through the material cooker.
func IsCompiledMaterial(material *authored.Object) bool {
	return material.Has("cooked") || material.Has("template")
}

// IsCustomMaterial reports whether a material, as authored, needs shaders that the engine does not ship.
func IsCustomMaterial(material *authored.Object) bool {
	for _, pass := range material.Objects("passes") {
		program := pass.Object("program")
		if !isEngineModule(program.Text("module")) {
			return true
		}
		if surface := program.Object("moduleSlots").Text("surface"); surface != "" && !isEngineModule(surface) {
			return true
		}
	}
	for _, parameter := range material.Objects("parameters") {
		if parameter.Text("name") == clippingParameter {
			return true
		}
	}
	return material.Object("surface") != nil || len(material.Object("staticSwitches").Names()) > 0
}

func produceMaterial(p *production) {
	convert(p.source, "parent", p.index)
	values := p.source.Object("values")
	// The values are taken by name, so that the order of refs does not depend on the order in which they were set.
	for _, name := range slices.Sorted(slices.Values(values.Names())) {
		if _, isGUID := authored.GUID(values.Get(name)); isGUID {
			values.Set(name, authored.NewObject("texture", values.Get(name)))
		}
		convert(values.Object(name), "texture", p.index)
		convert(values.Object(name), "sampler", p.index)
	}
}

func raiseMaterial(r *reading) {
	convert(r.value, "parent", r.bytes)
	// protectIntegers may have given a child an empty list of parameters.
	if r.value.Has("parent") && len(r.value.List("parameters")) == 0 {
		r.value.Take("parameters")
	}
	for _, value := range r.value.Object("values").All() {
		convert(asObject(value), "texture", r.bytes)
		convert(asObject(value), "sampler", r.bytes)
	}
}
