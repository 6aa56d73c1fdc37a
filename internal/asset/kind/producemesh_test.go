package kind_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// produce makes and checks an asset, and returns all that was said of it.
func produce(c kind.Context, name string, source *authored.Object) (*pack.Asset, string) {
	var checker pack.Checker
	c.Report = func(d *pack.Diagnostic) { checker.Add(d, pack.Position{}) }
	asset := &pack.Asset{}
	if kind.Produce(c, name, source, asset) {
		kind.Lower(&checker, c.Target, &pack.Declared{Kind: name}, asset)
	}
	return asset, checker.Diagnostics.Text()
}

func mustProduce(t *testing.T, target pack.Target, source *authored.Object) (asset *pack.Asset, body []byte) {
	t.Helper()
	asset, said := produce(kind.Context{Target: target}, kind.Mesh, source)
	if said != "" {
		t.Fatal(said)
	}
	return asset, asset.Artifact("body").Data
}

func f32(values ...float32) authored.Binary { return authored.Typed(authored.Float32, values) }

func asFloats(parts ...string) authored.Binary {
	return authored.Binary{Class: authored.Float32, Data: []byte(strings.Join(parts, ""))}
}

var (
	corners = []string{string(f32(0, 0, 0).Data), string(f32(0.1, 0, 0).Data), string(f32(0, 1, 0).Data)}
	oneUV   = string(f32(0.25, 0.5).Data)
	// As floats, these are NaN, and the second would change if it were converted.
	frames = []uint32{0x7fc00001, 0x7f800001, 0xffffffff}
)

func framedVertices() string {
	var vertices string
	for i := range corners {
		vertices += corners[i] + oneUV + words(frames[i])
	}
	return vertices
}

func framedLayout() *authored.Object {
	return authored.NewObject("position", f32(), "uv", f32(), "tangentFrame", authored.Binary{Class: authored.Uint32})
}

func TestPackedFramesShipAsTheyAre(t *testing.T) {
	streams := slices.Concat(corners, []string{words(frames...), oneUV, oneUV, oneUV})
	for _, c := range []struct {
		source   *authored.Object
		version  int
		vertices string
	}{
		{version: 6, vertices: framedVertices(), source: authored.NewObject("attributes", authored.NewObject(
			"position", asFloats(corners...), "uv", asFloats(oneUV, oneUV, oneUV),
			"tangentFrame", authored.Typed(authored.Uint32, frames)))},
		{version: 6, vertices: framedVertices(), source: authored.NewObject(
			"attributeStorage", "interleaved", "attributes", framedLayout(), "vertices", asFloats(framedVertices()))},
		{version: 7, vertices: strings.Join(streams, ""), source: authored.NewObject(
			"attributeStorage", "static-streams", "attributes", framedLayout(), "vertices", asFloats(streams...))},
	} {
		asset, body := mustProduce(t, pack.Current, c.source)
		header := words(uint32(c.version), 1, 1<<14|5, 24, 3)
		if string(body[:20]) != header || string(body[80:152]) != c.vertices {
			t.Errorf("version %d: got %x", c.version, body[:152])
		}
		if isStreamed := bytes.HasSuffix(body[:80], []byte(":static-streams/1")); isStreamed != (c.version == 7) {
			t.Errorf("version %d has the digest %q", c.version, body[48:80])
		}
		// Both studio-0.3 and a script that reads the mesh get plain floats.
		_, plain := mustProduce(t, pack.Studio, c.source)
		raised := authored.Bytes(kind.Raise(kind.Mesh, asset).Get("vertices"))
		if len(raised) != 3*48 || !bytes.Equal(raised, fixture.Must(meshbin.Inspect(plain)).VertexBytes) {
			t.Errorf("version %d: the raised vertices differ from those of studio-0.3", c.version)
		}
	}
}

