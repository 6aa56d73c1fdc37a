package mesh

import (
	"fmt"

	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/pack"
)

// part arranges a primitive's lists as the binary's writer takes them.
func (p *primitive) part() meshbin.Part {
	part := meshbin.Part{Count: p.Count, Joints: p.Joints, Indices: p.Indices}
	part.Floats[meshbin.PositionAt] = p.Positions
	part.Floats[meshbin.NormalAt] = p.Normals
	part.Floats[meshbin.TangentAt] = p.Tangents
	part.Floats[meshbin.WeightsAt] = p.Weights
	part.Floats[meshbin.ColorAt] = p.Colors
	for set := range meshbin.MaxUVSets {
		part.Floats[meshbin.UVAt(set)] = p.UV(set)
	}
	return part
}

// layout returns the attributes of a vertex: those of any primitive that the target has, and every set of texture
// coordinates that their materials sample.
func (l *lowering) layout(label string, m *Lowered) meshbin.Mask {
	mask := meshbin.Base
	fixed := true
	for i, p := range m.primitives {
		mask |= m.parts[i].Mask() | l.missingUVSets(label, p)
		fixed = fixed && p.Fixed
	}
	if l.JointCount > 0 {
		mask |= meshbin.Skin
	}
	// Version 2 counts its sets, so it cannot have gaps. Fixed vertices keep theirs where they can.
	if l.Target == pack.Studio || !fixed {
		mask = mask.WithoutGaps()
	}
	if l.Target == pack.Studio {
		mask &^= meshbin.Color
	}
	return mask
}

// missingUVSets returns the sets that a primitive's material samples and its vertices lack. They ship as zeros.
func (l *lowering) missingUVSets(label string, p *primitive) meshbin.Mask {
	if p.material == nil {
		return 0
	}
	var missing meshbin.Mask
	for _, texture := range p.material.Textures {
		set := texture.UVSet()
		if p.UV(set) != nil {
			continue
		}
		expected := fmt.Sprintf("the UV set that its material's %s samples", texture.Slot)
		l.log.Repair(label, expected, fmt.Sprintf("no UV set for its material's %s, so that shows one texel", texture.Slot))
		missing |= 1 << meshbin.UVAt(set)
	}
	return missing
}
