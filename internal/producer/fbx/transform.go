package fbx

// An FBX node turns and scales about pivots, between a pre-rotation and a post-rotation. All that still comes to one
// translation, rotation and scale, so no node is added for it.
//
// What does not come to one is a child that takes its parent's scale along its own axes, or not at all, as Maya's
// joints do. While the parent's scale is the same on all axes, the child's can make up for it. Otherwise the parent is
// split: its scale moves to a new node below it, and those children stay above that.

import (
	"math"
	"slices"
)

// The values of the property InheritType, which says how a node takes its parent's scale.
const (
	inheritAlongOwnAxes = 0
	inheritAll          = 1
	inheritAllButParent = 2
)

// The properties of a node that clips change.
const (
	translationProperty = "Lcl Translation"
	rotationProperty    = "Lcl Rotation"
	scalingProperty     = "Lcl Scaling"
)

// A rig is the properties that place a node, with their values at rest.
type rig struct {
	translation, angles, scaling  vector
	rotationOffset, rotationPivot vector
	scalingOffset, scalingPivot   vector
	order                         order
	// before is the inverse of the post-rotation, which acts first. after is the pre-rotation.
	before, after rotation
	inherit       int64
}

func readRig(o *object) rig {
	r := rig{
		translation:    o.vector(translationProperty, vector{}),
		angles:         o.vector(rotationProperty, vector{}),
		scaling:        o.vector(scalingProperty, ones),
		rotationOffset: o.vector("RotationOffset", vector{}),
		rotationPivot:  o.vector("RotationPivot", vector{}),
		scalingOffset:  o.vector("ScalingOffset", vector{}),
		scalingPivot:   o.vector("ScalingPivot", vector{}),
		order:          xyz,
		before:         unturned,
		after:          unturned,
		inherit:        o.integer("InheritType", inheritAll),
	}
	if r.inherit != inheritAlongOwnAxes && r.inherit != inheritAllButParent {
		r.inherit = inheritAll
	}
	if o.integer("RotationActive", 1) == 0 || o.integer("RotationSpaceForLimitOnly", 0) != 0 {
		return r
	}
	if number := o.integer("RotationOrder", 0); number >= 0 && number < int64(len(orders)) {
		r.order = orders[number]
	}
	r.before = xyz.rotation(o.vector("PostRotation", vector{})).inverse()
	r.after = xyz.rotation(o.vector("PreRotation", vector{}))
	return r
}

func (r *rig) hasPivots() bool {
	return r.rotationPivot != vector{} || r.scalingPivot != vector{} || r.scalingOffset != vector{}
}

// geometricTransform places a node's mesh, and not its children.
func (n *node) geometricTransform() matrix {
	turn := xyz.rotation(n.vector("GeometricRotation", vector{}))
	return compose(n.vector("GeometricTranslation", vector{}), turn, n.vector("GeometricScaling", ones))
}

// scaleGiver returns the node whose whole scale this one takes along its own axes, or nil.
func (n *node) scaleGiver() *node {
	for ; n.parent != nil && n.inherit != inheritAll; n = n.parent {
		if n.inherit == inheritAlongOwnAxes {
			return n.parent
		}
	}
	return nil
}

// hasUnevenScale reports whether the node's whole scale is at some time 0, or not the same on all axes.
func (n *node) hasUnevenScale() bool {
	if giver := n.scaleGiver(); !isEven(n.scaling) || giver != nil && giver.isUneven() {
		return true
	}
	return slices.ContainsFunc(n.sources, func(source link) bool {
		return source.property == scalingProperty && !scalesEvenly(source.object, n.scaling)
	})
}

// isEven lets pass the noise that exporters leave in the scales of joints.
func isEven(scale vector) bool {
	const tolerance = 1e-3
	return max(math.Abs(scale[1]-scale[0]), math.Abs(scale[2]-scale[0])) < times(tolerance, math.Abs(scale[0]))
}

// A poser gives the poses of nodes in one clip.
type poser struct {
	space *space
	// tracks is nil for the poses at rest.
	tracks map[target][]blend
	poses  map[*node]*pose
}

func newPoser(space *space, tracks map[target][]blend) *poser {
	return &poser{space: space, tracks: tracks, poses: map[*node]*pose{}}
}

