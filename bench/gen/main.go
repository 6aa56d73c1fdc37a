// Gen writes one deterministic benchmark project. Scenes are in the form of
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

type object = map[string]any
type list = []any

var keyed = flag.Bool("keyed", false, "write scenes with keyed entities")

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func writeFile(p string, b []byte) {
	must(os.MkdirAll(filepath.Dir(p), 0o755))
	must(os.WriteFile(p, b, 0o644))
}

func indented(v any) []byte { b, err := json.MarshalIndent(v, "", "  "); must(err); return b }

func guid(f string, a ...any) string {
	h := sha1.Sum([]byte(fmt.Sprintf(f, a...)))
	h[6], h[8] = h[6]&15|0x50, h[8]&63|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", h[:4], h[4:6], h[6:8], h[8:10], h[10:16])
}

// sidecar declares one sub-asset of each kind for the source at p.
func sidecar(p, importer string, settings object, kinds ...string) {
	var subs list
	for _, k := range kinds {
		subs = append(subs, object{"guid": guid("%s/%s", filepath.Base(p), k), "kind": k, "sourceIndex": 0, "sourceKey": k})
	}
	writeFile(p+".meta.json", indented(object{"schemaVersion": "1.0.0", "kind": "external-asset-package", "importer": importer,
		"source": filepath.Base(p), "importSettings": settings, "subAssets": subs}))
}

func main() {
	name := flag.String("case", "packs", "packs, textures, models, scripts, many, texture, model, pack or chain")
	n := flag.Int("n", 0, "how many, or how large (default: the case's own)")
	seed := flag.Int("seed", 0, "varies the content")
	flag.Parse()
	c, ok := map[string]struct {
		write func(string, int, int)
		n     int
	}{
		"packs": {packs, 2000}, "textures": {textures, 64}, "models": {models, 21}, "scripts": {scripts, 200},
		"many": {packs, 20000}, "texture": {hugeTexture, 16384}, "model": {hugeModel, 2237}, "pack": {hugePack, 5000}, "chain": {chain, 5000},
	}[*name]
	if !ok || flag.NArg() != 1 {
		flag.Usage()
		os.Exit(2)
	}
	c.write(flag.Arg(0)+"/assets", cmp.Or(*n, c.n), *seed)
}
