package gltf_test

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// globe returns a closed, bumpy surface away from the origin. Its texture has a seam, and its poles are fans.
func globe(rings int) (s geometry.Surface) {
	for ring := range rings + 1 {
		for step := range rings + 1 {
			sine, cosine := math.Sincos(2 * math.Pi * float64(step%rings) / float64(rings))
			height := 2*float64(ring)/float64(rings) - 1
			radius := math.Sqrt(1 - height*height)
			normal := geometry.Vector{X: float32(radius * cosine), Y: float32(radius * sine), Z: float32(height)}
			position := normal.Scale(1.7 + normal.X*normal.Y/3).Add(geometry.Vector{X: 3.3, Y: -0.1})
			s.Positions = append(s.Positions, position.Slice()...)
			s.Normals = append(s.Normals, normal.Slice()...)
			s.UVs = append(s.UVs, float32(step)/float32(rings)*0.93, float32(ring)/float32(rings)*0.87)
			if ring < rings && step < rings {
				here := uint32(ring*(rings+1) + step)
				above := here + uint32(rings+1)
				s.Indices = append(s.Indices, here, here+1, above, here+1, above+1, above)
			}
		}
	}
	return s
}

// soup returns the triangles of a surface in a random order, each with vertices of its own.
func soup(s geometry.Surface) geometry.Surface {
	triangles := slices.Collect(slices.Chunk(s.Indices, 3))
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(triangles), func(i, j int) {
		triangles[i], triangles[j] = triangles[j], triangles[i]
	})
	corners := slices.Concat(triangles...)
	return geometry.Surface{
		Positions: geometry.Gather(s.Positions, 3, corners),
		Normals:   geometry.Gather(s.Normals, 3, corners),
		UVs:       geometry.Gather(s.UVs, 2, corners),
		Indices:   geometry.Sequence(len(corners)),
	}
}

func webMesh(t *testing.T, m *Model) mesh {
	p := newProject(t, Files{"m.glb": m.GLB()})
	p.Profile = "web"
	return p.cook(pack.Current).mesh("mesh")
}

// worst returns the largest difference between the elements of an attribute of two meshes, by some measure.
func worst(before, after mesh, attribute string, measure func(a, b []float32) float64) (most float64) {
	for vertex, value := range before.attributes[attribute] {
		most = max(most, measure(value, after.attributes[attribute][vertex]))
	}
	return most
}

func apart(a, b []float32) float64 { return geometry.Normalize(blend(a, 1, b, -1)) }

func degreesApart(a, b []float32) float64 {
	return math.Asin(geometry.At(a, 0).Unit().Cross(geometry.At(b, 0).Unit()).Length()) * 180 / math.Pi
}

func TestWebKeepsVerticesWithinTheBounds(t *testing.T) {
	t.Parallel()
	const side, repeats = 3000, 3
	m := surfaceModel(globe(60), true)
	wide := addTexture(m, "Wide", image.NewNRGBA(image.Rect(0, 0, side, 1)), Object{})
	m.Get("materials", 0)["occlusionTexture"] = transformed(wide, Object{"scale": []int{repeats, -1}})
	m.JSON["extensionsUsed"] = []string{"KHR_texture_transform"}
	for _, target := range []pack.Target{pack.Current, pack.Studio} {
		exact, web := withAndWithoutWeb(t, m.GLB(), target)
		before, after := exact.mesh("mesh"), web.mesh("mesh")
		extent := extentOf(exact.player("scene").verticesAt("", 0))
		for name, shareOfBound := range map[string]float64{
			"positions": worst(before, after, "position", apart) / extent * 8192,
			"normals":   worst(before, after, "normal", degreesApart) / 0.5,
			"tangents":  worst(before, after, "tangent", degreesApart) / 0.5,
			"UVs":       worst(before, after, "uv", apart) * side * repeats / 0.25,
		} {
			if shareOfBound > 1 || shareOfBound < 0.4 {
				t.Errorf("%s: the %s use %.2f of their bound", target, name, shareOfBound)
			}
		}
		web.near("the box", after.facts["aabb"], before.facts["aabb"])
	}
}

