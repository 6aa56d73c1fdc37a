package lower

import (
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// An override is what a sidecar's sourceOverrides say of one mesh.
type override struct {
	// slots are those that the mesh had when the sidecar was written. Scenes name a slot by its position.
	slots []materialSlot
	// materials maps a slot's key or name to a GUID, or to null for no material.
	materials jsondoc.Value
	// levels has an object for each level of detail.
	levels jsondoc.Value
}

// readOverrides finds the override of each mesh, and warns of whatever else is there.
func (l *lowering) readOverrides() {
	given := l.job.Document.Root.Get("sourceOverrides")
	if given.Len() == 0 {
		return
	}
	checker := &pack.Checker{Code: diag.ImportSettings, Hint: "correct the override, or remove it"}
	meshOf := map[string]int{}
	for _, o := range l.wanted {
		if o.kind == kind.Mesh {
			meshOf[l.entries[o].SourceKey] = o.index
		}
	}
	l.overrides = map[int]override{}
	for key, fields := range given.Members() {
		index, isMesh := meshOf[key]
		var found override
		for name, value := range fields.Members() {
			switch {
			case isMesh && name == "materialSlots":
				found.slots = readSlots(checker, value)
			case isMesh && name == "lods":
				checker.Array(value)
				found.levels = value
			case isMesh && name == "materialSlotDefaultOverrides" && !l.studio:
				found.materials = readSlotMaterials(checker, value)
			default:
				l.warnOfOverride(value, "reaches the rows, but changes no asset of "+l.File, "make the change in the model")
			}
		}
		if isMesh {
			l.overrides[index] = found
		}
	}
	l.job.Checker.Diagnostics = append(l.job.Checker.Diagnostics, checker.Diagnostics...)
}

func (l *lowering) warnOfOverride(value jsondoc.Value, outcome, hint string) {
	warning := pack.Fault(l.Format.Dropped, value.Path(), "an override that applies", "one that does not", hint)
	l.job.Checker.Add(warning.Saying("%s %s", value.Path(), outcome).AsWarning(), value.Position())
}

// readSlots leaves out each slot's defaultMaterialGuid, which only repeats what the model says.
func readSlots(checker *pack.Checker, list jsondoc.Value) []materialSlot {
	checker.Array(list)
	var slots []materialSlot
	for _, item := range list.Items() {
		name := strings.TrimSpace(item.Get("slotName").Text())
		if checker.Need(name != "", item.Get("slotName"), "the name of a slot") {
			slots = append(slots, materialSlot{Name: name, Key: strings.TrimSpace(item.Get("sourceKey").Text())})
		}
	}
	return slots
}

func readSlotMaterials(checker *pack.Checker, materials jsondoc.Value) jsondoc.Value {
	checker.Object(materials)
	for _, material := range materials.Members() {
		if material.Type() != jsondoc.Null {
			checker.GUID(material)
		}
	}
	return materials
}
