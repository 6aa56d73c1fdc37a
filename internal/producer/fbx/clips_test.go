package fbx_test

import (
	"math"
	"testing"

	"github.com/packcook/packcook/internal/testkit/fbxfile"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestEachStyleOfKey(t *testing.T) {
	// Both weights are 0.9, and the slopes are 0.
	heavy := [4]float32{2: math.Float32frombits(8999<<16 | 8999)}
	for name, c := range map[string]struct {
		style fbxfile.Style
		want  map[float32]float32
	}{
		"linear":        {fbxfile.Linear, map[float32]float32{0.25: 2, 1.5: 16}},
		"constant":      {fbxfile.Style{Flags: 2}, map[float32]float32{0.99: 0, 1: 8, 1.99: 8}},
		"constant next": {fbxfile.Style{Flags: 0x102}, map[float32]float32{0: 0, 0.01: 8, 1: 8, 1.01: 24}},
		"set slopes":    {fbxfile.Style{Flags: 0x408, Data: [4]float32{16, -8}}, map[float32]float32{0.5: 7}},
		"automatic":     {fbxfile.Style{Flags: 0x2108}, map[float32]float32{0.5: 3.5, 1.5: 15.5}},
		"no overshoot":  {fbxfile.Style{Flags: 0x6108}, map[float32]float32{0.5: 2.5, 1.5: 17.5}},
		"full tension":  {fbxfile.Style{Flags: 0x208, Data: [4]float32{1}}, map[float32]float32{0.2: 0.832}},
		"weighted":      {fbxfile.Style{Flags: 0x3000408, Data: heavy}, map[float32]float32{0.4: 1.149, 0.5: 4}},
	} {
		s, node, _ := withTriangle()
		_, layer := s.Stack("Move", 0, 2)
		s.Animate(layer, node.Set(translation, 0, 7, 0), translation, "X", c.style, 0, 8, 24)
		channel := open(t, s, nil).Clips[0].Channels[0]
		for time, want := range c.want {
			expectNear(t, name+" at "+JSON(time), valueAt(channel, time), []float32{want, 7, 0})
		}
	}
}

func TestACurveGoesOnPastItsKeys(t *testing.T) {
	for mode, want := range map[byte][]float32{'C': {10, 10}, 'K': {12, 22}, 'R': {2, 2}, 'M': {8, 2}, 'A': {12, 22}} {
		s, node, _ := withTriangle()
		_, layer := s.Stack("Loop", 1, 3)
		s.Animate(layer, node, translation, "X", fbxfile.Linear, 0, 10).Add("Post-Extrapolation").Add("Type", mode)
		// The clip's own time starts with its stack.
		channel := open(t, s, nil).Clips[0].Channels[0]
		expectNear(t, string(rune(mode)), []float32{valueAt(channel, 0.2)[0], valueAt(channel, 1.2)[0]}, want)
	}
}

func TestAWholeTurnAboutAPivotIsKept(t *testing.T) {
	s, node, _ := withTriangle()
	_, layer := s.Stack("Spin", 0, 1)
	s.Animate(layer, node.Set("RotationPivot", 3, 0, 0), rotation, "Z", fbxfile.Linear, 0, 360)
	expectNear(t, "half way", playing(open(t, s, nil), 0.5).corners()[:3], []float32{5, 0, 0})
}

func TestOnlyKeysThatMatterShip(t *testing.T) {
	s, node, _ := withTriangle()
	_, layer := s.Stack("Slide", 0, 4)
	s.Animate(layer, node, translation, "X", fbxfile.Linear, 0, 5, 5, 5, 5)
	s.Animate(layer, node, rotation, "X", fbxfile.Linear, 9, 9, 9, 9, 9)
	s.Animate(layer, node, "Visibility", "Visibility", fbxfile.Linear, 1, 0)
	parsed := open(t, s, nil)
	var times [][]float32
	for _, channel := range parsed.Clips[0].Channels {
		times = append(times, Must(channel.Keys.LoadTimes()))
	}
	expectNear(t, "the times", times, [][]float32{{0, 1, 4}, {0, 4}})
	expectMentions(t, parsed.Warnings.Text(), `"Slide" has keys for Visibility`)
}

func TestAConstraintIsNotLeftOutInSilence(t *testing.T) {
	s, _, _ := withTriangle()
	s.Object("Constraint", "Rig", "Character")
	if said := open(t, s, nil).Warnings.Text(); said != "" {
		t.Errorf("a character's definition gives %s", said)
	}
	s.Object("Constraint", "Look", "Aim")
	expectMentions(t, open(t, s, nil).Warnings.Text(), "has constraints")
}

func TestLayersBlend(t *testing.T) {
	type properties map[string]int
	for name, c := range map[string]struct {
		property, component string
		layer               properties
		base, above         float32
		want                []float32
	}{
		"added":         {translation, "X", properties{"Weight": 25}, 4, 8, []float32{7, 0, 0}},
		"replaced":      {translation, "X", properties{"Weight": 25, "BlendMode": 1}, 4, 8, []float32{6, 0, 0}},
		"mute":          {translation, "X", properties{"Mute": 1}, 4, 8, []float32{5, 0, 0}},
		"scaled":        {scaling, "X", properties{"Weight": 50}, 2, 9, []float32{6, 0, 0}},
		"scales added":  {scaling, "X", properties{"ScaleAccumulationMode": 1}, 2, 9, []float32{11, 0, 0}},
		"turned on":     {rotation, "Z", properties{"Weight": 30}, 120, 100, []float32{-0.866, 0.5, 0}},
		"turned partly": {rotation, "Y", properties{"Weight": 50, "BlendMode": 1}, 60, 120, []float32{0, 0, -1}},
	} {
		s, node, _ := withTriangle()
		stack, base := s.Stack("Layers", 0, 1)
		above := s.Object("AnimationLayer", "", "").In(stack)
		for property, value := range c.layer {
			above.Set(property, value)
		}
		s.Animate(base, node, c.property, c.component, fbxfile.Linear, c.base)
		s.Animate(above, node, c.property, c.component, fbxfile.Linear, c.above)
		expectNear(t, name, playing(open(t, s, nil), 0).corners()[:3], c.want)
	}
}