func TestWebKeepsMorphedVerticesWithinTheBounds(t *testing.T) {
	t.Parallel()
	s := globe(30)
	m := surfaceModel(s, false)
	moves := m.Accessor("VEC3", blend(s.Normals, 0.123, s.Positions, 0.01))
	turns := m.Accessor("VEC3", blend(s.Normals, -0.05, s.Positions, 0.01))
	firstPrimitive(m)["targets"] = slices.Repeat([]Object{{"POSITION": moves, "NORMAL": turns}}, 8)
	exact, web := withAndWithoutWeb(t, m.GLB(), pack.Current)
	before, after := exact.mesh("mesh"), web.mesh("mesh")
	for _, each := range []mesh{before, after} {
		for _, attribute := range []string{"position", "normal"} {
			// The eight targets are alike, and all have full weight.
			morphed := blend(
				slices.Concat(each.attributes[attribute]...),
				1,
				floats(At(each.facts, "morphTargets", 0, attribute)),
				8,
			)
			each.attributes[attribute] = slices.Collect(slices.Chunk(morphed, 3))
		}
	}
	extent := extentOf(exact.player("scene").verticesAt("", 0))
	if stray := worst(before, after, "position", apart) / extent; stray > 1.0/8192 {
		t.Errorf("a position strays by 1/%.0f of the extent", 1/stray)
	}
	if turn := worst(before, after, "normal", degreesApart); turn > 0.5 {
		t.Errorf("a normal turns by %.2f degrees", turn)
	}
}

func TestWebOpensNoCracks(t *testing.T) {
	t.Parallel()
	s := globe(20)
	m := surfaceModel(s, false)
	part := func(indices []uint32) Object {
		return Object{"attributes": attributes(firstPrimitive(m)), "indices": m.Accessor("SCALAR", indices)}
	}
	// The globe is cut into two primitives of one mesh, and a much smaller cap that is another mesh.
	const ring = 20 * 6
	top, middle, rest := part(s.Indices[:2*ring]), part(s.Indices[2*ring:7*ring]), part(s.Indices[7*ring:])
	m.Get("meshes", 0)["primitives"] = []Object{middle, rest}
	m.Show(top)
	exact, web := withAndWithoutWeb(t, m.GLB(), pack.Studio)
	rounded := web.player("scene").verticesAt("", 0)
	placeOf := map[geometry.Vector]geometry.Vector{}
	moved := 0
	for vertex, was := range exact.player("scene").verticesAt("", 0) {
		if other, seen := placeOf[was]; seen && other != rounded[vertex] {
			t.Fatalf("two vertices at %v are now at %v and %v", was, other, rounded[vertex])
		}
		placeOf[was] = rounded[vertex]
		if rounded[vertex] != was {
			moved++
		}
	}
	if moved < len(rounded)/2 {
		t.Errorf("only %d of %d vertices were rounded", moved, len(rounded))
	}
}

// triangleTexts describes each triangle of a mesh by all that its corners have, in drawing order.
func triangleTexts(m mesh) (texts []string) {
	for triangle := range slices.Chunk(m.indices, 3) {
		text := ""
		for _, vertex := range triangle {
			text += fmt.Sprint(
				m.attributes["position"][vertex],
				m.attributes["normal"][vertex],
				m.attributes["uv"][vertex],
			)
		}
		texts = append(texts, text)
	}
	return texts
}

