package lower

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/pack"
)

// A materialSlot is how a mesh of the current target names a material.
type materialSlot struct {
	Ref  *int   `json:"defaultMaterialRef,omitzero"`
	Name string `json:"slotName"`
	Key  string `json:"sourceKey,omitzero"`
	// material is zero for the engine's default.
	material pack.GUID
}

// slotting is the slots of one mesh.
type slotting struct {
	slots []materialSlot
	// numberOf has the slot of each material that the mesh's primitives name, which may be model.None.
	numberOf map[int]int
}

// planSlots gives each distinct material of each mesh a slot. A scene overrides a slot by its position, so those that
// the sidecar lists keep theirs, even if the model has since lost or reordered them.
func (l *lowering) planSlots() {
	l.slottings = make([]slotting, len(l.Meshes))
	for index := range l.Meshes {
		s := l.slotsByFirstUse(index)
		stored := l.overrides[index]
		if len(stored.slots) > 0 {
			s.keepOrder(stored.slots)
		}
		for name, material := range stored.materials.Members() {
			number := s.find(name)
			switch {
			case number < 0:
				l.warnOfOverride(material, "names no slot of "+l.Meshes[index].Label(), "use the key or the name of a slot")
			case s.isDrawn(number):
				// A null gives the zero GUID.
				s.slots[number].material, _ = pack.ParseGUID(material.Text())
			}
		}
		l.slottings[index] = s
	}
}

func (l *lowering) slotsByFirstUse(index int) slotting {
	drawn := l.Meshes[index].Drawn()
	if len(drawn) == 0 {
		return slotting{slots: []materialSlot{{Name: "Default"}}, numberOf: map[int]int{model.None: 0}}
	}
	s := slotting{numberOf: map[int]int{}}
	names := newNameSet()
	isBare := l.isBare(index)
	for _, primitive := range drawn {
		if _, known := s.numberOf[primitive.Material]; known {
			continue
		}
		slot := l.slotOf(primitive.Material)
		slot.Name = names.claim(slot.Name)
		if !isBare {
			slot.material = l.entries[l.materialFor(index, primitive)].GUID
		}
		s.numberOf[primitive.Material] = len(s.slots)
		s.slots = append(s.slots, slot)
	}
	return s
}

// slotOf names a slot as the engine's importer does, after the model's own material and not one that stands in for it.
func (l *lowering) slotOf(material int) materialSlot {
	if material == model.None {
		return materialSlot{Name: "Default", Key: l.Format.Name + ":default"}
	}
	number := strconv.Itoa(material)
	return materialSlot{
		Name: cmp.Or(strings.TrimSpace(l.Materials[material].Name), "Material_"+number),
		Key:  cmp.Or(l.entries[object{kind: kind.Material, index: material}].SourceKey, l.Format.Name+":material:"+number),
	}
}

// find returns the number of the slot with a key, or else with that name, or −1.
func (s *slotting) find(name string) int {
	if number := slices.IndexFunc(s.slots, func(slot materialSlot) bool { return slot.Key == name }); number >= 0 {
		return number
	}
	return slices.IndexFunc(s.slots, func(slot materialSlot) bool { return slot.Name == name })
}

func (s *slotting) isDrawn(number int) bool {
	for _, drawn := range s.numberOf {
		if drawn == number {
			return true
		}
	}
	return false
}

// keepOrder moves each slot to the place of the stored one that it matches, and any other to the end. A stored slot
// that matches none stays, with no material.
func (s *slotting) keepOrder(stored []materialSlot) {
	places := matchSlots(s.slots, stored)
	ordered := slices.Clone(stored)
	names := newNameSet()
	keys := map[string]bool{}
	for number, slot := range s.slots {
		if places[number] == model.None {
			places[number] = len(ordered)
			ordered = append(ordered, materialSlot{})
		}
		ordered[places[number]] = slot
		names.claim(slot.Name)
		keys[slot.Key] = true
	}
	for material, number := range s.numberOf {
		s.numberOf[material] = places[number]
	}
	// The loader refuses a name or a key that repeats, so a slot that is no longer drawn gives way.
	for place := range stored {
		if slices.Contains(places, place) {
			continue
		}
		unused := &ordered[place]
		unused.Name = names.claim(unused.Name)
		if keys[unused.Key] {
			unused.Key = ""
		}
		keys[unused.Key] = true
	}
	s.slots = ordered
}

// matchSlots returns the position of each slot among the stored ones, by its key or else its name, or model.None.
func matchSlots(slots, stored []materialSlot) []int {
	places := slices.Repeat([]int{model.None}, len(slots))
	taken := make([]bool, len(stored))
	for _, identity := range []func(materialSlot) string{
		func(slot materialSlot) string { return slot.Key },
		func(slot materialSlot) string { return slot.Name },
	} {
		// An identity that repeats tells nothing.
		placeOf := map[string]int{"": model.None}
		for place, slot := range stored {
			if _, repeats := placeOf[identity(slot)]; repeats {
				place = model.None
			}
			placeOf[identity(slot)] = place
		}
		for number, slot := range slots {
			place, found := placeOf[identity(slot)]
			if found && place != model.None && places[number] == model.None && !taken[place] {
				places[number] = place
				taken[place] = true
			}
		}
	}
	return places
}

// addSlots gives a mesh the slots of its root, which is itself unless it is a level of detail.
func (t *task) addSlots(facts *meshFacts, root int) {
	s := &t.slottings[root]
	// A mesh with nothing to draw still has one submesh.
	sections := append(t.sectionsOf(root), section{material: model.None})
	for i := range facts.Submeshes {
		facts.Submeshes[i].MaterialSlot = new(s.numberOf[sections[i].material])
	}
	slots := slices.Clone(s.slots)
	refOf := map[pack.GUID]int{}
	for i, slot := range slots {
		if slot.material == (pack.GUID{}) {
			continue
		}
		if _, listed := refOf[slot.material]; !listed {
			refOf[slot.material] = t.addRef(slot.material)
		}
		slots[i].Ref = new(refOf[slot.material])
	}
	facts.MaterialSlots = slots
}