// packFrame follows the engine's description of the format.
func packFrame(normal, tangent geometry.Vector, mirrored bool) uint32 {
	sum := math.Abs(float64(normal.X)) + math.Abs(float64(normal.Y)) + math.Abs(float64(normal.Z))
	u, v := float64(normal.X)/sum, float64(normal.Y)/sum
	if normal.Z < 0 {
		u, v = math.Copysign(1-math.Abs(v), u), math.Copysign(1-math.Abs(u), v)
	}
	frame := uint32(math.Round((u/2+0.5)*2047)) | uint32(math.Round((v/2+0.5)*2047))<<11
	decoded, _ := meshbin.UnpackFrames([]uint32{frame})
	n := geometry.At(decoded, 0)
	s := float32(math.Copysign(1, float64(n.Z)))
	a := -1 / (s + n.Z)
	b := n.X * n.Y * a
	x := float64(tangent.Dot(geometry.Vector{X: 1 + s*n.X*n.X*a, Y: s * b, Z: -s * n.X}))
	y := float64(tangent.Dot(geometry.Vector{X: b, Y: s + n.Y*n.Y*a, Z: -n.Y}))
	d := (1 - x/(math.Abs(x)+math.Abs(y))) / 4
	if y < 0 {
		d = 1 - d
	}
	frame |= uint32(math.Round(d*512)) % 512 << 22
	if mirrored {
		frame |= 1 << 31
	}
	return frame
}

func TestFramesUnpack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	direction := func() geometry.Vector {
		return geometry.Vector{X: random.Float32() - 0.5, Y: random.Float32() - 0.5, Z: random.Float32() - 0.5}.Unit()
	}
	for i := range 2000 {
		normal := direction()
		tangent := normal.Cross(direction()).Unit()
		normals, tangents := meshbin.UnpackFrames([]uint32{packFrame(normal, tangent, i%2 == 1)})
		isNear := geometry.At(normals, 0).Dot(normal) > 0.99999 && geometry.At(tangents, 0).Dot(tangent) > 0.9999
		if !isNear || tangents[3] != float32(1-i%2*2) {
			t.Fatalf("%v and %v came back as %v and %v", normal, tangent, normals, tangents)
		}
	}
}

func TestSmallWeightsAndTheirMorphTargets(t *testing.T) {
	for bit, weights := range map[int]authored.Binary{
		15: authored.Typed(authored.Uint8, slices.Repeat([]uint8{204, 51, 0, 0}, 3)),
		16: authored.Typed(authored.Uint16, slices.Repeat([]uint16{52428, 13107, 0, 0}, 3)),
	} {
		lift := f32(0, 1, 0, 0, 2, 0, 0, 3, 0)
		targets := []any{authored.NewObject("position", lift, "normal", f32(make([]float32, 9)...))}
		source := authored.NewObject("morphTargets", targets, "attributes", authored.NewObject(
			"position", asFloats(corners...), "skinWeight", weights,
			"skinIndex", authored.Typed(authored.Uint16, slices.Repeat([]uint16{0, 1, 0, 0}, 3))))
		asset, body := mustProduce(t, pack.Current, source)
		file := fixture.Must(meshbin.Inspect(body))
		endsInWeights := bytes.HasSuffix(file.VertexBytes, weights.Data[:len(weights.Data)/3])
		if meshbin.Version(body) != 8 || file.Mask != 63|1<<bit || !endsInWeights {
			t.Errorf("bit %d: got version %d, the mask %b and %x", bit, meshbin.Version(body), file.Mask, file.VertexBytes)
		}
		if !bytes.Equal(file.MorphBytes, lift.Data) || !bytes.Contains(file.Facts, []byte(`"morphTargetMasks":[19]`)) {
			t.Errorf("bit %d: got the morph data %x and %s", bit, file.MorphBytes, file.Facts)
		}
		raised := kind.Raise(kind.Mesh, asset)
		got := string(authored.JSON([]any{raised.Object("attributes").Get("skinWeight"), raised.Get("morphTargets")}))
		if want := `[[0.8,0.2,0,0,0.8,0.2,0,0,0.8,0.2,0,0],` + string(authored.JSON(targets)) + "]"; got != want {
			t.Errorf("bit %d: got %s, want %s", bit, got, want)
		}
	}
}

