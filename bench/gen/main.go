// Gen writes one benchmark project, which is the same for the same flags. Scenes are in the form of
// --target studio-0.3, or with -keyed in that of --target current.
//
//	go run ./bench/gen -case NAME [-n COUNT] [-seed N] [-keyed] DIR
package main

import (
	"cmp"
	"crypto/sha1"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

// These are JSON's two containers.
type (
	object = map[string]any
	list   = []any
)

var keyed = flag.Bool("keyed", false, "write scenes with keyed entities")

// A generator writes the assets of one case. Its size is a count or a length, as its function says.
type generator struct {
	write       func(dir string, size, seed int)
	defaultSize int
}

var generators = map[string]generator{
	"packs":    {write: packs, defaultSize: 2000},
	"textures": {write: textures, defaultSize: 64},
	"models":   {write: models, defaultSize: 21},
	"scripts":  {write: scripts, defaultSize: 200},
	"many":     {write: packs, defaultSize: 20000},
	"texture":  {write: hugeTexture, defaultSize: 16384},
	"model":    {write: hugeModel, defaultSize: 2237},
	"pack":     {write: hugePack, defaultSize: 5000},
	"chain":    {write: chain, defaultSize: 5000},
}

func main() {
	name := flag.String("case", "packs", "packs, textures, models, scripts, many, texture, model, pack or chain")
	size := flag.Int("n", 0, "how many, or how large (default: the case's own)")
	seed := flag.Int("seed", 0, "varies the content")
	flag.Parse()
	g, known := generators[*name]
	if !known || flag.NArg() != 1 {
		flag.Usage()
		os.Exit(2)
	}
	g.write(flag.Arg(0)+"/assets", cmp.Or(*size, g.defaultSize), *seed)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func writeFile(name string, content []byte) {
	must(os.MkdirAll(filepath.Dir(name), 0o755))
	must(os.WriteFile(name, content, 0o644))
}

func indented(value any) []byte {
	text, err := json.MarshalIndent(value, "", "  ")
	must(err)
	return text
}

// guid returns a UUID of version 5 for a formatted name.
func guid(format string, args ...any) string {
	sum := sha1.Sum(fmt.Appendf(nil, format, args...))
	sum[6] = sum[6]&0x0f | 0x50
	sum[8] = sum[8]&0x3f | 0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

// sidecar declares one sub-asset of each kind for a source.
func sidecar(source, importer string, settings object, kinds ...string) {
	name := filepath.Base(source)
	var subAssets list
	for _, kind := range kinds {
		subAsset := object{"guid": guid("%s/%s", name, kind), "kind": kind, "sourceIndex": 0, "sourceKey": kind}
		subAssets = append(subAssets, subAsset)
	}
	writeFile(source+".meta.json", indented(object{
		"schemaVersion":  "1.0.0",
		"kind":           "external-asset-package",
		"importer":       importer,
		"source":         name,
		"importSettings": settings,
		"subAssets":      subAssets,
	}))
}
