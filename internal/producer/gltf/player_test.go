package gltf_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/codec/geometry"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// A player animates a cooked scene as the engine does. It shares no code with the reduction of keys.
type player struct {
	actors []*actor
	// clips has the channels of each clip, by its key.
	clips map[string][]playedChannel
}

// An actor is an entity. Its parent comes before it.
type actor struct {
	parent *actor
	// rest and pose hold each property that a channel can change.
	rest, pose map[string][]float32
	world      matrix

	mesh   mesh
	morphs [][]float32
	joints []*actor
	binds  []float32
}

type playedChannel struct {
	target                  *actor
	property, interpolation string
	times, values           []float32
}

func (c *cooked) player(scene string) *player {
	p := &player{clips: map[string][]playedChannel{}}
	byName, byTarget := map[any]*actor{}, map[any]*actor{}
	for id := 0; c.components(scene, id) != nil; id++ {
		entity := c.components(scene, id)
		a := c.actor(scene, entity)
		if parent := At(entity, "ChildOf", "parent"); parent != nil {
			a.parent = p.actors[Must(strconv.Atoi(strings.TrimPrefix(fmt.Sprint(parent), "node-")))]
		}
		byName[At(entity, "Name", "value")] = a
		byTarget[At(entity, "AnimationTargetId", "value")] = a
		p.actors = append(p.actors, a)
	}
	for id, a := range p.actors {
		if guid := At(c.components(scene, id), "Skin", "skeleton"); guid != nil {
			a.binds = floats(At(c.payload(c.keyOf(guid)), "inverseBindMatrices"))
			for _, path := range c.pathsOfSkin(scene, guid) {
				names := strings.Split(path.(string), "/")
				a.joints = append(a.joints, byName[names[len(names)-1]])
			}
		}
	}
	for key := range c.assets {
		channels, _ := At(c.payload(key), "channels").([]any)
		for _, channel := range channels {
			p.clips[key] = append(p.clips[key], playedChannel{
				target:        byTarget[At(channel, "targetId")],
				property:      At(channel, "property").(string),
				interpolation: At(channel, "sampler", "interpolation").(string),
				times:         c.keys(key, At(channel, "sampler", "input")),
				values:        c.keys(key, At(channel, "sampler", "output")),
			})
		}
	}
	return p
}

// keys returns a clip's list of numbers, or those that a window into its samples stands for.
func (c *cooked) keys(clip string, list any) []float32 {
	offset, isWindow := At(list, "offset").(float64)
	if !isWindow {
		return floats(list)
	}
	samples := geometry.FromBytes[float32](c.assets[clip].Artifacts["animation-clip/samples.bin"])
	return samples[int(offset):][:int(At(list, "count").(float64))]
}

func (c *cooked) pathsOfSkin(scene string, skeleton any) []any {
	skins := At(c.payload(scene), "skinGuids").([]any)
	found := slices.IndexFunc(
		skins,
		func(skin any) bool { return At(c.payload(c.keyOf(skin)), "skeletonGuid") == skeleton },
	)
	return At(c.payload(c.keyOf(skins[found])), "jointPaths").([]any)
}

func (c *cooked) actor(scene string, entity any) *actor {
	a := &actor{rest: map[string][]float32{
		"translation": floats(At(entity, "Transform", "pos")),
		"rotation":    floats(At(entity, "Transform", "quat")),
		"scale":       floats(At(entity, "Transform", "scale")),
	}}
	if handle := At(entity, "MeshFilter", "assetHandle"); handle != nil {
		a.mesh = c.mesh(c.ref(scene, handle))
		targets, _ := a.mesh.facts["morphTargets"].([]any)
		for _, target := range targets {
			a.morphs = append(a.morphs, floats(At(target, "position")))
		}
	}
	return a
}

// verticesAt returns where all the vertices are at a time of a clip. A clip that does not exist leaves them at rest.
func (p *player) verticesAt(clip string, time float64) (vertices []geometry.Vector) {
	for _, a := range p.actors {
		a.pose = map[string][]float32{"translation": a.rest["translation"], "rotation": a.rest["rotation"]}
		a.pose["scale"] = a.rest["scale"]
	}
	for _, channel := range p.clips[clip] {
		channel.target.pose[channel.property] = channel.at(time)
	}
	for _, a := range p.actors {
		local := geometry.Transform{
			Translation: geometry.At(a.pose["translation"], 0),
			Rotation:    [4]float32(a.pose["rotation"]),
			Scale:       geometry.At(a.pose["scale"], 0),
		}
		geometry.Normalize(local.Rotation[:])
		a.world = matrixOf(local)
		if a.parent != nil {
			a.world = a.parent.world.times(a.world)
		}
	}
	for _, a := range p.actors {
		vertices = a.appendVertices(vertices)
	}
	return vertices
}

