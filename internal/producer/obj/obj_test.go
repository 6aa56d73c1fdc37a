package obj

import (
	"io/fs"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/asset/lower"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// folder finds files by exactly their paths.
type folder Files

func (f folder) Seek(_, written string) ([]byte, error) {
	if content, ok := f[written]; ok {
		return []byte(content), nil
	}
	return nil, fs.ErrNotExist
}

const (
	square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 0.75\nvt 0 0.75\nvn 0 0 2\n"
	quad   = "f 1/1/1 2/2/1 3/3/1 4/4/1\n"
)

func open(text string, files folder) (*model.Model, error) {
	return Producer{}.Open("m.obj", []byte(text), files)
}

func load(primitive model.Primitive) *model.Geometry {
	return Must(primitive.Load(model.Selection{UVSets: []int{0}, Colors: true}, nil))
}

func geometryOf(text string) *model.Geometry {
	return load(Must(open(text, nil)).Meshes[0].Primitives[0])
}

func expectNear(t *testing.T, what string, got, want any) {
	t.Helper()
	if !Near(got, want, 1e-4) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestEverySpellingGivesOneQuad(t *testing.T) {
	want := &model.Geometry{
		Count:     4,
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
		Positions: []float32{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0},
		Normals:   slices.Repeat([]float32{0, 0, 1}, 4),
		UVs:       [][]float32{{0, 1, 1, 1, 1, 0.25, 0, 0.25}},
	}
	for name, text := range map[string]string{
		"plain":      square + quad,
		"triangles":  square + "f 1/1/1 2/2/1 3/3/1\nf 1/1/1 3/3/1 4/4/1",
		"relative":   square + "f -4/-4/-1 -3/-3/-1 -2/-2/-1 -1/-1/-1",
		"no normals": square + "f 1/1 2/2 3/3 4/4",
		"continued":  square + "f 1/1/1 2/2/1 \\\n 3/3/1 4/4/1 # the lid",
		"old Mac":    strings.ReplaceAll(square+quad, "\n", "\r"),
		"tabs":       strings.ReplaceAll(square+quad, " ", " \t"),
		"commas":     strings.ReplaceAll(square+quad, ".", ","),
		"a folder":   "# C:\\models\\\n" + square + quad,
		"bad normal": square + "vn -1.#IND nan 0\n" + quad,
	} {
		if got := geometryOf(text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %+v", name, got)
		}
	}
}

func TestSmoothingGroupsShareNormals(t *testing.T) {
	const roof = "v 0 0 0\nv 0 0 1\nv 1 -1 0\nv -1 -1 0\n"
	slope := float32(math.Sqrt2 / 2)
	for smoothing, want := range map[string][]float32{"s 1": {0, 1, 0}, "s off": {slope, slope, 0}} {
		got := geometryOf(roof + smoothing + "\nusemtl a\nf 1 2 3\nusemtl b\nf 2 1 4\n")
		expectNear(t, smoothing, geometry.At(got.Normals, 0).Slice(), want)
	}
}

func TestVertexColorsAreSRGB(t *testing.T) {
	for _, first := range []string{"1 0.50196 0", "255 128 0"} {
		got := geometryOf("v 1 0 0\nv 0 0 0 " + first + "\nv 0 1 0\nf 2 1 3")
		expectNear(t, first, got.Colors[:8], []float32{1, 0.21586, 0, 1, 1, 1, 1, 1})
	}
}

func TestKeysAreTheEngines(t *testing.T) {
	text := "mtllib my lib.mtl\n" + square + "usemtl Mat #1 (é)\n" + quad + "o empty\no a b\n" + quad + "g c\n" + quad +
		"o a b\nusemtl far\n" + quad
	library := "newmtl Mat #1 (é)\nmap_Kd maps\\a b.png\nnorm maps/a b.png\nnewmtl unused\n" +
		"newmtl far\nmap_Kd C:\\Users\\ann\\far.png"
	var keys []string
	for _, subAsset := range lower.Outline(Must(open(text, folder{"my lib.mtl": library}))).SubAssets {
		keys = append(keys, subAsset.Key)
	}
	want := "mesh:Mesh_0 mesh:a%20b mesh:c material:Mat%20%231%20(%C3%A9) material:far scene " +
		"texture:maps%2Fa%20b.png:srgb texture:maps%2Fa%20b.png:linear texture:far.png:srgb"
	if got := strings.Join(keys, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestMaterials(t *testing.T) {
	for definition, want := range map[string]Object{
		"":                              {"Color": []int{1, 1, 1, 1}, "Metallic": 0, "Roughness": 1, "Emission": nil},
		"Kd 0.5 0 1\nNs 6":              {"Color": []float64{0.21404, 0, 1, 1}, "Roughness": 0.5},
		"Ke 2":                          {"Emission": []float64{4.95385, 4.95385, 4.95385}},
		"Ns 6\nPr 0.1\nPm 0.7":          {"Roughness": 0.1, "Metallic": 0.7},
		"Tr 0.9\nd 0.25":                {"Color": []float64{1, 1, 1, 0.25}, "Alpha": model.Blend},
		"Tr 0.25":                       {"Color": []float64{1, 1, 1, 0.75}},
		"Tr 1":                          {"Alpha": model.Opaque},
		"Kd 0 0 0\nmap_Kd a.png":        {"Color": []int{1, 1, 1, 1}},
		"map_Kd a.png\nmap_d a.png":     {"Alpha": model.Mask},
		"map_d a.png":                   {"Alpha": model.Mask, "Grays": Object{"Opacity": Object{"Image": 0}}},
		"map_d gone.png":                {"Alpha": model.Opaque, "Grays": Object{"Opacity": nil}},
		"Ns 6\nmap_Pr a.png":            {"Roughness": 1, "Grays": Object{"Roughness": Object{"Image": 0}}},
		"map_Pm a.png":                  {"Metallic": 1, "Grays": Object{"Metalness": Object{"Image": 0}}},
		"map_Ke a.psd":                  {"Emission": []int{1, 1, 1}},
		"map_Ke gone.png":               {"Emission": nil, "Textures": []any{}},
		"bump a.png":                    {"Textures": nil},
		"map_Bump -bm 0.5 a_normal.png": {"Textures": []Object{{"Slot": model.Normal, "Strength": 0.5}}},
		"map_Kd -s 2 4 1 -o 0.5 0.25 -clamp on a.png": {"Textures": []Object{
			{"Sampler": 0, "Transform": Object{"Scale": []int{2, 4}, "Offset": []float64{0.5, -3.25}}},
		}},
	} {
		files := folder{"m.mtl": "newmtl x\n" + definition, "a.png": "", "a_normal.png": ""}
		parsed := Must(open("mtllib renamed.mtl\nusemtl x\n"+square+quad, files))
		expectNear(t, definition, parsed.Materials[0], want)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		square:                       "no faces",
		square + "f 1 2 5":           `line 10 has the corner "5"`,
		square + "f 1 2 3/9":         "a texture coordinate among the 4",
		"v 1 nan 2":                  `line 1 has "nan"`,
		"v 1 2":                      "a finite number",
		"usemtl x\n" + square + quad: `m.mtl, line 2 has "red"`,
		square + "f" + strings.Repeat(" 1", geometry.MaxPolygonCorners+1): "the limit is 16384",
	} {
		if _, err := open(text, folder{"m.mtl": "newmtl x\nKd red"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("mtllib m.mtl\no a\nusemtl x\ns 1\n"+square+quad+"v 0 2 1 1 0 0\nf -1 1 3 2 4\n",
		"newmtl x\nKd 1 0.5 0\nd 0.5\nmap_Kd -s 2 2 -clamp on a.png\nbump -bm 2 a_n.png")
	f.Fuzz(func(t *testing.T, text, library string) {
		parsed, err := open(text, folder{"m.mtl": library})
		if err != nil {
			return
		}
		lower.Outline(parsed)
		for _, mesh := range parsed.Meshes {
			for _, primitive := range mesh.Primitives {
				loaded := load(primitive)
				if len(loaded.Indices) != primitive.CornerCount || int(slices.Max(loaded.Indices)) >= loaded.Count {
					t.Fatalf("%d corners gave %+v", primitive.CornerCount, loaded)
				}
				JSON(loaded) // This panics at a number that is not finite.
			}
		}
	})
}
