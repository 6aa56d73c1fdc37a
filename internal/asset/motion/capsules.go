package motion

import (
	"cmp"
	"math"
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
)

// These are the sizes that the engine's own importer gives capsules, so that a character keeps its shadow.
const (
	maxCapsules = 32
	// A joint with fewer vertices or a smaller radius gets none.
	leastCapsuleVertices = 8
	leastCapsuleRadius   = 0.01
	// endShare of the vertices lie beyond each end, and innerShare of them within the radius. A capsule that stays
	// inside the skin does not darken the mesh itself.
	endShare   = 0.05
	innerShare = 0.25
)

// A Capsule is a simple shape for the vertices of one joint, from which the engine casts soft shadows.
type Capsule struct {
	Joint int
	// Shape is the two ends of its axis and its radius, in the space of the meshes.
	Shape  [7]float32
	volume float64
}

// FitCapsules returns the largest capsules of some meshes that one skin moves, in the order of their joints.
// numberOf gives the number that a joint of the skin ships with, or model.None.
func FitCapsules(source *model.Model, meshes []int, numberOf func(joint int) int) ([]Capsule, error) {
	// Each vertex belongs to its strongest joint.
	clouds := map[int][]vector{}
	for _, mesh := range meshes {
		if len(source.Meshes[mesh].Drawn()) == 0 {
			continue
		}
		s, err := loadShape(source, &source.Meshes[mesh], nil)
		if err != nil {
			return nil, err
		}
		strongest := make([]influence, len(s.vertices))
		for _, each := range s.influences {
			if each.weight > strongest[each.vertex].weight {
				strongest[each.vertex] = each
			}
		}
		for vertex, each := range strongest {
			joint := numberOf(int(each.joint))
			clouds[joint] = append(clouds[joint], s.vertices[vertex].centre)
		}
	}
	delete(clouds, model.None)
	var capsules []Capsule
	for joint, cloud := range clouds {
		if capsule, fits := fitCapsule(cloud); fits {
			capsule.Joint = joint
			capsules = append(capsules, capsule)
		}
	}
	slices.SortFunc(capsules, func(a, b Capsule) int { return cmp.Or(cmp.Compare(b.volume, a.volume), a.Joint-b.Joint) })
	capsules = capsules[:min(len(capsules), maxCapsules)]
	slices.SortFunc(capsules, func(a, b Capsule) int { return a.Joint - b.Joint })
	return capsules, nil
}

func fitCapsule(cloud []vector) (Capsule, bool) {
	if len(cloud) < leastCapsuleVertices {
		return Capsule{}, false
	}
	var sum vector
	for _, point := range cloud {
		sum = sum.plus(point)
	}
	centre := sum.times(1 / float64(len(cloud)))
	axis := longestAxis(cloud, centre)
	var heights, distances []float64
	for _, point := range cloud {
		offset := point.minus(centre)
		heights = append(heights, offset.dot(axis))
		distances = append(distances, offset.minus(axis.times(offset.dot(axis))).length())
	}
	slices.Sort(heights)
	slices.Sort(distances)
	rank := func(share float64) int { return int(share * float64(len(cloud)-1)) }
	radius := distances[rank(innerShare)]
	low, high := heights[rank(endShare)], heights[rank(1-endShare)]
	middle := centre.plus(axis.times((low + high) / 2))
	halfLength := max(float64((high-low)/2)-radius, 0)
	from, to := middle.minus(axis.times(halfLength)), middle.plus(axis.times(halfLength))

	capsule := Capsule{volume: radius * radius * (float64(2*halfLength) + float64(4.0/3*radius))}
	for i, number := range []float64{from.x, from.y, from.z, to.x, to.y, to.z, radius} {
		capsule.Shape[i] = float32(number)
	}
	return capsule, radius >= leastCapsuleRadius && largest(capsule.Shape[:]) <= math.MaxFloat32
}

// longestAxis returns the direction in which some points spread the most. Their scatter matrix is squared until that
// direction is all that is left of it.
func longestAxis(cloud []vector, centre vector) vector {
	var scatter affine
	for _, point := range cloud {
		offset := point.minus(centre)
		scatter.x = scatter.x.plus(offset.times(offset.x))
		scatter.y = scatter.y.plus(offset.times(offset.y))
		scatter.z = scatter.z.plus(offset.times(offset.z))
	}
	for range 6 {
		trace := scatter.x.x + scatter.y.y + scatter.z.z
		if trace == 0 {
			return vector{y: 1}
		}
		scaled := affine{x: scatter.x.times(1 / trace), y: scatter.y.times(1 / trace), z: scatter.z.times(1 / trace)}
		scatter = scaled.after(&scaled)
	}
	byLength := func(a, b vector) int { return cmp.Compare(a.length(), b.length()) }
	longest := slices.MaxFunc([]vector{scatter.x, scatter.y, scatter.z}, byLength)
	return longest.times(1 / longest.length())
}