// A pose is one node's transform as a function of time, in the engine's space.
type pose struct {
	node                 *node
	space                *space
	moves, turns, scales track
	// parent is nil unless the node has to make up for its parent's scale, and giver is nil unless it needs that one's.
	parent, giver *pose
}

func (p *poser) of(n *node) *pose {
	if known := p.poses[n]; known != nil {
		return known
	}
	made := &pose{
		node:   n,
		space:  p.space,
		moves:  track{rest: n.translation, blends: p.tracks[target{object: n.object, property: translationProperty}]},
		turns:  track{rest: n.angles, blends: p.tracks[target{object: n.object, property: rotationProperty}]},
		scales: track{rest: n.scaling, blends: p.tracks[target{object: n.object, property: scalingProperty}]},
	}
	if n.parent != nil && n.inherit != inheritAll {
		made.parent = p.of(n.parent)
	}
	if giver := n.scaleGiver(); giver != nil {
		made.giver = p.of(giver)
	}
	p.poses[n] = made
	return made
}

// outerUnit is the unit of the space that the node lies in.
func (p *pose) outerUnit() float64 {
	if p.node.parent == nil {
		return p.space.unit
	}
	return p.node.unit
}

// bypassesParent reports whether the node hangs above the scale of a split parent, and so has to apply that itself.
func (p *pose) bypassesParent() bool { return p.parent != nil && p.parent.node.isSplit() }

// dividesByParent reports whether the node gets a scale from its parent that it must not have.
func (p *pose) dividesByParent() bool {
	return p.parent != nil && !p.parent.node.isSplit() && p.node.inherit == inheritAllButParent
}

func (p *pose) fileRotation(time float64) rotation {
	return p.node.after.after(p.node.order.rotation(p.turns.anglesAt(time))).after(p.node.before)
}

// wholeScale is the node's own scale with what it takes along its own axes.
func (p *pose) wholeScale(time float64) vector {
	if p.giver == nil {
		return p.scales.scaleAt(time)
	}
	return p.scales.scaleAt(time).by(p.giver.wholeScale(time))
}

func (p *pose) wholeScaleTracks() []*track {
	var tracks []*track
	for ; p != nil; p = p.giver {
		tracks = append(tracks, &p.scales)
	}
	return tracks
}

func (p *pose) translation(time float64) vector {
	r := &p.node.rig
	place := p.moves.at(time).plus(r.rotationOffset)
	if r.hasPivots() {
		scaled := r.scalingOffset.plus(r.scalingPivot).minus(r.scalingPivot.by(p.scales.scaleAt(time)))
		place = place.plus(r.rotationPivot).plus(p.fileRotation(time).turn(scaled.minus(r.rotationPivot)))
	}
	if p.bypassesParent() {
		place = place.by(p.parent.wholeScale(time))
	}
	return p.space.direction(place).scaled(p.outerUnit())
}

// translationTracks returns those that translation reads.
func (p *pose) translationTracks() []*track {
	tracks := []*track{&p.moves}
	if p.node.hasPivots() {
		tracks = append(tracks, &p.turns, &p.scales)
	}
	if p.bypassesParent() {
		tracks = append(tracks, p.parent.wholeScaleTracks()...)
	}
	return tracks
}

func (p *pose) rotation(time float64) rotation { return p.space.rotation(p.fileRotation(time)) }

// outerScale changes the unit. It is all the scale of a split node's outer part.
func (p *pose) outerScale() vector { return ones.scaled(p.outerUnit() / p.node.unit) }

// scale is that of the node's inner part.
func (p *pose) scale(time float64) vector {
	scale := p.scales.scaleAt(time)
	switch {
	case p.bypassesParent():
		scale = p.wholeScale(time)
	case p.dividesByParent():
		for axis, unwanted := range p.parent.scales.scaleAt(time) {
			if unwanted != 0 {
				scale[axis] /= unwanted
			}
		}
	}
	if !p.node.isSplit() {
		scale = scale.by(p.outerScale())
	}
	return p.space.scale(scale)
}

// scaleTracks returns those that scale reads.
func (p *pose) scaleTracks() []*track {
	switch {
	case p.bypassesParent():
		return p.wholeScaleTracks()
	case p.dividesByParent():
		return []*track{&p.scales, &p.parent.scales}
	}
	return []*track{&p.scales}
}
