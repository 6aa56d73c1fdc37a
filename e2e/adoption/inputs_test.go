package adoption

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goitalic"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// generated returns a project that does what the sample does not, wherever floating point or a compressor is at
// work. Only the current target takes what lies outside assets/. The inputs are made with integers and single
// divisions, so that they are themselves the same everywhere.
func generated(t *testing.T) string {
	dir := t.TempDir()
	files := Read("testdata/generated", false)
	settings := map[string]Object{} // These are by the name of the sidecar.
	add := func(name, content string, importSettings Object) {
		files[name] = content
		settings[name+".meta.json"] = importSettings
	}
	for _, space := range []string{"srgb", "linear"} {
		add("assets/resized-"+space+".png", picture(), Object{"colorSpace": space, "downscaleMaxDimension": 53})
		for _, mode := range []string{"uastc", "etc1s"} {
			compressed := Object{"colorSpace": space, "compressionMode": mode, "mipmap": true}
			add("assets/"+mode+"-"+space+".png", picture(), compressed)
		}
	}
	add("assets/zstd.png", picture(), Object{"compression": "zstd"})
	add("assets/font.ttf", string(goitalic.TTF), Object{"fontSize": 27, "fieldRange": 3, "textureSize": "auto"})
	add("assets/creature.glb", creature(), Object{"compression": "zstd", "dropExtraInfluences": true})
	add("current/lamp.ies", lamp(), Object{})
	files.Write(dir)

	// The import command gives random GUIDs, so they are replaced with numbered ones.
	onAMD64(t).run(t, dir, "import", "assets", "current")
	imported := Read(dir, false)
	guids := 0
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		var sidecar Object
		Check(json.Unmarshal([]byte(imported[name]), &sidecar))
		for _, asset := range sidecar["subAssets"].([]any) {
			guids++
			asset.(Object)["guid"] = GUID(guids)
		}
		sidecar["importSettings"] = settings[name]
		Files{name: JSON(sidecar)}.Write(dir)
	}
	return dir
}

// picture has gradients, edges, grain and every alpha, and a side that no block divides.
func picture() string {
	const side = 131
	image := Noise(side, 1)
	for i, grain := range image.Pix {
		x, y := i/4%side, i/4/side
		red := uint8(x*y/40) + grain/32
		green := uint8(2*x) + grain/64
		blue := uint8(y / 9 * 37)
		alpha := uint8(min(255, 5*max(0, x-9)))
		image.Pix[i] = [4]uint8{red, green, blue, alpha}[i%4]
	}
	var file bytes.Buffer
	Check((&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, image))
	return file.String()
}

// lamp has uneven angles, so that every sample is interpolated.
func lamp() string {
	var text strings.Builder
	text.WriteString("IESNA:LM-63-2002\nTILT=NONE\n1 -1 1.7 7 5 1 2 0 0 0\n1 1 9\n")
	text.WriteString("0 7.3 22.1 47.9 90 133.3 171\n0 33.3 81.7 140.1 180\n")
	for i := range 7 * 5 {
		fmt.Fprintf(&text, "%d.%d\n", i*7919%997, i%10)
	}
	return text.String()
}

// numbers makes seeded data for a model.
type numbers struct{ *rand.PCG }

// fractions are between 0 and 1, and use every bit.
func (n numbers) fractions(count int) (values []float32) {
	for range count {
		values = append(values, float32(n.Uint64()%9972+1)/9973)
	}
	return values
}

// rotations are unit quaternions with rational parts.
func (n numbers) rotations(count int) (values []float32) {
	for range count {
		a, b, c, d := int(n.Uint64()%19+9), int(n.Uint64()%9), int(n.Uint64()%9), int(n.Uint64()%9)
		for _, part := range []int{2 * a * b, 2 * a * c, 2 * a * d, a*a - b*b - c*c - d*d} {
			values = append(values, float32(part)/float32(a*a+b*b+c*c+d*d))
		}
	}
	return values
}

// surface is a bumpy grid of side×side vertices, with no normals or tangents.
func (n numbers) surface(m *Model, side int) Object {
	var positions, uvs []float32
	var indices []uint32
	for i := range side * side {
		x, y := float32(i%side), float32(i/side)
		jitter := n.fractions(3)
		positions = append(positions, x/3, y/7, jitter[0])
		uvs = append(uvs, (x+jitter[1])/float32(side), (y+jitter[2])/float32(side))
		if i%side > 0 && i > side {
			at, row := uint32(i), uint32(side)
			indices = append(indices, at-row-1, at-row, at, at-row-1, at, at-1)
		}
	}
	return Object{
		"indices":    m.Accessor("SCALAR", indices),
		"attributes": Object{"POSITION": m.Accessor("VEC3", positions), "TEXCOORD_0": m.Accessor("VEC2", uvs)},
	}
}

