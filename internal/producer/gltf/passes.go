package gltf

import "github.com/packcook/packcook/internal/producer/gltf/model"

// passes returns the forward pass, and for current those of the deferred path and of shadow maps.
func (t *task) passes(source *model.Material, skinned, unlit bool) []record {
	module := "forgeax::default-standard-pbr"
	switch {
	case unlit && t.studio:
		module = "forgeax::default-unlit"
	case unlit:
		module = "forgeax_material::unlit"
	case skinned:
		module = "forgeax::pbr-skin"
	}
	passes := []record{pass("Forward", source, record{"module": module})}
	if t.studio {
		return passes
	}
	if unlit {
		return append(passes, pass("ShadowCaster", source, record{"module": module, "vertexEntry": "vs_shadow", "fragmentEntry": "fs_shadow"}))
	}
	if source.AlphaMode != "BLEND" {
		passes = append(passes, pass("Deferred", source, record{"module": module, "fragmentEntry": "fs_gbuffer"}))
	}
	return append(passes, pass("ShadowCaster", source, record{"module": "forgeax::default-shadow-caster", "fragmentEntry": "fs_shadow"}))
}

func pass(name string, source *model.Material, program record) record {
	state := record{"tags": record{"LightMode": name}}
	if source.DoubleSided {
		state["cullMode"] = "none"
	}
	switch {
	case name == "ShadowCaster":
	case source.AlphaMode == "BLEND":
		over := func(factor string) record {
			return record{"srcFactor": factor, "dstFactor": "one-minus-src-alpha", "operation": "add"}
		}
		state["queue"], state["depthWriteEnabled"], state["blend"] = 3000, false, record{"color": over("src-alpha"), "alpha": over("one")}
	case source.AlphaMode == "MASK":
		state["queue"] = 2450
	default:
		state["queue"] = 2000
	}
	return record{"name": name, "program": program, "renderState": state}
}