func (a *actor) appendVertices(vertices []geometry.Vector) []geometry.Vector {
	var palette []matrix
	for i, joint := range a.joints {
		palette = append(palette, joint.world.times(matrix(a.binds[16*i:])))
	}
	for vertex, position := range a.mesh.attributes["position"] {
		local := geometry.At(position, 0)
		for target, weight := range a.pose["weights"] {
			local = local.Add(geometry.At(a.morphs[target], uint32(vertex)).Scale(weight))
		}
		if palette == nil {
			vertices = append(vertices, a.world.apply(local, 1))
			continue
		}
		var skinned geometry.Vector
		for i, weight := range a.mesh.attributes["skinWeight"][vertex] {
			joint := int(a.mesh.attributes["skinIndex"][vertex][i])
			skinned = skinned.Add(palette[joint].apply(local, 1).Scale(weight))
		}
		vertices = append(vertices, skinned)
	}
	return vertices
}

// at returns the channel's value at a time.
func (c playedChannel) at(time float64) []float32 {
	size := len(c.values) / len(c.times)
	vector := func(i int) []float32 { return c.values[i*size:][:size] }
	value := vector
	if c.interpolation == "CUBICSPLINE" {
		size /= 3
		value = func(key int) []float32 { return vector(3*key + 1) }
	}
	next := slices.IndexFunc(c.times, func(keyTime float32) bool { return float64(keyTime) > time })
	switch {
	case next < 0:
		return value(len(c.times) - 1)
	case next == 0 || c.interpolation == "STEP":
		return value(max(next-1, 0))
	}
	from, to := value(next-1), value(next)
	span := float64(c.times[next] - c.times[next-1])
	s := (time - float64(c.times[next-1])) / span
	switch {
	case c.interpolation == "CUBICSPLINE":
		arrived := 3*s*s - 2*s*s*s
		tangents := blend(vector(3*next-1), span*s*(1-s)*(1-s), vector(3*next), span*s*s*(s-1))
		return blend(blend(from, 1-arrived, to, arrived), 1, tangents, 1)
	case c.property == "rotation":
		return slerp(from, to, s)
	}
	return blend(from, 1-s, to, s)
}

func slerp(from, to []float32, s float64) []float32 {
	cosine := float64(geometry.At(from, 0).Dot(geometry.At(to, 0)) + from[3]*to[3])
	sign := math.Copysign(1, cosine)
	if sign*cosine > 0.9995 {
		return blend(from, 1-s, to, sign*s)
	}
	angle := math.Acos(sign * cosine)
	return blend(from, math.Sin((1-s)*angle)/math.Sin(angle), to, sign*math.Sin(s*angle)/math.Sin(angle))
}

func blend(a []float32, ofA float64, b []float32, ofB float64) []float32 {
	sum := make([]float32, len(a))
	for i := range sum {
		sum[i] = float32(float64(a[i])*ofA + float64(b[i])*ofB)
	}
	return sum
}

// extentOf returns the longest side of the box of some points.
func extentOf(points []geometry.Vector) float64 {
	var extent float32
	for axis := range 3 {
		var values []float32
		for _, point := range points {
			values = append(values, point.Slice()[axis])
		}
		extent = max(extent, slices.Max(values)-slices.Min(values))
	}
	return float64(extent)
}

// worstStray returns how far two players ever put a vertex apart, as a share of the model's size. It looks at a number
// of evenly spread times in each clip.
func worstStray(exact, reduced *player, looks int) float64 {
	var worst float64
	for clip, channels := range exact.clips {
		var duration float32
		for _, channel := range channels {
			duration = max(duration, slices.Max(channel.times))
		}
		for look := range looks + 1 {
			time := float64(duration) * float64(look) / float64(looks)
			got := reduced.verticesAt(clip, time)
			for vertex, want := range exact.verticesAt(clip, time) {
				worst = max(worst, got[vertex].Sub(want).Length())
			}
		}
	}
	return worst / extentOf(exact.verticesAt("", 0))
}

// keyCount returns that of all the clips.
func (p *player) keyCount() (count int) {
	for _, channels := range p.clips {
		for _, channel := range channels {
			count += len(channel.times)
		}
	}
	return count
}
