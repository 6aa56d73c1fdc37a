package motion

import (
	"context"
	"math"
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
)

// A Channel is a curve that changes one property of one node. Weights are those of the morph targets that ship.
type Channel struct {
	Node     int
	Property model.Property
	Curve
}

// Reduce gives the channels of one clip fewer and shorter keys.
func (r *Rig) Reduce(ctx context.Context, channels []*Channel) error {
	tolerance := shareOfKeys * r.tolerance
	moving := map[int][]*Channel{}
	for _, c := range channels {
		if c.isConstant() {
			c.Curve = constantCurve(c.valueOf(c.key(0)))
		}
		if c.Property == model.Weights {
			r.reduceWeights(c)
			tolerance = (shareOfKeys - shareOfMorphs) * r.tolerance
		} else {
			moving[c.Node] = append(moving[c.Node], c)
		}
	}
	for _, t := range r.treesOf(moving) {
		if err := t.reduce(ctx, tolerance); err != nil {
			return err
		}
	}
	return nil
}

// reduceWeights is simpler than the rest, since the errors of morph targets only add up.
func (r *Rig) reduceWeights(c *Channel) {
	l := &r.limbs[c.Node]
	allowance := shareOfMorphs * r.tolerance * l.size()
	f := &fit{Channel: c, times: sampleTimes([]*Channel{c}), slack: slackOfParts * r.tolerance, binary: r.Binary}
	f.exact = c.valuesAt(f.times)
	f.judge = func(sample int, weights []float32) bool {
		var stray float64
		for target, move := range l.morphMoves {
			stray += float64(move * math.Abs(float64(weights[target]-f.exact[sample*c.Size+target])))
		}
		return stray <= allowance
	}
	f.run()
}

// treesOf groups the nodes that a clip moves, by the topmost of them.
func (r *Rig) treesOf(moving map[int][]*Channel) []*tree {
	// leads marks the nodes that move, or have one below them that does.
	leads := map[int]bool{}
	for node := range moving {
		for ; node != model.None && !leads[node]; node = r.Nodes[node].Parent {
			leads[node] = true
		}
	}
	var pending []int
	for node := range leads {
		if r.Nodes[node].Parent == model.None {
			pending = append(pending, node)
		}
	}
	// Trees share nothing, so their order does not matter.
	var trees []*tree
	for i := 0; i < len(pending); i++ {
		node := pending[i]
		if moving[node] != nil {
			trees = append(trees, r.newTree(node, moving, leads))
			continue
		}
		isStill := func(child int) bool { return !leads[child] }
		pending = append(pending, slices.DeleteFunc(slices.Clone(r.Nodes[node].Children), isStill)...)
	}
	return trees
}