func TestWebWeldsAndOrdersTheSameTriangles(t *testing.T) {
	t.Parallel()
	const rings = 40
	for _, alphaMode := range []string{"OPAQUE", "BLEND"} {
		m := surfaceModel(soup(globe(rings)), false)
		m.Get("materials", 0)["alphaMode"] = alphaMode
		_, unordered := withAndWithoutWeb(t, m.GLB(), pack.Current)
		ordered := webMesh(t, m)
		vertexCount := len(ordered.attributes["position"])
		if vertexCount != (rings+1)*(rings+1) {
			t.Errorf("%s: %d vertices are left", alphaMode, vertexCount)
		}
		var indices []uint32
		next := 0
		for _, vertex := range ordered.indices {
			if vertex > next {
				t.Fatalf("%s: vertex %d is fetched before %d", alphaMode, vertex, next)
			}
			next = max(next, vertex+1)
			indices = append(indices, uint32(vertex))
		}
		before, after := triangleTexts(unordered.mesh("mesh")), triangleTexts(ordered)
		if alphaMode == "OPAQUE" {
			slices.Sort(before)
			slices.Sort(after)
			if misses := geometry.CacheMisses(indices, vertexCount); 4*misses > 3*len(after) {
				t.Errorf("%d vertices are transformed for %d triangles", misses, len(after))
			}
		}
		if !slices.Equal(before, after) {
			t.Errorf("%s: the triangles have changed", alphaMode)
		}
	}
}

func TestWebWeldsOnlyVerticesThatMorphAlike(t *testing.T) {
	t.Parallel()
	s := soup(globe(4))
	m := surfaceModel(s, false)
	moves := make([]float32, len(s.Positions))
	for i := range moves {
		moves[i] = float32(i / 3)
	}
	firstPrimitive(m)["targets"] = []Object{{"POSITION": m.Accessor("VEC3", moves)}}
	if count := len(webMesh(t, m).attributes["position"]); count != len(s.Indices) {
		t.Errorf("%d vertices are left of %d", count, len(s.Indices))
	}
}

func distinctTangents(m mesh) int {
	distinct := map[[4]float32]bool{}
	for _, tangent := range m.attributes["tangent"] {
		distinct[[4]float32(tangent)] = true
	}
	return len(distinct)
}

func TestCheapTangentsCrossTheNormalsOfEveryMorph(t *testing.T) {
	t.Parallel()
	s := globe(100)
	m := surfaceModel(s, false)
	// At full weight, each normal is that of a vertex halfway round the list.
	half := len(s.Normals) / 6 * 3
	turns := blend(slices.Concat(s.Normals[half:], s.Normals[:half]), 1, s.Normals, -1)
	firstPrimitive(m)["targets"] = []Object{{"NORMAL": m.Accessor("VEC3", turns)}}
	web := webMesh(t, m)
	if count := distinctTangents(web); count < 2 || count > 3 {
		t.Errorf("there are %d different tangents", count)
	}
	morphed := floats(At(web.facts, "morphTargets", 0, "normal"))
	for vertex, normal := range web.attributes["normal"] {
		tangent := web.attributes["tangent"][vertex]
		if min(degreesApart(normal, tangent), degreesApart(blend(normal, 1, morphed[3*vertex:], 1), tangent)) < 5 {
			t.Fatalf("the tangent %v lies along the normal of vertex %d", tangent, vertex)
		}
	}
}

func TestWebKeepsTrueTangentsWhereANormalMapMayShowThem(t *testing.T) {
	t.Parallel()
	for name, edit := range map[string]func(*Model){
		"its own normal map": func(m *Model) { m.Get("materials", 0)["normalTexture"] = texture(m, "Bumps", Object{}) },
		"a spare material":   func(m *Model) { m.Add("materials", Object{"normalTexture": texture(m, "Bumps", Object{})}) },
		"no material":        func(m *Model) { delete(firstPrimitive(m), "material") },
	} {
		m := surfaceModel(globe(12), false)
		edit(m)
		if count := distinctTangents(webMesh(t, m)); count < 12 {
			t.Errorf("%s: there are only %d different tangents", name, count)
		}
	}
}

func TestBadSavingsAreRefused(t *testing.T) {
	t.Parallel()
	for name, value := range map[string]any{
		"optimizeMeshes": "yes", "cheapTangents": 1, "positionError": 8192, "normalError": -1, "uvError": "0.25",
		"animationError": true, "animationErorr": 0.001,
	} {
		p := newProject(t, Files{"m.glb": surfaceModel(globe(3), false).GLB()})
		p.set(name, value)
		p.refuses(diag.ImportSettings, name)
	}
}
