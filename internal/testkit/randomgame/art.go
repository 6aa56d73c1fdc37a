package randomgame

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/author/sidecar"
	"github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

const (
	packFile  = "m.pack.json"
	modelFile = "model.gltf"
)

// These number the fixture's GUIDs, so that no two parts or slots share one.
func materialID(slot int) int        { return 10 + slot }
func propID(slot int) int            { return 20 + slot }
func textureID(slot int) int         { return 30 + slot }
func modelID(slot, position int) int { return 100 + 10*slot + position }

func (g *Game) pack(slot int) fixture.Files {
	material := fixture.Material(materialID(slot), fixture.Object{"tint": g.random.IntN(3)})
	ref := g.pick(fixture.Cube, fixture.GUID(materialID(slot)), fixture.GUID(textureID(slot)))
	prop := fixture.Asset(propID(slot), "prop", fixture.Object{"n": g.random.IntN(3)}, ref)
	return fixture.Files{packFile: fixture.Pack(material, prop)}
}

// texture has few variants, so that textures often come to be equal, and then differ again.
func (g *Game) texture(slot int) fixture.Files {
	settings := fixture.Object{"colorSpace": g.pick("srgb", "linear"), "compression": g.pick("none", "zstd")}
	fields := fixture.Object{"importSettings": settings}
	return fixture.Files{
		"a.png":           fixture.PNG(4, g.random.IntN(3)),
		"a.png.meta.json": fixture.Sidecar(textureID(slot), "image", "texture", fields),
	}
}

func (g *Game) atlas() fixture.Files {
	return fixture.Files{"assets/atlas.png": fixture.PNG(4, g.random.IntN(3))}
}

// geometry returns a textured quad, whose image is its own or the atlas that all models share.
func (g *Game) geometry() fixture.Files {
	m := fixture.NewModel()
	image := m.Add("images", fixture.Object{"uri": g.pick("../../atlas.png", "skin.png")})
	texture := fixture.Object{"index": m.Add("textures", fixture.Object{"source": image})}
	quad := m.Quad()
	surface := fixture.Object{"baseColorTexture": texture, "roughnessFactor": float64(g.random.IntN(3)) / 2}
	quad["material"] = m.Add("materials", fixture.Object{"pbrMetallicRoughness": surface})
	m.Show(quad)
	m.Bin[len(m.Bin)-2] = byte(g.random.IntN(3)) // This is part of the last texture coordinate.
	return fixture.Files{
		modelFile:   m.GLTF("model.bin"),
		"model.bin": string(m.Bin),
		"skin.png":  fixture.PNG(4, g.random.IntN(3)),
	}
}

// importModel returns the sidecar of a model, which it imports in a project of its own.
func (g *Game) importModel() string {
	dir := fixture.Must(os.MkdirTemp("", "randomgame"))
	defer os.RemoveAll(dir)
	g.atlas().Write(dir)
	folder := filepath.Join(dir, g.folders[0])
	g.geometry().Write(folder)
	source := filepath.Join(folder, modelFile)
	project := config.Options{Project: dir, Target: pack.Current, Producers: standard.Producers()}
	_, diagnostics, err := sidecar.Import(context.Background(), sidecar.Options{Project: project, Paths: []string{source}})
	fixture.Check(err)
	if diagnostics.Blocked() {
		panic(diagnostics.Text())
	}
	return string(fixture.Must(os.ReadFile(source + ".meta.json")))
}

func (g *Game) model(slot int) fixture.Files {
	var described fixture.Object
	fixture.Check(json.Unmarshal([]byte(g.modelSidecar), &described))
	for position, subAsset := range described["subAssets"].([]any) {
		subAsset.(map[string]any)["guid"] = fixture.GUID(modelID(slot, position))
	}
	described["importSettings"].(map[string]any)["compressionMode"] = g.pick("none", "auto")
	files := g.geometry()
	files[modelFile+".meta.json"] = fixture.JSON(described)
	return files
}