func TestAttachmentsOfAScriptsMesh(t *testing.T) {
	triangle := func(fields ...any) *authored.Object {
		return authored.NewObject(append(fields, "attributes", authored.NewObject("position", asFloats(corners...)))...)
	}
	cards := authored.NewObject("meshDigest", "abc")
	_, body := mustProduce(t, pack.Current, triangle("collision", authored.NewObject(), "cardLayout", cards))
	var facts any
	fixture.Check(json.Unmarshal(fixture.Must(meshbin.Inspect(body)).Facts, &facts))
	exact := []float64{0, 0, 0, float64(float32(0.1)), 0, 0, 0, 1, 0}
	want := fixture.Object{
		"cardLayout": fixture.Object{"meshDigest": "abc"},
		"collision":  fixture.Object{"indices": []int{0, 1, 2}, "positions": exact},
	}
	if !fixture.Near(facts, want, 0) {
		t.Errorf("got %v", facts)
	}

	both := triangle()
	both.Object("attributes").Set("normal", asFloats(corners...))
	both.Object("attributes").Set("tangentFrame", authored.Typed(authored.Uint32, frames))
	for _, c := range []struct {
		target pack.Target
		source *authored.Object
		want   string
	}{
		{target: pack.Current, source: triangle("distanceField", cards), want: "distanceField"},
		{target: pack.Current, source: triangle("attributeStorage", "planar"), want: "attributeStorage"},
		{target: pack.Current, source: triangle("attributeStorage", "static-streams"), want: "a position and more"},
		{target: pack.Current, source: both, want: "no normal or tangent"},
		{target: pack.Studio, source: triangle("collision", cards), want: "studio-0.3 has no collision meshes"},
		{target: pack.Studio, source: triangle("cardLayout", cards), want: "studio-0.3 has no mesh cards"},
	} {
		if _, said := produce(kind.Context{Target: c.target}, kind.Mesh, c.source); !strings.Contains(said, c.want) {
			t.Errorf("got %q, want %q", said, c.want)
		}
	}
}

func TestSamplesOfAScriptsClip(t *testing.T) {
	channel := func(property string, output any, fields ...any) any {
		sampler := authored.NewObject("interpolation", "STEP", "input", f32(0, 1), "output", output)
		fields = append(fields, "targetId", strings.Repeat("a", 32), "property", property, "sampler", sampler)
		return authored.NewObject(fields...)
	}
	clip := authored.NewObject("duration", 1, "channels", []any{
		channel("scale", f32(1, 1, 1, 2, 2, 2)),
		channel("property", []any{true, false}, "binding", "Visible.value"),
	})
	asset, said := produce(kind.Context{Target: pack.Current, Features: pack.ClipSamples}, kind.AnimationClip, clip)
	payload := asset.Payload.JSON()
	if said != "" || !strings.Contains(payload, `"output":{"offset":2,"count":6}`) {
		t.Fatal(said, payload)
	}
	raised := kind.Raise(kind.AnimationClip, asset)
	got := authored.JSON(raised.Get("channels"))
	if want := authored.JSON(clip.Get("channels")); !bytes.Equal(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}

	samples := &asset.Artifacts[0].Data
	whole := *samples
	for want, damaged := range map[string][]byte{
		"count":          whole[:len(whole)-4],
		"and increase":   slices.Concat(f32(1).Data, whole[4:]),
		"finite samples": binary.LittleEndian.AppendUint32(slices.Clone(whole[:len(whole)-4]), frames[0]),
	} {
		*samples = damaged
		var checker pack.Checker
		kind.Lower(&checker, pack.Current, &pack.Declared{Kind: kind.AnimationClip}, asset)
		if said := checker.Diagnostics.Text(); !strings.Contains(said, want) {
			t.Errorf("got %q, want %q", said, want)
		}
	}
}
