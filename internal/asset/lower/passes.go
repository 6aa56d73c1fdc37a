package lower

import "github.com/packcook/packcook/internal/asset/model"

// The engine's passes.
const (
	forwardPass  = "Forward"
	deferredPass = "Deferred"
	shadowPass   = "ShadowCaster"
)

// The engine's queues, which are drawn in this order.
const (
	opaqueQueue = 2000
	maskQueue   = 2450
	blendQueue  = 3000
)

// passes returns the forward pass, and for current those of the deferred path and of shadow maps.
func (l *lowering) passes(s shading) []record {
	module := l.shaderModule(s)
	passes := []record{s.pass(forwardPass, record{"module": module})}
	if l.studio {
		return passes
	}
	if s.unlit {
		shadow := record{"module": module, "vertexEntry": "vs_shadow", "fragmentEntry": "fs_shadow"}
		return append(passes, s.pass(shadowPass, shadow))
	}
	// The deferred path has no room for layers.
	if s.Alpha != model.Blend && len(s.Layers) == 0 {
		passes = append(passes, s.pass(deferredPass, record{"module": module, "fragmentEntry": "fs_gbuffer"}))
	}
	shadow := record{"module": "forgeax::default-shadow-caster", "fragmentEntry": "fs_shadow"}
	return append(passes, s.pass(shadowPass, shadow))
}

func (l *lowering) shaderModule(s shading) string {
	switch {
	case s.unlit && l.studio:
		return "forgeax::default-unlit"
	case s.unlit:
		return "forgeax_material::unlit"
	case s.skinned:
		return "forgeax::pbr-skin"
	}
	return "forgeax::default-standard-pbr"
}

func (s shading) pass(name string, program record) record {
	state := record{"tags": record{"LightMode": name}}
	if s.DoubleSided {
		state["cullMode"] = "none"
	}
	switch {
	case name == shadowPass:
	case s.Alpha == model.Blend:
		state["queue"] = blendQueue
		state["depthWriteEnabled"] = false
		state["blend"] = record{"color": blendOver("src-alpha"), "alpha": blendOver("one")}
	case s.Alpha == model.Mask:
		state["queue"] = maskQueue
	default:
		state["queue"] = opaqueQueue
	}
	return record{"name": name, "program": program, "renderState": state}
}

func blendOver(sourceFactor string) record {
	return record{"srcFactor": sourceFactor, "dstFactor": "one-minus-src-alpha", "operation": "add"}
}
