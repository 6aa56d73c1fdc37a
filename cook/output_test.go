package cook_test

import (
	"bytes"
	"encoding/json"
	"image/jpeg"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// has compares the named members of an object.
func (g *game) has(got any, want Object) {
	g.t.Helper()
	for name, value := range want {
		if JSON(At(got, name)) != JSON(value) {
			g.t.Errorf("%s is %s, want %s", name, JSON(At(got, name)), JSON(value))
		}
	}
}

func byTarget[T any](g *game, current, studio T) T {
	if g.Target == pack.Studio {
		return studio
	}
	return current
}

func TestRowsCarryTheProducerFacts(t *testing.T) {
	facts := Object{
		"packageId":   "orbit/props",
		"provenance":  Object{"provider": "editor", "version": "7", "source": "props"},
		"revision":    Object{"digest": "d", "observedAt": 12, "rootId": "r"},
		"diagnostics": []Object{{"code": "note", "severity": "info"}},
	}
	asset := Asset(5, "prop", Object{"unknown": []int{1}}, strings.ToUpper(GUID(1)))
	maps.Copy(
		asset,
		Object{"name": "Crate", "sourceKey": "crate", "sourceIndex": 3, "execution": "direct", "artifacts": Object{}},
	)
	document := Object{"schemaVersion": "2.0.0", "kind": "internal-text-package", "assets": []Object{asset}}
	maps.Copy(document, facts)
	files := starter()
	files["assets/p.pack.json"] = JSON(document)
	eachTarget(t, files, func(g *game) {
		result := g.cooks(5)
		assets := Load(g.t, g.Out)
		row, texture := assets[GUID(5)].Row, assets[GUID(1)].Row
		g.has(row, facts)
		g.has(row, Object{
			"sourcePath": "assets/p.pack.json", "name": byTarget(g, "Crate", "p.pack.json"), "sourceKey": "crate",
			"sourceIndex": 3,
			"subject":     "internal-asset", "execution": "direct", "cookReceiptUrl": nil, "metadata": nil,
			"refs": []string{GUID(1)},
			"relations": []Object{{
				"from": Object{"type": "asset", "id": GUID(5)}, "to": Object{"type": "asset", "id": GUID(1)},
				"type": "references", "policy": Object{"strength": "required"}, "provenance": facts["provenance"],
			}},
		})
		g.has(assets[GUID(5)].Entry, Object{"name": "Crate", "payload": Object{"kind": "prop", "unknown": []int{1}}})
		g.has(
			texture,
			Object{
				"subject":    "imported-output",
				"execution":  "cooked",
				"provenance": Object{"provider": "image", "version": "1.0.0"},
				"name":       "a.png",
			},
		)
		g.has(
			At(texture, "projection", "operations"),
			Object{
				"save":    Object{"operation": "save", "enabled": false},
				"promote": Object{"operation": "promote", "enabled": true},
			},
		)
		if texture["cookReceiptUrl"] == nil || row["inputFingerprint"] == nil ||
			(row["publication"] != nil) != (g.Target == pack.Current) {
			g.t.Errorf("got %v and %v", row, texture)
		}
		if g.Target == pack.Current {
			shared := Object{
				"sourcePath":       "assets/p.pack.json",
				"sourceRevision":   row["inputFingerprint"],
				"externalEvidence": []int{},
			}
			g.has(row["publication"], shared)
			g.has(At(row, "publication", "receipt"), shared)
			g.has(
				At(row, "publication", "current"),
				Object{"packageUrl": row["packageUrl"], "receiptKey": row["inputFingerprint"]},
			)
			g.has(
				At(row, "publication", "outputs", 0),
				Object{"guid": GUID(5), "sourceKey": "crate", "kind": "prop", "refs": row["refs"]},
			)
		}
		if entries := string(Must(json.Marshal(result.Entries))); entries != g.output()["pack-index.json"] {
			g.t.Errorf("the result's entries are not the index: %s", entries)
		}
	})
}

func TestBase(t *testing.T) {
	g := newGame(t, starter())
	for base, want := range map[string]string{
		"": `"assets/`, "/": `"/assets/`, "/orbit": `"/orbit/assets/`,
		"https://cdn.example/v1/": `"https://cdn.example/v1/assets/`,
	} {
		g.Base = base
		g.build()
		index := g.output()["pack-index.json"]
		if strings.Count(index, `Url":`+want) != strings.Count(index, `Url":`) {
			t.Errorf("with the base %q: %s", base, index)
		}
	}
}

func TestBuiltinMeshes(t *testing.T) {
	eachTarget(t, Files{"assets/a.pack.json": Pack(Asset(1, "prop", Object{}, Cube))}, func(g *game) {
		g.cooks(1)
		assets := Load(g.t, g.Out)
		if len(assets) != byTarget(g, 2, 1) {
			g.t.Errorf("got %d rows", len(assets))
		}
		g.has(
			assets[Cube].Entry,
			Object{"payload": byTarget[any](g, Object{"kind": "mesh", "geometry": "procedural-cube"}, nil)},
		)
		g.write(
			Files{"assets/cube.pack.json": Pack(with(Asset(0, "mesh", Object{"geometry": "procedural-cube"}), "guid", Cube))},
		)
		g.cooks(1)
		g.has(Load(g.t, g.Out)[Cube].Row, Object{"sourcePath": "assets/cube.pack.json"})
		g.matchesCold()
	})
}

func TestLargeDeclarationKeepsTheIndexLinear(t *testing.T) {
	indexSize := func(count int) int {
		var assets []Object
		for n := range count {
			assets = append(assets, Asset(count-n, "prop", Object{}))
		}
		g := newGame(t, Files{"assets/a.pack.json": Pack(assets...)})
		g.cooks(1)
		if len(Load(t, g.Out)) != count {
			t.Error("assets are missing")
		}
		return int(Must(os.Stat(filepath.Join(g.Out, "pack-index.json"))).Size())
	}
	small, large := indexSize(100), indexSize(1000)
	if large > 11*small {
		t.Errorf("the index grew from %d to %d bytes", small, large)
	}
}

func TestImageSettings(t *testing.T) {
	var photo bytes.Buffer
	Check(jpeg.Encode(&photo, Noise(8, 1), nil))
	files := Files{
		"assets/1.png": PNG(8, 1),
		"assets/2.PNG": PNG(8, 1),
		"assets/3.png": photo.String(),
		"assets/4.hdr": "#?RADIANCE\n\n-Y 1 +X 1\n\x80\x80\x80\x81",
	}
	files["assets/1.png.meta.json"] = Sidecar(1, "image", "texture", nil)
	files["assets/2.PNG.meta.json"] = Sidecar(2, "image", "texture", Object{"importSettings": Object{
		"colorSpace": "sRGB", "mipmap": true, "compression": "zstd", "compressionMode": "none", "downscaleMaxDimension": 4,
		"addressMode": "repeat",
	}})
	files["assets/3.png.meta.json"] = Sidecar(3, "image", "texture", nil)
	files["assets/4.hdr.meta.json"] = Sidecar(
		4,
		"image",
		"equirect",
		Object{"importSettings": Object{"colorSpace": "srgb", "compressionMode": "auto"}},
	)
	eachTarget(t, files, func(g *game) {
		g.cooks(4)
		assets := Load(g.t, g.Out)
		g.has(
			assets[GUID(1)].Entry["payload"],
			Object{"format": "rgba8unorm", "colorSpace": "linear", "mipmap": false, "mips": Object{"kind": "none"}, "width": 8},
		)
		if !bytes.Equal(assets[GUID(1)].Artifacts["body"], Noise(8, 1).Pix) {
			g.t.Error("the pixels differ")
		}
		g.has(assets[GUID(2)].Entry["payload"], Object{
			"format": "rgba8unorm-srgb", "colorSpace": "srgb", "mipmap": true, "mips": Object{"kind": "generate"}, "height": 4,
			"shape": Object{"viewDimension": "2d", "extent": Object{"width": 4, "height": 4}},
		})
		g.has(
			At(assets[GUID(2)].Entry, "artifacts", "body"),
			Object{"contentEncoding": byTarget(g, "identity", "zstd"), "byteLength": 64},
		)
		g.has(At(assets[GUID(3)].Entry, "artifacts", "body"), Object{"byteLength": 256})
		g.has(assets[GUID(4)].Entry["payload"], Object{"format": "rgba16float", "colorSpace": "linear"})
	})
}

func TestFilesOfADirectAssetShipWithIt(t *testing.T) {
	descriptor := Object{"path": "data/a%20b.zst", "mediaType": "text/plain", "contentEncoding": "zstd", "byteLength": 5}
	files := Files{
		"assets/a.pack.json":  Pack(with(Asset(1, "prop", Object{}), "artifacts", Object{"body": descriptor})),
		"assets/data/a b.zst": string(Must(zstd.NewWriter(nil)).EncodeAll([]byte("hello"), nil)),
	}
	eachTarget(t, files, func(g *game) {
		g.cooks(1)
		if got := Load(g.t, g.Out)[GUID(1)].Artifacts["body"]; string(got) != "hello" {
			g.t.Errorf("got %q", got)
		}
		g.write(Files{"assets/data/a b.zst": string(Must(zstd.NewWriter(nil)).EncodeAll([]byte("longer"), nil))})
		g.fails("byteLength: expected 6")
	})
}
