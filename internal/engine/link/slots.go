package link

import (
	"fmt"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// checkSlots reports each sRGB texture in a slot that holds data. The GPU would bend its numbers as if they were
// light, so that a flat normal map leans by 53 degrees.
func (t *assetTable) checkSlots() {
	for i := range t.assets {
		material := &t.assets[i]
		if material.output == nil {
			continue
		}
		for _, binding := range material.output.Sampling.Bindings {
			texture := t.find(binding.Texture)
			if !binding.Role.IsData() || texture == nil || texture.output == nil || !texture.output.Sampling.SRGB {
				continue
			}
			if texture.owner == material.owner && material.owner.Source != "" {
				continue // One importer made both, so no edit of a declaration could help.
			}
			hint := `set the texture's colorSpace to "linear"`
			if texture.owner.Producer == "image" {
				hint = "run packcook import " + texture.owner.SourcePath + ", which makes it linear"
			}
			actual := fmt.Sprintf("the sRGB texture %s from %s", texture.GUID, texture.owner.SourcePath)
			fault := pack.Fault(diag.SlotColorSpace, binding.Slot, "a linear texture", actual, hint)
			fault.Saying("the %s of the material %s takes %s, but holds %s", binding.Slot, material.GUID, binding.Role, actual)
			t.report(material.owner, binding.At, fault)
		}
	}
}
