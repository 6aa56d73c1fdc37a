package motion

import (
	"context"
	"math"
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

const (
	// leastReach is the share of a tree's size that any node is taken to carry, since a game may attach things to it.
	leastReach = 1.0 / 8
	// slackOfParts is how far one number of a rotation, a scale or a weight may be off, in tolerances.
	slackOfParts = 4

	// A tree holds a pose for each of its nodes at each sample. If its channels have unrelated times, that is quadratic,
	// so a tree that needs more than these many stays exact.
	freePoses, posesPerKey = 1 << 20, 4
)

// A tree is a node that a clip moves, with no such node above it, and the nodes below it that lead to others.
type tree struct {
	*Rig
	// branches has parents before their children.
	branches []*branch
	// times are those of the samples.
	times []float32
	size  float64
}

// A branch is one node of a tree. Its lists have an element for each sample.
type branch struct {
	node     int
	parent   *branch
	channels []*Channel
	// still holds what the node carries, but for the branches below it. reach holds those too.
	still ball
	reach []ball
	// poses are the local transforms. They are exact at first, and follow the channels as those are reduced.
	poses []geometry.Transform
	// exact and reduced are the transforms in the world.
	exact, reduced []affine
	// demandBelow is the largest sum of demands on a path down from the branch, and spent is the share of the squared
	// tolerance that it and those above it were given.
	demandBelow, spent float64
}

func (r *Rig) newTree(top int, moving map[int][]*Channel, leads map[int]bool) *tree {
	t := &tree{Rig: r, branches: []*branch{{node: top}}, size: r.limbs[top].size()}
	// The list grows while it is walked.
	for i := 0; i < len(t.branches); i++ {
		b := t.branches[i]
		l := &r.limbs[b.node]
		b.channels = moving[b.node]
		b.still = l.own
		if l.stretch > 0 {
			b.still = b.still.with(ball{radius: leastReach * t.size / l.stretch})
		}
		for _, child := range r.Nodes[b.node].Children {
			if leads[child] {
				t.branches = append(t.branches, &branch{node: child, parent: b})
			} else {
				b.still = b.still.with(r.wholeAtRest(child))
			}
		}
	}
	return t
}

// reduce takes the tolerance as a share of the tree's size.
func (t *tree) reduce(ctx context.Context, tolerance float64) error {
	var channels []*Channel
	keyCount := 0
	for _, b := range t.branches {
		for _, c := range b.channels {
			channels = append(channels, c)
			keyCount += len(c.Times)
		}
	}
	t.times = sampleTimes(channels)
	if t.size == 0 || len(t.times)*len(t.branches) > freePoses+posesPerKey*keyCount {
		return nil
	}
	for _, b := range t.branches {
		t.pose(b)
	}
	for _, b := range slices.Backward(t.branches[1:]) {
		b.passUp()
	}
	for _, b := range t.branches {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		t.reduceBranch(b, tolerance*t.size)
	}
	return nil
}

// pose samples a branch's channels as they are.
func (t *tree) pose(b *branch) {
	b.poses = slices.Repeat([]geometry.Transform{t.Nodes[b.node].Transform}, len(t.times))
	b.reach = slices.Repeat([]ball{b.still}, len(t.times))
	for _, c := range b.channels {
		b.follow(c, c.valuesAt(t.times))
	}
}

// follow puts the values of a channel into the poses.
func (b *branch) follow(c *Channel, values []float32) {
	for sample := range b.poses {
		set(&b.poses[sample], c.Property, values[sample*c.Size:])
	}
}

func set(pose *geometry.Transform, property model.Property, value []float32) {
	switch property {
	case model.Translation:
		pose.Translation = geometry.At(value, 0)
	case model.Rotation:
		pose.Rotation = [4]float32(value)
	case model.Scale:
		pose.Scale = geometry.At(value, 0)
	}
}

// passUp tells a branch's parent of its reach and its demand.
func (b *branch) passUp() {
	for sample := range b.poses {
		local := affineOf(&b.poses[sample])
		b.parent.reach[sample] = b.parent.reach[sample].with(b.reach[sample].under(&local))
	}
	b.parent.demandBelow = max(b.parent.demandBelow, b.demandBelow+demand(b.channels...))
}

// demand is how much some channels gain from a larger tolerance. That goes by their numbers of keys.
func demand(channels ...*Channel) float64 {
	keys := 0
	for _, c := range channels {
		keys += len(c.Times)
	}
	return float64(keys)
}

// reduceBranch needs the branch's parent to be reduced. The tolerance is a distance in the world.
//
// Each channel may take the error of all that hangs from its node up to an allowance, which includes the errors of the
// channels before it. Those point in unrelated directions, so it is their squares that add up and are shared out.
func (t *tree) reduceBranch(b *branch, tolerance float64) {
	exactAbove, reducedAbove := t.worldsAbove(b)
	b.exact = b.worlds(exactAbove)
	if b.parent != nil {
		b.spent = b.parent.spent
	}
	for i, c := range b.channels {
		if t.limbs[b.node].aims {
			break
		}
		b.spent += float64((1 - b.spent) * (demand(c) / (demand(b.channels[i:]...) + b.demandBelow)))
		allowance := tolerance * math.Sqrt(b.spent)
		f := &fit{Channel: c, times: t.times, exact: c.valuesAt(t.times), slack: t.slackOf(c), binary: t.Binary}
		f.judge = func(sample int, value []float32) bool {
			pose := b.poses[sample]
			set(&pose, c.Property, value)
			local := affineOf(&pose)
			world := reducedAbove[sample].after(&local)
			return distance(&world, &b.exact[sample], b.reach[sample]) <= allowance
		}
		f.run()
		b.follow(c, c.valuesAt(t.times))
	}
	b.reduced = b.worlds(reducedAbove)
}

// worldsAbove returns the transforms of a branch's parent.
func (t *tree) worldsAbove(b *branch) (exact, reduced []affine) {
	if b.parent != nil {
		return b.parent.exact, b.parent.reduced
	}
	atRest := slices.Repeat([]affine{t.above(b.node).world}, len(t.times))
	return atRest, atRest
}

func (b *branch) worlds(above []affine) []affine {
	worlds := make([]affine, len(above))
	for sample := range worlds {
		local := affineOf(&b.poses[sample])
		worlds[sample] = above[sample].after(&local)
	}
	return worlds
}

// slackOf returns the most that one number of a channel may be off.
func (t *tree) slackOf(c *Channel) float64 {
	switch c.Property {
	case model.Translation:
		return t.tolerance * t.size / t.above(c.Node).stretch
	case model.Scale:
		return slackOfParts * t.tolerance * largest(c.Values)
	}
	return slackOfParts * t.tolerance
}
