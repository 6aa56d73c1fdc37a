package fbx_test

import (
	"testing"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/internal/testkit/fbxfile"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestANodesPropertiesPlaceItsMesh(t *testing.T) {
	type properties map[string][]any
	for name, c := range map[string]struct {
		properties properties
		want       []float32
	}{
		"X, then Y": {properties{rotation: {90, 90, 0}}, []float32{0, 0, -1, 1, 0, 0, 0, -1, 0}},
		"Y, then X": {properties{rotation: {90, 90, 0}, "RotationOrder": {3}}, []float32{0, 1, 0, 0, 0, 1, 1, 0, 0}},
		"a pre-rotation comes last": {
			properties{rotation: {90, 0, 0}, "PreRotation": {0, 90, 0}}, []float32{0, 0, -1, 1, 0, 0, 0, -1, 0},
		},
		"a post-rotation is undone first": {
			properties{rotation: {0, 90, 0}, "PostRotation": {-90, 0, 0}}, []float32{0, 0, -1, 1, 0, 0, 0, -1, 0},
		},
		"a pre-rotation that is off": {
			properties{"PreRotation": {0, 90, 0}, "RotationActive": {0}}, []float32{1, 0, 0, 0, 1, 0, 0, 0, 1},
		},
		"a rotation pivot": {
			properties{rotation: {0, 0, 90}, "RotationPivot": {1, 0, 0}, "RotationOffset": {0, 0, 5}},
			[]float32{1, 0, 5, 0, -1, 5, 1, -1, 6},
		},
		"a scaling pivot": {
			properties{scaling: {2, 2, 2}, "ScalingPivot": {1, 0, 0}, "ScalingOffset": {0, 5, 0}},
			[]float32{1, 5, 0, -1, 7, 0, -1, 5, 2},
		},
		"a geometric transform": {
			properties{translation: {0, 9, 0}, "GeometricTranslation": {1, 0, 0}, "GeometricScaling": {2, 1, 1}},
			[]float32{3, 9, 0, 1, 10, 0, 1, 9, 1},
		},
		"a geometric mirror keeps the front outside": {
			properties{"GeometricScaling": {-1, 1, 1}}, []float32{-1, 0, 0, 0, 0, 1, 0, 1, 0},
		},
	} {
		s, node, _ := withTriangle()
		for property, values := range c.properties {
			node.Set(property, values...)
		}
		parsed := open(t, s, nil)
		expectNear(t, name, atRest(parsed).corners(), c.want)
		expectNear(t, name+", nodes", len(parsed.Nodes), 1)
	}
}

func TestUnitsAndAxesGoIntoTheMesh(t *testing.T) {
	for name, c := range map[string]struct {
		frontSign     int
		scene, normal []float32
	}{
		"right-handed": {-1, []float32{0, 0.1, -0.02, -0.02, 0.1, 0, 0, 0.12, 0}, []float32{0.577, 0.577, -0.577}},
		"left-handed":  {1, []float32{0, 0.1, 0.02, 0, 0.12, 0, -0.02, 0.1, 0}, []float32{0.577, 0.577, 0.577}},
	} {
		s, node, _ := withTriangle()
		s.Settings.Set("UnitScaleFactor", 2).Set("UpAxis", 2).Set("FrontAxis", 1).Set("FrontAxisSign", c.frontSign)
		node.Set(translation, 0, 0, 5).Set(rotation, 0, 0, 90)
		parsed := open(t, s, nil)
		expectNear(t, name, atRest(parsed).corners(), c.scene)
		loaded := Must(load(parsed.Meshes[0].Primitives[0]))
		expectNear(t, name+", the mesh alone", loaded.Positions[:3], []float32{0.02, 0, 0})
		expectNear(t, name+", its normal", loaded.Normals[:3], c.normal)
	}
}

func TestBlendersScaleOf100IsUndone(t *testing.T) {
	s, node, _ := withTriangle()
	s.Settings.Set("UnitScaleFactor", 1)
	node.Set(scaling, 100, 100, 100).Set(translation, 200, 0, 0)
	parsed := open(t, s, nil)
	expectNear(t, "the node's scale", parsed.Nodes[0].Transform.Scale, geometry.Identity.Scale)
	expectNear(t, "the scene", atRest(parsed).corners(), []float32{3, 0, 0, 2, 1, 0, 2, 0, 1})
}

func TestTheThreeWaysToInheritScale(t *testing.T) {
	for _, c := range []struct {
		inherit, height, nodes int
		want                   []float32
	}{
		{inherit: 1, height: 3, nodes: 2, want: []float32{2, 3, 0, 0, 0, 0, 2, 0, 2}},
		{inherit: 0, height: 3, nodes: 3, want: []float32{2, 2, 0, -1, 0, 0, 2, 0, 2}},
		{inherit: 2, height: 3, nodes: 3, want: []float32{2, 1, 0, 1, 0, 0, 2, 0, 1}},
		{inherit: 0, height: 2, nodes: 2, want: []float32{2, 2, 0, 0, 0, 0, 2, 0, 2}},
		{inherit: 2, height: 2, nodes: 2, want: []float32{2, 1, 0, 1, 0, 0, 2, 0, 1}},
	} {
		for _, isAnimated := range []bool{false, true} {
			s, child, _ := withTriangle()
			parent := s.Node("Parent").Set(scaling, 2, c.height, 2)
			child.In(parent).Set("InheritType", c.inherit).Set(translation, 1, 0, 0).Set(rotation, 0, 0, 90)
			pose := atRest
			if isAnimated {
				_, layer := s.Stack("Grow", 0, 1)
				s.Animate(layer, parent.Set(scaling, 2, 2, 2), scaling, "Y", fbxfile.Linear, 2, float32(c.height))
				pose = func(m *model.Model) stage { return playing(m, 1) }
			}
			parsed := open(t, s, nil)
			expectNear(t, JSON([]any{c.inherit, c.height, isAnimated}), pose(parsed).corners(), c.want)
			expectNear(t, "the nodes", len(parsed.Nodes), c.nodes)
		}
	}
}

func TestWhatTheAuthorDoesNotSeeIsNotShown(t *testing.T) {
	s := fbxfile.NewScene()
	group := s.Node("Hidden").Set("Visibility", 0)
	levels := s.Object("Model", "Levels", "LodGroup")
	s.Triangle().In(s.Node("Inside").In(group))
	s.Triangle().In(s.Node("Near").In(levels))
	s.Triangle().In(s.Node("Far").In(levels))
	s.Triangle().In(s.Node("Aside").In(levels).Set(translation, 1, 0, 0))
	parsed := open(t, s, nil)
	for _, node := range parsed.Nodes {
		if (node.Mesh != model.None) != (node.Name == "Near") {
			t.Errorf("%s has the mesh %d", node.Name, node.Mesh)
		}
	}
	expectNear(t, "the meshes", len(parsed.Meshes), 4)
	expectNear(t, "the levels", parsed.Meshes[1].Levels, []model.Level{{Mesh: 2}})
	expectNear(t, "the warnings", len(parsed.Warnings), 2)
	expectMentions(t, parsed.Warnings.Text(), `"Inside"`, `"Aside"`)
}
