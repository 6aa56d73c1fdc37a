package mesh

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/packcook/packcook/internal/asset/model"
)

// maxInfluences is how many joints the engine blends on one vertex.
const maxInfluences = 4

// harmlessWeight is the share of a vertex's weight that may go with its weakest joints. The joints that are left lie
// near those, so a vertex strays by far less than this share of their motion.
const harmlessWeight = 1.0 / 3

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
	var unweighted bool
	var mostLost float64
	for vertex := range p.Count {
		var err error
		influences, err = l.appendInfluences(influences[:0], p, vertex)
		if err != nil {
			return err
		}
		if len(influences) > maxInfluences {
			slices.SortStableFunc(influences, func(a, b influence) int { return cmp.Compare(b.weight, a.weight) })
			if lost := totalWeight(influences[maxInfluences:]); lost > 0 {
				mostLost = max(mostLost, lost/totalWeight(influences))
			}
			influences = influences[:maxInfluences]
		}
		first := maxInfluences * vertex
		if !storeNormalized(influences, joints[first:], weights[first:]) {
			unweighted = true
		}
	}
	p.Joints = joints
	p.Weights = weights
	if unweighted {
		l.log.Repair(p.label, "weights on every vertex of a skinned mesh",
			"vertices with no weights, which now follow the first joint")
	}
	return l.reportLostWeight(p, mostLost)
}

func (l *lowering) reportLostWeight(p *primitive, share float64) error {
	const expected = "at most four joints on a vertex"
	if share > harmlessWeight {
		actual := fmt.Sprintf("a vertex with %.0f%% of its weight on its fifth and later joints", 100*share)
		if fault := l.log.Exceed(l.WeakInfluences, p.label, expected, actual, "the four strongest are kept"); fault != nil {
			return fault
		}
	} else if share > 0 {
		l.log.Drop(p.label, expected, "more than four joints on a vertex, of which the four strongest are kept")
	}
	return nil
}

func totalWeight(influences []influence) float64 {
	var sum float64
	for _, each := range influences {
		sum += float64(each.weight)
	}
	return sum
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
	sum := totalWeight(influences)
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

// mapJoints gives the joints the numbers that they ship with. The list is the one that limitInfluences made.
func (l *lowering) mapJoints(p *primitive) {
	if l.JointMap == nil {
		return
	}
	for i, joint := range p.Joints {
		p.Joints[i] = l.JointMap[joint]
	}
}

// JointWeights returns how much weight a mesh puts on each of its JointCount joints, once it is lowered. Its harmless
// faults are not reported, since Lower will find them again.
func JointWeights(ctx context.Context, source *model.Mesh, options Options, file *model.Source) ([]float64, error) {
	l := &lowering{Options: options, log: file.NewLog()}
	totals := make([]float64, options.JointCount)
	for _, drawn := range source.Drawn() {
		p, err := l.load(ctx, drawn)
		if err != nil {
			return nil, err
		}
		for i, joint := range p.Joints {
			totals[joint] += float64(p.Weights[i])
		}
	}
	return totals, nil
}
