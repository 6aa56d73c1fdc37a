package fbx_test

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/asset/lower"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/producer/fbx"
	"github.com/packcook/packcook/internal/testkit/fbxfile"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// loadAll parses a file, loads all of it, and checks what a reader guarantees.
func loadAll(t *testing.T, data string) error {
	parsed, err := fbx.Producer{}.Open("m.fbx", []byte(data), nil)
	if err != nil {
		return err
	}
	lower.Outline(parsed)
	// JSON panics at a number that is not finite.
	for _, node := range parsed.Nodes {
		JSON(node.Transform)
	}
	for _, mesh := range parsed.Meshes {
		for _, primitive := range mesh.Primitives {
			loaded, err := load(primitive)
			if err != nil {
				return err
			}
			if len(loaded.Indices) != primitive.CornerCount || int(slices.Max(loaded.Indices)) >= loaded.Count {
				t.Fatalf("%d corners gave %+v", primitive.CornerCount, loaded)
			}
			JSON([]any{loaded, mesh.Weights})
		}
	}
	for _, skin := range parsed.Skins {
		matrices, err := skin.LoadInverseBinds()
		if err != nil {
			return err
		}
		JSON(matrices)
	}
	for _, clip := range parsed.Clips {
		for _, channel := range clip.Channels {
			if err := loadChannel(t, channel); err != nil {
				return err
			}
		}
	}
	return nil
}

func loadChannel(t *testing.T, channel model.Channel) error {
	times, err := channel.Keys.LoadTimes()
	if err == nil && (len(times) == 0 || !slices.IsSorted(times)) {
		t.Fatalf("the times are %v", times)
	}
	return err
}

func TestAFaultIsNamed(t *testing.T) {
	changed := func(change func(s *fbxfile.Scene, node *fbxfile.Object)) string {
		s, node, _ := withTriangle()
		change(s, node)
		return binary(s)
	}
	whole := binary(character(true, "Wave"))
	for want, data := range map[string]string{
		"it is not an FBX file":             "PK\x03\x04",
		"it is FBX 6.1, and packcook reads": "; FBX 6.1.0 project file",
		"the file is cut short":             whole[:len(whole)/2],
		"has no scene":                      "; FBX 7.4.0 project file\n",
		`Model[0] "Thing" has a ring`: changed(func(s *fbxfile.Scene, node *fbxfile.Object) {
			node.In(s.Node("B").In(node))
		}),
		"Geometry[1] has a corner at vertex 7": changed(func(s *fbxfile.Scene, _ *fbxfile.Object) {
			s.Geometry([]float64{0, 0, 0}, []int32{0, 0, 7})
		}),
		"infinity or NaN in Vertices": changed(func(s *fbxfile.Scene, _ *fbxfile.Object) {
			s.Geometry([]float64{0, 0, math.Inf(1)}, []int32{0, 0, 0})
		}),
		"the limit is 1024 levels": changed(func(s *fbxfile.Scene, node *fbxfile.Object) {
			for range 1024 {
				node = s.Node("").In(node)
			}
		}),
		"the model has more, and the limit": changed(func(s *fbxfile.Scene, node *fbxfile.Object) {
			_, layer := s.Stack("Shared", 0, 1)
			curve := s.Animate(layer, node, rotation, "X", fbxfile.Linear, make([]float32, 1<<15)...)
			for range 1 << 13 {
				curve.Drives(s.Object("AnimationCurveNode", "", "").In(layer).Drives(node, rotation), "d|X")
			}
		}),
		"the limit is 268435456 corners and keys": changed(func(s *fbxfile.Scene, _ *fbxfile.Object) {
			const count = 1 << 14
			channel := addSlider(s, s.Geometry(make([]float64, 3*count), []int32{0, 1, 2}))
			s.Object("Geometry", "", "Shape").In(slices.Repeat([]*fbxfile.Object{channel}, count)...)
		}),
	} {
		err := loadAll(t, data)
		if err == nil {
			t.Fatalf("no error for %q", want)
		}
		expectMentions(t, pack.Diagnose(err).Message, "m.fbx", want)
	}
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	s, node, triangle := withTriangle()
	if warnings := open(t, s, nil).Warnings; len(warnings) > 0 {
		t.Fatal(warnings.Text())
	}
	s.Object("Model", "Sun", "Light")
	s.Object("Geometry", "Vase", "NurbsSurface")
	s.Object("Deformer", "", "VertexCacheDeformer").In(triangle.With("Smoothness", 2).With("PreviewDivisionLevels", 1))
	skin := s.Object("Deformer", "", "Skin").In(triangle).With("SkinningType", "DualQuaternion")
	s.Bind(skin, node, [3]float64{}, nil, nil)
	expectMentions(t, open(t, s, nil).Warnings.Text(), "lights", "NURBS", "vertex cache", "subdivision", "dual-quaternion")
}

// everything returns a scene with some of each thing that is read.
func everything() *fbxfile.Scene {
	s := character(true, "Wave")
	node := s.Node("Face").Set("InheritType", 2).Set("RotationPivot", 1, 2, 3).In(s.Node("Head").Set(scaling, 1, 2, 3))
	s.Texture("a.png").Drives(s.Object("Material", "", "").In(node), "DiffuseColor")
	channel := addSlider(s, s.Triangle().In(node))
	addShape(s, channel.With("FullWeights", []float64{100}), []int32{1}, 1, 2, 3)
	stack, layer := s.Stack("Talk", 0, 3)
	s.Animate(layer, channel, "DeformPercent", "DeformPercent", fbxfile.Style{Flags: 0x6108}, 0, 100, 20)
	above := s.Object("AnimationLayer", "", "").In(stack).Set("Weight", 50)
	curve := s.Animate(above, node, rotation, "X", fbxfile.Linear, 0, 90)
	curve.Add("Post-Extrapolation").Add("Type", byte('M'))
	return s
}

// A fuzzer takes long to hit on the numbers at which arithmetic breaks.
func TestOddNumbersGiveAModelOrAnError(t *testing.T) {
	text := everything().Text()
	places := regexp.MustCompile(`-?\d[\d.e+-]*`).FindAllStringIndex(text, -1)
	odd := strings.Fields("0 1 2 3 7 -1 -2147483648 2147483647 9e18 -9e18 3e38 -3e38 1e308 1e-40 1e-320 -1.#IND")
	random := rand.New(rand.NewPCG(1, 2))
	var loaded, refused int
	for range 300 {
		changed := text
		for _, place := range slices.Backward(places) {
			if random.IntN(len(places)) < 5 {
				changed = changed[:place[0]] + odd[random.IntN(len(odd))] + changed[place[1]:]
			}
		}
		if loadAll(t, changed) == nil {
			loaded++
		} else {
			refused++
		}
	}
	if loaded < 50 || refused < 10 {
		t.Errorf("%d were loaded and %d refused, so one of the two is hardly tested", loaded, refused)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everything().Text())
	f.Add(everything().Binary(fbxfile.Layout{Version: 7400}))
	f.Fuzz(func(t *testing.T, data string) { _ = loadAll(t, data) })
}
