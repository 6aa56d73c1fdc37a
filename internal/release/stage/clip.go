package stage

import (
	"math"
	"slices"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/pack/authored"
)

// A Clip moves the nodes of any stage that has its targets.
type Clip struct {
	Seconds float64
	// channels are by the id of their target.
	channels map[string][]channel
}

type channel struct {
	property, interpolation string
	times, values           []float32
}

// ReadClip reads an animation clip.
func ReadClip(r *release.Release, a *release.Asset) (*Clip, error) {
	shipped, err := r.Shipped(a)
	if err != nil {
		return nil, err
	}
	value := kind.Raise(a.Kind, shipped)
	clip := &Clip{Seconds: authored.As[float64](value.Get("duration")), channels: map[string][]channel{}}
	for _, fields := range value.Objects("channels") {
		sampler := fields.Object("sampler")
		c := channel{
			property:      fields.Text("property"),
			interpolation: sampler.Text("interpolation"),
			times:         authored.Numbers[float32](sampler.Get("input")),
			values:        authored.Numbers[float32](sampler.Get("output")),
		}
		if len(c.times) > 0 {
			target := fields.Text("targetId")
			clip.channels[target] = append(clip.channels[target], c)
		}
	}
	return clip, nil
}

// Moves reports whether a clip has a channel for any of the stage's entities.
func (s *Stage) Moves(clip *Clip) bool {
	return slices.ContainsFunc(s.nodes, func(n node) bool { return clip.channels[n.targetID] != nil })
}

// apply returns the pose that a node has at some time. c may be nil.
func (c *Clip) apply(n *node, seconds float32) pose {
	p := n.pose
	if c == nil {
		return p
	}
	for _, channel := range c.channels[n.targetID] {
		switch value := channel.at(seconds); channel.property {
		case "translation":
			copy(p.translation[:], value)
		case "rotation":
			copy(p.rotation[:], value)
		case "scale":
			copy(p.scale[:], value)
		case "weights":
			p.morphWeights = value
		}
	}
	return p
}

// at returns the channel's value, which holds still before its first key and after its last.
func (c *channel) at(seconds float32) []float32 {
	// A key of a cubic spline has a tangent before its value, and one after it.
	slots, valueSlot := 1, 0
	if c.interpolation == "CUBICSPLINE" {
		slots, valueSlot = 3, 1
	}
	size := len(c.values) / len(c.times) / slots
	slot := func(key, slot int) []float32 { return c.values[(key*slots+slot)*size:][:size] }

	next, isOnKey := slices.BinarySearch(c.times, seconds)
	switch {
	case isOnKey || next == 0:
		return slot(next, valueSlot)
	case next == len(c.times) || c.interpolation == "STEP":
		return slot(next-1, valueSlot)
	}
	span := c.times[next] - c.times[next-1]
	t := (seconds - c.times[next-1]) / span
	from, to := slot(next-1, valueSlot), slot(next, valueSlot)
	value := make([]float32, size)
	switch {
	case slots == 3:
		addScaled(value, from, (1+2*t)*(1-t)*(1-t))
		addScaled(value, slot(next-1, 2), span*t*(1-t)*(1-t))
		addScaled(value, to, t*t*(3-2*t))
		addScaled(value, slot(next, 0), span*t*t*(t-1))
	case c.property == "rotation":
		fromShare, toShare := slerpShares(from, to, t)
		addScaled(value, from, fromShare)
		addScaled(value, to, toShare)
	default:
		addScaled(value, from, 1-t)
		addScaled(value, to, t)
	}
	return value
}

// slerpShares returns how much of two rotations makes the one that lies a part of the shorter way between them.
func slerpShares(from, to []float32, t float32) (fromShare, toShare float32) {
	cosine := 0.0
	for i := range from {
		cosine += float64(from[i] * to[i])
	}
	angle := max(math.Acos(min(math.Abs(cosine), 1)), 1e-4)
	share := func(part float32) float64 { return math.Sin(float64(part)*angle) / math.Sin(angle) }
	return float32(share(1 - t)), float32(math.Copysign(share(t), cosine))
}

// addScaled adds a multiple of a list to another, as far as both go.
func addScaled(sum, list []float32, factor float32) {
	for i, value := range list[:min(len(list), len(sum))] {
		sum[i] += factor * value
	}
}
