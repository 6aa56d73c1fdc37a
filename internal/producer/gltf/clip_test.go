package gltf_test

import (
	"math"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// animate adds a clip of one channel.
func animate(m *Model, node int, path, interpolation string, times, values []float32) {
	m.Add("animations", Object{"samplers": []Object{}, "channels": []Object{}})
	addChannel(m, node, path, interpolation, times, values)
}

// addChannel adds one to the last clip.
func addChannel(m *Model, node int, path, interpolation string, times, values []float32) {
	clips := m.JSON["animations"].([]Object)
	clip := clips[len(clips)-1]
	samplers := clip["samplers"].([]Object)
	elements := map[string]string{"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3", "weights": "SCALAR"}[path]
	clip["samplers"] = append(samplers, Object{
		"input":         m.Accessor("SCALAR", times),
		"output":        m.Accessor(elements, values),
		"interpolation": interpolation,
	})
	channel := Object{"sampler": len(samplers), "target": Object{"node": node, "path": path}}
	clip["channels"] = append(clip["channels"].([]Object), channel)
}

func (c *cooked) curve(clip string, channel int) any {
	return At(c.payload(clip), "channels", channel, "sampler")
}

func TestCubicSpline(t *testing.T) {
	m := NewModel()
	// It goes from 0 to 1 in two seconds, leaving at 3 a second and arriving at rest.
	keys := []float32{0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0}
	animate(m, m.Root(Object{}), "translation", "CUBICSPLINE", []float32{1, 3}, keys)
	results := both(t, m)
	current := results[0]
	current.near("current", current.curve("animation-clip", 0), Object{"interpolation": "CUBICSPLINE", "output": keys})

	studio := results[1]
	curve := studio.curve("animation-clip", 0)
	studio.near("the interpolation", At(curve, "interpolation"), "LINEAR")
	times := floats(At(curve, "input"))
	values := floats(At(curve, "output"))
	studio.near("its ends", []float32{times[0], times[len(times)-1]}, []int{1, 3})
	for i := range len(times) - 1 {
		s := ((times[i]+times[i+1])/2 - 1) / 2
		got := (values[3*i] + values[3*i+3]) / 2
		want := 6*(s*s*s-2*s*s+s) + (3*s*s - 2*s*s*s)
		if math.Abs(float64(got-want)) > 0.01 {
			t.Errorf("at %g: got %g, want %g", s, got, want)
		}
	}
}

func TestKeysBeforeZeroKeepTheirSpeedAndStayInStep(t *testing.T) {
	m := NewModel()
	node := m.Root(Object{})
	animate(m, node, "scale", "LINEAR", []float32{0, 1}, []float32{1, 1, 1, 2, 2, 2})
	addChannel(m, node, "translation", "LINEAR", []float32{-1, -0.5, 1}, []float32{0, 0, 0, 1, 0, 0, 4, 0, 0})
	for _, c := range newProject(t, Files{"m.glb": m.GLB()}).cookBoth() {
		c.warns("plays 1 seconds later")
		c.near("the later channel", At(c.curve("animation-clip", 0), "input"), []int{1, 2})
		c.near("the earlier channel", At(c.curve("animation-clip", 1), "input"), []float32{0, 0.5, 2})
		c.near("the duration", At(c.payload("animation-clip"), "duration"), 2)
	}
}
