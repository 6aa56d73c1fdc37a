package gltf

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/pack"
)

type influence struct {
	joint  uint16
	weight float32
}

// readInfluences gives each vertex its four strongest joints, with weights that sum to 1.
func (t *task) readInfluences(p *primitive, jointCount int) error {
	var jointSets, weightSets [][]float32
	for set := 0; ; set++ {
		joints, err := t.attribute(p, p.source.Attributes, ".attributes", "JOINTS_"+strconv.Itoa(set), "VEC4")
		if err != nil {
			return err
		}
		weights, err := t.attribute(p, p.source.Attributes, ".attributes", "WEIGHTS_"+strconv.Itoa(set), "VEC4")
		if err != nil {
			return err
		}
		if len(joints.Values) != len(weights.Values) {
			return t.Fault(pack.CodeGLTFInvalid, p.where+".attributes", fmt.Sprintf("JOINTS_%d and WEIGHTS_%[1]d together", set), "one of them")
		} else if joints.Values == nil {
			break
		}
		jointSets, weightSets = append(jointSets, joints.Values), append(weightSets, weights.Values)
	}
	p.Joints, p.Floats[meshbin.WeightsAt] = make([]uint16, 4*p.Count), make([]float32, 4*p.Count)
	var all []influence
	trimmed, unweighted := false, false
	for first := 0; first < 4*p.Count; first += 4 {
		all = all[:0]
		for set, joints := range jointSets {
			for i, joint := range joints[first : first+4] {
				weight := max(weightSets[set][first+i], 0)
				if known := joint >= 0 && joint < float32(jointCount); !known && weight > 0 {
					return t.Fault(pack.CodeGLTFBounds, fmt.Sprintf("%s.attributes.JOINTS_%d", p.where, set), fmt.Sprintf("joints below the %d of its skin", jointCount), fmt.Sprint(joint))
				} else if !known {
					joint = 0
				}
				all = append(all, influence{uint16(joint), weight})
			}
		}
		if len(all) > 4 {
			slices.SortStableFunc(all, func(a, b influence) int { return cmp.Compare(b.weight, a.weight) })
			trimmed, all = trimmed || all[4].weight > 0, all[:4]
		}
		unweighted = !normalise(all, p.Joints[first:], p.Floats[meshbin.WeightsAt][first:]) || unweighted
	}
	if trimmed {
		t.drop(p.where, "at most four joints on a vertex", "more, of which the four strongest are kept")
	}
	if unweighted {
		t.repair(p.where, "weights on every vertex of a skinned mesh", "vertices with none, which now follow the first joint")
	}
	return nil
}

// normalise stores one vertex's influences, and reports whether they had any weight.
func normalise(influences []influence, joints []uint16, weights []float32) bool {
	var sum float64
	for _, i := range influences {
		sum += float64(i.weight)
	}
	if sum == 0 {
		weights[0] = 1 // with no weight it would collapse to the origin
		return false
	}
	if sum > 0.9999 && sum < 1.0001 {
		sum = 1 // leave good weights as they are
	}
	for at, i := range influences {
		joints[at], weights[at] = i.joint, float32(float64(i.weight)/sum)
	}
	return true
}
