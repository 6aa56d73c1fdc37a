package lower

import (
	"slices"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/model"
)

// A parameter is one value of the engine's shaders, as a material declares it to the material cooker.
type parameter struct {
	Name       string `json:"name"`
	Type       string `json:"type"`
	ColorSpace string `json:"colorSpace,omitzero"`
	Default    any    `json:"default,omitzero"`
	Optional   bool   `json:"optional,omitzero"`
}

func scalar(name string, absent float32) parameter {
	return parameter{Name: name, Type: "f32", Default: &absent, Optional: true}
}

func tint(name, space string, absent float32) parameter {
	gray := [3]float32{absent, absent, absent}
	return parameter{Name: name, Type: "vec3", ColorSpace: space, Default: gray, Optional: true}
}

func optional(name, typeName string) parameter {
	return parameter{Name: name, Type: typeName, Optional: true}
}

// standardParameters are those that the source of the standard shader reads in any material. The cooker compiles it
// against the list that the material declares, and its earlier releases add nothing to that.
var standardParameters = []parameter{
	{Name: "baseColor", Type: "color", Default: [4]float32{1, 1, 1, 1}},
	{Name: "metallic", Type: "f32", Default: new(0)},
	{Name: "roughness", Type: "f32", Default: 0.5},
	{Name: "subsurfaceRadius", Type: "vec3", Default: &[3]float32{}, Optional: true}, scalar("subsurfaceWeight", 0),
	scalar("metallicChannel", 2), scalar("roughnessChannel", 1), scalar("aoChannel", 0), scalar("extraChannel", 0),
	tint("emissive", "srgb", 0), scalar("emissiveIntensity", 0), scalar("occlusionStrength", 1),
	scalar("alphaCutoff", 0), scalar("specular", 1), scalar("alphaHash", 0), tint("specularColor", "srgb", 1),
	{Name: "normalScale", Type: "vec2", Default: [2]float32{1, 1}, Optional: true},
	scalar("bumpScale", 1), scalar("ior", 1.5), scalar("alphaChannel", 1),
	scalar("displacementScale", 1), scalar("displacementBias", 0),
	scalar("triplanarSpace", 0), scalar("triplanarScale", 1), scalar("triplanarSharpness", 1), scalar("normalMapSpace", 0),
}

// unlitParameters are the same for the unlit shader.
var unlitParameters = []parameter{
	{Name: "baseColor", Type: "color", ColorSpace: "linear"},
	optional("alphaCutoff", "f32"), optional("alphaHash", "f32"), optional("shadowAlphaMode", "f32"),
	optional("alphaMode", "f32"), optional("alphaToCoverage", "f32"), optional("shading", "f32"),
	scalar("alphaChannel", 1), optional("baseColorTexture", "texture"), optional("alphaTexture", "texture"),
}

// layerParameters are those that each layer adds. The engine refuses a layer that declares only some of them.
var layerParameters = map[model.LayerKind][]parameter{
	model.Clearcoat:  {scalar("clearcoat", 0), scalar("clearcoatRoughness", 0)},
	model.Anisotropy: {scalar("anisotropyStrength", 0), scalar("anisotropyRotation", 0)},
	model.Sheen:      {tint("sheenColor", "linear", 0), scalar("sheenRoughness", 0)},
	model.Iridescence: {
		scalar("iridescence", 0), scalar("iridescenceIor", 1.3),
		scalar("iridescenceThicknessMinimum", 100), scalar("iridescenceThicknessMaximum", 400),
	},
	model.DiffuseTransmission: {scalar("diffuseTransmission", 0), tint("diffuseTransmissionColor", "linear", 1)},
	model.Transmission: {
		scalar("transmission", 0), scalar("thickness", 0), tint("attenuationColor", "linear", 1),
		optional("attenuationDistance", "f32"),
		optional("transmissionTexture", "texture"), optional("thicknessTexture", "texture"),
	},
}

// parameters returns all that the material declares to the cooker.
func (s shading) parameters() []parameter {
	if s.unlit {
		return unlitParameters
	}
	declared := slices.Clone(standardParameters)
	for _, layer := range s.Layers {
		declared = append(declared, layerParameters[layer.Kind]...)
	}
	if s.Texture(model.ClearcoatNormalMap) != nil {
		declared = append(declared, scalar("clearcoatNormalScale", 1))
	}
	for _, texture := range s.Textures {
		if sampled := optional(texture.Slot.String(), "texture"); !slices.Contains(declared, sampled) {
			declared = append(declared, sampled)
		}
	}
	return declared
}

// drawnLayers returns one of the model's materials with only the layers that will be drawn, and with their textures
// among its own.
func (l *lowering) drawnLayers(material model.Material, log *model.Log) model.Material {
	const expected = "only layers that can be drawn"
	given := material.Layers
	material.Layers = nil
	for _, layer := range given {
		name := "a " + string(layer.Kind) + " layer"
		switch {
		case l.studio:
			log.Drop(material.Label(), expected, name+", which studio-0.3 lacks, so it is left out")
		case !l.hasCooker:
			log.Drop(material.Label(), expected, name+", which needs a material cooker, so it is left out")
			log.Warnings[len(log.Warnings)-1].Hint = kind.MaterialCookerHint
		case layer.Kind == model.Transmission && material.Alpha == model.Blend:
			log.Drop(material.Label(), expected, name+", which the engine cannot blend, so it is left out")
		default:
			material.Layers = append(material.Layers, layer)
			material.Textures = append(slices.Clip(material.Textures), layer.Textures...)
		}
	}
	return material
}

// addLayers gives a root material the values of its layers, and the switches that compile them in.
func (s shading) addLayers(payload, values record) {
	switches := record{}
	for _, layer := range s.Layers {
		if layer.Kind != model.SpecularMaps {
			switches[string(layer.Kind)] = true
		}
		for _, declared := range layerParameters[layer.Kind] {
			switch given := layer.Factors[declared.Name]; {
			case len(given) == 1:
				values[declared.Name] = given[0]
			case given != nil:
				values[declared.Name] = given
			case declared.Default != nil:
				values[declared.Name] = declared.Default
			}
		}
	}
	if len(switches) > 0 {
		payload["staticSwitches"] = switches
	}
}
