package fbx_test

import (
	"io/fs"
	"slices"
	"sort"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/asset/lower"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/modelfile"
	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/internal/producer/fbx"
	"github.com/packcook/packcook/internal/testkit/fbxfile"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

const (
	translation = "Lcl Translation"
	rotation    = "Lcl Rotation"
	scaling     = "Lcl Scaling"
)

func binary(s *fbxfile.Scene) string { return s.Binary(fbxfile.Layout{Version: 7500, Deflate: true}) }

// folder finds files by their names.
type folder Files

func (f folder) Seek(_, written string) ([]byte, error) {
	if content, ok := f[modelfile.BaseName(written)]; ok {
		return []byte(content), nil
	}
	return nil, fs.ErrNotExist
}

// open also checks that the two forms of a scene give the same assets.
func open(t *testing.T, s *fbxfile.Scene, files folder) *model.Model {
	t.Helper()
	parsed := Must(fbx.Producer{}.Open("m.fbx", []byte(binary(s)), files))
	fromText := Must(fbx.Producer{}.Open("m.fbx", []byte(s.Text()), files))
	if !slices.Equal(lower.Signatures(parsed), lower.Signatures(fromText)) {
		t.Error("the text form gives other assets than the binary form")
	}
	return parsed
}

func expectNear(t *testing.T, what string, got, want any) {
	t.Helper()
	if !Near(got, want, 1e-3) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func expectMentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in\n%s", part, text)
		}
	}
}

func load(primitive model.Primitive) (*model.Geometry, error) {
	want := model.Selection{UVSets: []int{0, 1}, Colors: true, Skin: true}
	for morph := range primitive.MorphCount {
		want.Morphs = append(want.Morphs, morph)
	}
	return primitive.Load(want, nil)
}

// valueAt plays a channel as the engine does.
func valueAt(channel model.Channel, time float32) []float32 {
	times := Must(channel.Keys.LoadTimes())
	values := Must(channel.Keys.LoadValues(0))
	size := len(values) / len(times)
	key := sort.Search(len(times), func(i int) bool { return times[i] > time }) - 1
	value := slices.Clone(values[key*size:][:size])
	for i := range value {
		if key+1 < len(times) {
			value[i] += (values[(key+1)*size+i] - value[i]) * (time - times[key]) / (times[key+1] - times[key])
		}
	}
	return value
}

// A stage is the nodes of a model as they are at some time.
type stage struct {
	*model.Model
	nodes []model.Node
}

func atRest(m *model.Model) stage { return stage{Model: m, nodes: slices.Clone(m.Nodes)} }

// playing poses a model by its first clip.
func playing(m *model.Model, time float32) stage {
	s := atRest(m)
	for _, channel := range m.Clips[0].Channels {
		node := &s.nodes[channel.Node]
		switch value := valueAt(channel, time); channel.Property {
		case model.Translation:
			node.Transform.Translation = geometry.At(value, 0)
		case model.Rotation:
			geometry.NormalizeRotation(value)
			node.Transform.Rotation = [4]float32(value)
		case model.Scale:
			node.Transform.Scale = geometry.At(value, 0)
		default:
			node.Weights = value
		}
	}
	return s
}

func (s stage) toWorld(node int, point geometry.Vector) geometry.Vector {
	for ; node != model.None; node = s.nodes[node].Parent {
		point = s.nodes[node].Transform.Apply(point).Add(s.nodes[node].Transform.Translation)
	}
	return point
}

// corners returns where the corners of all that is drawn are, in the world.
func (s stage) corners() (corners []float32) {
	for index, node := range s.nodes {
		if node.Mesh == model.None {
			continue
		}
		for _, primitive := range s.Meshes[node.Mesh].Primitives {
			loaded := Must(load(primitive))
			for _, vertex := range loaded.Indices {
				corners = append(corners, s.place(index, loaded, vertex).Slice()...)
			}
		}
	}
	return corners
}

func (s stage) place(index int, loaded *model.Geometry, vertex uint32) (placed geometry.Vector) {
	node := s.nodes[index]
	point := geometry.At(loaded.Positions, vertex)
	if node.Weights == nil {
		node.Weights = s.Meshes[node.Mesh].Weights
	}
	for i, weight := range node.Weights {
		point = point.Add(geometry.At(loaded.Morphs[i].Positions, vertex).Scale(weight))
	}
	if node.Skin == model.None {
		return s.toWorld(index, point)
	}
	skin := s.Skins[node.Skin]
	width := len(loaded.Joints) / loaded.Count
	for i := width * int(vertex); i < width*int(vertex+1); i++ {
		bind, _ := geometry.Decompose(Must(skin.LoadInverseBinds())[16*int(loaded.Joints[i]):])
		bound := bind.Apply(point).Add(bind.Translation)
		placed = placed.Add(s.toWorld(skin.Joints[loaded.Joints[i]], bound).Scale(loaded.Weights[i]))
	}
	return placed
}

// withTriangle returns a scene in which one node shows a triangle.
func withTriangle() (s *fbxfile.Scene, node, triangle *fbxfile.Object) {
	s = fbxfile.NewScene()
	node = s.Node("Thing")
	return s, node, s.Triangle().In(node)
}
