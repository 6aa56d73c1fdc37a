package mesh

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// ribbon returns a strip of quads whose texture is mirrored at every edge between two.
func ribbon(quads int) *model.Geometry {
	g := &model.Geometry{Count: 2 * (quads + 1), UVs: make([][]float32, 1)}
	for i := range quads + 1 {
		x := float32(i)
		u := float32(i % 2)
		g.Positions = append(g.Positions, x, 0, 0, x, 1, 0)
		g.Normals = append(g.Normals, 0, 0, 1, 0, 0, 1)
		g.UVs[0] = append(g.UVs[0], u, 1, u, 0)
		if i < quads {
			first := uint32(2 * i)
			g.Indices = append(g.Indices, first, first+2, first+1, first+1, first+2, first+3)
		}
	}
	return g
}

func lower(ctx context.Context, g *model.Geometry, options Options) (*Lowered, error) {
	source := &model.Mesh{Primitives: []model.Primitive{{
		Topology:    model.Triangles,
		Material:    model.None,
		CornerCount: len(g.Indices),
		Load:        func(model.Selection, *model.Log) (*model.Geometry, error) { return g, nil },
	}}}
	return Lower(ctx, source, options, new(model.Source).NewLog())
}

func TestEveryListOfASurfaceIsInTheKeyOfItsTangents(t *testing.T) {
	empty := tangentAction(&geometry.Surface{}).Inputs
	for i := range reflect.TypeFor[geometry.Surface]().NumField() {
		var surface geometry.Surface
		field := reflect.ValueOf(&surface).Elem().Field(i)
		field.Set(reflect.MakeSlice(field.Type(), 1, 1))
		if slices.EqualFunc(tangentAction(&surface).Inputs, empty, slices.Equal) {
			t.Errorf("%s is not in the key", reflect.TypeFor[geometry.Surface]().Field(i).Name)
		}
	}
}

func TestSharedTangentsEqualDirectOnes(t *testing.T) {
	shared := 0
	options := Options{Target: pack.Current}
	direct := fixture.Must(lower(t.Context(), ribbon(sharedTangentTriangles), options))
	options.Share = func(ctx context.Context, action producer.SubAction) (producer.Piece, error) {
		shared++
		return action.Run(ctx)
	}
	viaPiece := fixture.Must(lower(t.Context(), ribbon(sharedTangentTriangles), options))
	if shared != 1 || !slices.Equal(direct.Artifact(nil).Data, viaPiece.Artifact(nil).Data) {
		t.Errorf("after %d sub-actions, the mesh differs or none ran", shared)
	}
	if got := viaPiece.VertexCount(); got != 4*sharedTangentTriangles {
		t.Errorf("%d vertices, want four for each quad", got)
	}
}

func TestLowerStopsWhenItsContextEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	options := Options{Share: func(ctx context.Context, action producer.SubAction) (producer.Piece, error) {
		cancel()
		return action.Run(ctx)
	}}
	if _, err := lower(ctx, ribbon(sharedTangentTriangles), options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFixedVerticesKeepTheirNumbersAndGetSoundFrames(t *testing.T) {
	g := ribbon(2)
	g.Fixed = true
	g.Indices = []uint32{1, 2, 3}
	// The engine's default tangent lies along the first normal, and the second is zero.
	copy(g.Normals, []float32{1, 0, 0, 0, 0, 0})
	p := fixture.Must(lower(t.Context(), g, Options{Target: pack.Current})).primitives[0]
	if p.Count != 4 || !slices.Equal(p.Indices, []uint32{1, 2, 3}) {
		t.Errorf("%d vertices with the indices %v", p.Count, p.Indices)
	}
	if want := []float32{1, 0, 0, 0, 0, 1}; !slices.Equal(p.Normals[:6], want) {
		t.Errorf("the normals start with %v, want %v", p.Normals[:6], want)
	}
	if want := []float32{0, 0, 1, 1, 1, 0, 0, 1}; !slices.Equal(p.Tangents[:8], want) {
		t.Errorf("the tangents start with %v, want %v", p.Tangents[:8], want)
	}
}
