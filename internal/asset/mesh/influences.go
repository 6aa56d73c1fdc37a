package mesh

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// maxInfluences is how many joints the engine blends on one vertex.
const maxInfluences = 4

// An influence is one joint's share of a vertex.
type influence struct {
	joint  uint16
	weight float32
}

// limitInfluences gives each vertex its four strongest joints, with weights that sum to 1.
func (l *lowering) limitInfluences(p *primitive) error {
	joints := make([]uint16, maxInfluences*p.Count)
	weights := make([]float32, maxInfluences*p.Count)
	var influences []influence
	var trimmed, unweighted bool
	for vertex := range p.Count {
		var err error
		influences, err = l.appendInfluences(influences[:0], p, vertex)
		if err != nil {
			return err
		}
		if len(influences) > maxInfluences {
			slices.SortStableFunc(influences, func(a, b influence) int { return cmp.Compare(b.weight, a.weight) })
			trimmed = trimmed || influences[maxInfluences].weight > 0
			influences = influences[:maxInfluences]
		}
		first := maxInfluences * vertex
		if !storeNormalized(influences, joints[first:], weights[first:]) {
			unweighted = true
		}
	}
	p.Joints = joints
	p.Weights = weights
	if trimmed {
		l.log.Drop(p.label, "at most four joints on a vertex",
			"more than four joints on a vertex, of which the four strongest are kept")
	}
	if unweighted {
		l.log.Repair(p.label, "weights on every vertex of a skinned mesh",
			"vertices with no weights, which now follow the first joint")
	}
	return nil
}

// appendInfluences appends those of one vertex. A joint that is out of range passes if it has no weight, since
// exporters pad with any number.
func (l *lowering) appendInfluences(list []influence, p *primitive, vertex int) ([]influence, error) {
	count := len(p.Joints) / p.Count
	for i := count * vertex; i < count*(vertex+1); i++ {
		next := influence{joint: p.Joints[i], weight: max(p.Weights[i], 0)}
		if int(next.joint) >= l.JointCount {
			if next.weight > 0 {
				expected := fmt.Sprintf("joints below the %d of its skin", l.JointCount)
				return nil, l.log.Fault(l.log.Format.OutOfRange, p.label, expected, strconv.Itoa(int(next.joint)))
			}
			next.joint = 0
		}
		list = append(list, next)
	}
	return list, nil
}

// storeNormalized stores one vertex's influences, and reports whether they had any weight.
func storeNormalized(influences []influence, joints []uint16, weights []float32) bool {
	var sum float64
	for _, each := range influences {
		sum += float64(each.weight)
	}
	if sum == 0 {
		// With no weight at all, the vertex would collapse to the origin.
		weights[0] = 1
		return false
	}
	if sum > 0.9999 && sum < 1.0001 {
		// Good weights keep their exact values.
		sum = 1
	}
	for i, each := range influences {
		joints[i] = each.joint
		weights[i] = float32(float64(each.weight) / sum)
	}
	return true
}
