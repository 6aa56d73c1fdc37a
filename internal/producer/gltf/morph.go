package gltf

import "strings"

// targetCount returns how many morph targets a mesh has in the file.
func (p *plan) targetCount(mesh int) (count int) {
	for _, primitive := range p.Meshes[mesh].Primitives {
		count = max(count, len(primitive.Targets))
	}
	return count
}

// morphCount returns how many of them are shipped.
func (c *conversion) morphCount(mesh int) int {
	if c.studio {
		return 0
	}
	return min(c.targetCount(mesh), maxMorphTargets)
}

// morphTargets joins the primitives' targets. A channel that any has is zero for the rest.
func morphTargets(primitives []*primitive, count int) []record {
	targets := make([]record, count)
	for i := range targets {
		targets[i] = record{}
		for channel, attribute := range morphAttributes {
			joined, used := []float32{}, channel == 0 // the engine refuses a target with no channel
			for _, p := range primitives {
				var own []float32
				if i < len(p.morphs) {
					own = p.morphs[i][channel]
				}
				joined, used = append(joined, resized(own, 3*p.Count)...), used || own != nil
			}
			if attribute == "TANGENT" {
				joined = widen(joined, 0)
			}
			if used {
				targets[i][strings.ToLower(attribute)] = joined
			}
		}
	}
	return targets
}

// resized returns a copy of list that is cut, or filled with zeros, to a length.
func resized(list []float32, length int) []float32 {
	result := make([]float32, length)
	copy(result, list)
	return result
}
