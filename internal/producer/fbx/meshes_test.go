package fbx_test

import (
	"testing"

	"github.com/packcook/packcook/internal/testkit/fbxfile"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestPolygonsAreGroupedByMaterial(t *testing.T) {
	s := fbxfile.NewScene()
	node := s.Node("Arrow")
	red, blue := s.Object("Material", "Red", ""), s.Object("Material", "Blue", "")
	blue.In(node)
	red.In(node)
	// The first polygon is concave at its last corner, and the last is a loose edge.
	points := []float64{0, 0, 0, 4, 2, 0, 0, 4, 0, 2, 2, 0}
	arrow := s.Geometry(points, []int32{0, 1, 2, 3}, []int32{0, 3, 2}, []int32{0, 1}).In(node)
	arrow.Element("Material", "ByPolygon", "IndexToDirect").Add("Materials", []int32{1, 0, 0})
	arrow.Element("Normal", "ByPolygon", "Direct").Add("Normals", []float64{0, 0, 2, 0, 0, -1})
	arrow.Element("Color", "ByVertice", "Direct").Add("Colors", []float64{0.5, 1, 0, 0.5})
	uvs := arrow.Element("UV", "ByPolygonVertex", "IndexToDirect")
	uvs.Add("UV", []float64{0.5, 0.25})
	uvs.Add("UVIndex", []int32{0, 0, 0, 0, 0, -1, 0})

	primitives := open(t, s, nil).Meshes[0].Primitives
	expectNear(t, "the materials", []int{primitives[0].Material, primitives[1].Material}, []int{1, 0})
	notch := Must(load(primitives[0]))
	expectNear(t, "the coordinates", notch.UVs[0], []float32{0.5, 0.75, 0, 1, 0.5, 0.75})
	expectNear(t, "the colours", notch.Colors[:8], []float32{0.214, 1, 0, 0.5, 1, 1, 1, 1})
	head := Must(load(primitives[1]))
	expectNear(t, "the counts", []int{head.Count, len(head.Indices)}, []int{4, 6})
	expectNear(t, "the normal", head.Normals[:3], []float32{0, 0, 1})
	for triangle := head.Indices; len(triangle) > 0; triangle = triangle[3:] {
		a, b, c := head.Positions[3*triangle[0]:], head.Positions[3*triangle[1]:], head.Positions[3*triangle[2]:]
		expectNear(t, "twice a triangle's area", (b[0]-a[0])*(c[1]-a[1])-(b[1]-a[1])*(c[0]-a[0]), 4)
	}
}

func TestInstancesShareAMeshUnlessTheyDiffer(t *testing.T) {
	s, first, triangle := withTriangle()
	second, painted := s.Node("Second"), s.Node("Painted")
	triangle.In(second, painted)
	s.Object("Material", "Wood", "").In(first, second)
	s.Object("Material", "Paint", "").In(painted)
	parsed := open(t, s, nil)
	expectNear(t, "the meshes", []int{parsed.Nodes[0].Mesh, parsed.Nodes[1].Mesh, parsed.Nodes[2].Mesh}, []int{0, 0, 1})
	expectNear(t, "the other material", parsed.Meshes[1].Primitives[0].Material, 1)
	expectMentions(t, parsed.Meshes[0].Key+" "+parsed.Meshes[1].Key, "fbx:mesh:Thing fbx:mesh:Painted")
}

// character returns a skeleton in centimetres. Its clip, unless that is "", turns the arm.
func character(hasMesh bool, clip string) *fbxfile.Scene {
	s := fbxfile.NewScene()
	s.Settings.Set("UnitScaleFactor", 1)
	hips := s.Object("Model", "mixamorig:Hips", "LimbNode")
	arm := s.Object("Model", "mixamorig:Arm", "LimbNode").In(hips).Set(translation, 100, 0, 0)
	if hasMesh {
		body := s.Node("Body").Set(translation, 0, 0, 500).Set("GeometricScaling", 100, 100, 100)
		skin := s.Object("Deformer", "", "Skin").In(s.Triangle().In(body))
		s.Bind(skin, hips, [3]float64{}, []int32{1}, []float64{0.5})
		s.Bind(skin, arm, [3]float64{100, 0, 0}, []int32{0, 1}, []float64{1, 0.5})
	}
	s.Stack("Take 001", 0, 3)
	if clip != "" {
		_, layer := s.Stack(clip, 0, 1)
		s.Animate(layer, arm, rotation, "Z", fbxfile.Linear, 0, 90)
		s.Animate(layer, hips, translation, "Y", fbxfile.Linear, 0, 200)
	}
	return s
}

func TestASkinFollowsItsBones(t *testing.T) {
	parsed := open(t, character(true, "Wave"), nil)
	// The third corner has no bone, so it stays with the mesh's node.
	expectNear(t, "at rest", atRest(parsed).corners(), []float32{1, 0, 0, 0, 1, 0, 0, 0, 6})
	expectNear(t, "at the end", playing(parsed, 1).corners(), []float32{1, 2, 0, 0, 2, 0, 0, 0, 6})
}

func addSlider(s *fbxfile.Scene, geometry *fbxfile.Object) *fbxfile.Object {
	return s.Object("Deformer", "", "BlendShapeChannel").In(s.Object("Deformer", "", "BlendShape").In(geometry))
}

func addShape(s *fbxfile.Scene, channel *fbxfile.Object, points []int32, moves ...float64) {
	s.Object("Geometry", "", "Shape").In(channel).With("Indexes", points).With("Vertices", moves)
}

func TestABlendShapeGoesThroughItsStages(t *testing.T) {
	s, _, triangle := withTriangle()
	channel := addSlider(s, triangle)
	channel.With("FullWeights", []float64{50, 100}).With("DeformPercent", 25)
	addShape(s, channel, []int32{0}, 0, 2, 0)
	addShape(s, channel, []int32{0}, 4, 0, 0)
	_, layer := s.Stack("Grin", 0, 2)
	s.Animate(layer, channel, "DeformPercent", "DeformPercent", fbxfile.Linear, -50, 50, 150)

	parsed := open(t, s, nil)
	expectNear(t, "at rest", atRest(parsed).corners()[:3], []float32{1, 1, 0})
	places := map[float32][]float32{0: {1, -2, 0}, 1: {1, 2, 0}, 1.25: {3, 1, 0}, 1.5: {5, 0, 0}, 2: {9, -2, 0}}
	for time, want := range places {
		expectNear(t, JSON(time), playing(parsed, time).corners()[:3], want)
	}
	// The second stage makes the plane x/5 + y + z = 1 of x + y + z = 1.
	turned := Must(load(parsed.Meshes[0].Primitives[0])).Morphs[1].Normals
	expectNear(t, "the change of the normal", turned[:3], []float32{0.140 - 0.577, 0.700 - 0.577, 0.700 - 0.577})
}

func TestBlenderMasksAShape(t *testing.T) {
	s, _, triangle := withTriangle()
	s.Header.Add("Creator", "Blender (stable FBX IO)")
	channel := addSlider(s, triangle).With("FullWeights", []float64{50, 100}).With("DeformPercent", 100)
	addShape(s, channel, []int32{0, 1}, 2, 0, 0, 2, 0, 0)
	expectNear(t, "the corners", atRest(open(t, s, nil)).corners()[:6], []float32{2, 0, 0, 2, 1, 0})
}
