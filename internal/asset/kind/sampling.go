package kind

import (
	"strings"

	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A Sampling is an asset's part in how materials read textures. A material and its texture may lie in different
// declarations, so only the link step can compare them.
type Sampling struct {
	// SRGB marks a texture whose texels the GPU converts from sRGB.
	SRGB bool
	// Bindings are the textures in those slots of a material whose meaning the engine defines.
	Bindings []Binding
}

// A Binding is one texture in one slot of a material.
type Binding struct {
	Texture pack.GUID
	Slot    string
	At      pack.Position
	Role    Role
	// Cutoff is that of the alpha test, as JSON. Only AsCutOut has one.
	Cutoff string
}

// A Role is what a slot takes a texture for.
type Role string

// The roles.
const (
	// AsColor is colour whose alpha is coverage, or may be.
	AsColor Role = "colour"
	// AsOpaque is colour whose alpha is not coverage.
	AsOpaque Role = "opaque colour"
	AsCutOut Role = "a cut-out"
	AsNormal Role = "a normal map"
	AsHeight Role = "heights"
	AsData   Role = "data"
)

// IsData reports whether the slot needs the stored numbers, which the GPU would change in an sRGB texture.
func (r Role) IsData() bool { return r == AsNormal || r == AsHeight || r == AsData }

const baseColorSlot = "baseColorTexture"

// slotRoles leaves out the slots that read only alpha, such as specularTexture. Alpha is linear in any texture.
var slotRoles = map[string]Role{
	baseColorSlot:                     AsColor,
	"emissiveTexture":                 AsOpaque,
	"specularTintTexture":             AsOpaque,
	"specularColorTexture":            AsOpaque,
	"sheenColorTexture":               AsOpaque,
	"diffuseTransmissionColorTexture": AsOpaque,

	"normalTexture":          AsNormal,
	"clearcoatNormalTexture": AsNormal,
	"bumpTexture":            AsHeight,
	"displacementTexture":    AsHeight,
	"heightTexture":          AsHeight,

	"metallicRoughnessTexture":    AsData,
	"metallicTexture":             AsData,
	"roughnessTexture":            AsData,
	"occlusionTexture":            AsData,
	"clearcoatTexture":            AsData,
	"clearcoatRoughnessTexture":   AsData,
	"anisotropyTexture":           AsData,
	"iridescenceTexture":          AsData,
	"iridescenceThicknessTexture": AsData,
	"transmissionTexture":         AsData,
	"thicknessTexture":            AsData,
}

// SamplingOf describes an asset that Lower has seen. It is zero for any kind but a texture or a material.
func SamplingOf(kind string, asset *pack.Asset) Sampling {
	switch kind {
	case Texture:
		return Sampling{SRGB: asset.Payload.Get("colorSpace").Text() == "srgb"}
	case Material:
		return Sampling{Bindings: bindingsOf(asset)}
	}
	return Sampling{}
}

func bindingsOf(material *pack.Asset) (bindings []Binding) {
	for slot, value := range material.Payload.Get("values").Members() {
		role, isKnown := slotRoles[slot]
		if !isKnown {
			continue
		}
		texture, isBound := boundTexture(value, material.Refs)
		if !isBound {
			continue
		}
		binding := Binding{Texture: texture, Slot: strings.Clone(slot), At: value.Position(), Role: role}
		if slot == baseColorSlot {
			binding.Role, binding.Cutoff = baseColorRole(material.Payload)
		}
		bindings = append(bindings, binding)
	}
	return bindings
}

// boundTexture reads a texture value in any of its forms: a ref index or a GUID, bare or in an object.
func boundTexture(value jsondoc.Value, refs []pack.Ref) (pack.GUID, bool) {
	if value.Type() == jsondoc.Object {
		value = value.Get("texture")
	}
	if index, isIndex := value.Int(); isIndex && 0 <= index && index < len(refs) {
		return refs[index].GUID, true
	}
	return pack.ParseGUID(value.Text())
}

// opaqueModules are the shaders that use the alpha of the base colour only if a pass blends or a cut-off is set.
const opaqueModules = "forgeax::default-standard-pbr|forgeax::pbr-skin|forgeax::default-unlit|" +
	"forgeax::default-shadow-caster|forgeax_material::standard|forgeax_material::unlit"

// baseColorRole finds what a material does with the alpha of its base colour.
func baseColorRole(payload jsondoc.Value) (role Role, cutoff string) {
	tested := payload.Get("values").Get("alphaCutoff")
	if least, _ := tested.Float(); least > 0 && least <= 1 {
		return AsCutOut, tested.JSON()
	}
	if payload.Get("parent").Exists() {
		return AsColor, ""
	}
	for _, pass := range payload.Get("passes").Items() {
		state := pass.Get("renderState")
		usesAlpha := state.Get("blend").Exists() || state.Get("alphaToCoverageEnabled").True()
		if usesAlpha || !wording.Among(opaqueModules, pass.Get("program").Get("module").Text()) {
			return AsColor, ""
		}
	}
	return AsOpaque, ""
}