func (n numbers) normals(m *Model, primitive Object, count int) Object {
	primitive["attributes"].(Object)["NORMAL"] = m.Accessor("VEC3", n.fractions(3*count))
	return primitive
}

// addPaints adds two mirrored surfaces. One has its textures converted from specular-glossiness, and the other has its
// texture transform baked into its vertices.
func (n numbers) addPaints(m *Model) {
	const side = 9
	image := m.Add("images", Object{"mimeType": "image/png", "bufferView": m.View([]byte(picture()))})
	use := Object{
		"index":      m.Add("textures", Object{"source": image}),
		"extensions": Object{"KHR_texture_transform": Object{"rotation": 2.7, "scale": n.fractions(2)}},
	}
	glossy := Object{"diffuseTexture": use, "specularGlossinessTexture": use, "specularFactor": n.fractions(3)}
	for _, material := range []Object{
		{"extensions": Object{"KHR_materials_pbrSpecularGlossiness": glossy}},
		{"extensions": Object{"KHR_materials_unlit": Object{}}, "pbrMetallicRoughness": Object{"baseColorTexture": use}},
	} {
		primitive := n.normals(m, n.surface(m, side), side*side)
		primitive["material"] = m.Add("materials", material)
		m.Show(primitive)["scale"] = []int{1, -1, 1}
	}
}

// creature needs flat normals, both sorts of tangent, weights cut from eight to four, a matrix taken apart, and
// splines.
func creature() string {
	const (
		side      = 9
		largeSide = 183
	)
	m := NewModel()
	n := numbers{PCG: rand.NewPCG(1, 2)}
	m.Show(n.surface(m, side), n.normals(m, n.surface(m, side), side*side))
	large := m.Show(n.normals(m, n.surface(m, largeSide), largeSide*largeSide))
	large["matrix"] = []float32{0.2, 0.4, 0.4, 0, 0.6, 0.3, -0.6, 0, -1.4, 1.4, -0.7, 0, 1, 2, 3, 1}
	n.addPaints(m)
	bones := n.addSkinnedBody(m)
	n.addSplines(m, bones)
	return m.GLB()
}

// addSkinnedBody adds a surface with a morph target, whose every vertex follows eight bones. It returns those.
func (n numbers) addSkinnedBody(m *Model) (bones []int) {
	const (
		side   = 9
		joints = 8
	)
	var inverseBinds []float32
	for i := range joints {
		bones = append(bones, m.Add("nodes", Object{
			"name":        fmt.Sprint("Bone", i),
			"translation": n.fractions(3),
			"rotation":    n.rotations(1),
			"scale":       n.fractions(3),
		}))
		for _, lastOfColumn := range []float32{0, 0, 0, 1} {
			inverseBinds = append(inverseBinds, n.fractions(3)...)
			inverseBinds = append(inverseBinds, lastOfColumn)
		}
	}
	m.Root(Object{"name": "Rig", "children": bones})
	body := n.surface(m, side)
	for set, four := range [][]uint8{{0, 1, 2, 3}, {4, 5, 6, 7}} {
		body["attributes"].(Object)[fmt.Sprint("JOINTS_", set)] = m.Accessor("VEC4", slices.Repeat(four, side*side))
		body["attributes"].(Object)[fmt.Sprint("WEIGHTS_", set)] = m.Accessor("VEC4", n.fractions(4*side*side))
	}
	body["targets"] = []Object{{"POSITION": m.Accessor("VEC3", n.fractions(3*side*side))}}
	m.Show(body)["skin"] = m.Add("skins", Object{"joints": bones, "inverseBindMatrices": m.Accessor("MAT4", inverseBinds)})
	return bones
}

func (n numbers) addSplines(m *Model, bones []int) {
	times := m.Accessor("SCALAR", []float32{0, 0.37, 1.1, 1.93})
	m.Add("animations", Object{
		"samplers": []Object{
			{"input": times, "interpolation": "CUBICSPLINE", "output": m.Accessor("VEC3", n.fractions(3*3*4))},
			{"input": times, "interpolation": "CUBICSPLINE", "output": m.Accessor("VEC4", n.rotations(3*4))},
		},
		"channels": []Object{
			{"sampler": 0, "target": Object{"node": bones[0], "path": "translation"}},
			{"sampler": 1, "target": Object{"node": bones[1], "path": "rotation"}},
		},
	})
}
