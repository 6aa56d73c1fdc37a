package main

import "fmt"

// hugeTexture writes one PNG with sides of n pixels.
func hugeTexture(dir string, n, seed int) {
	writeFile(dir+"/t00.png", encodeImage(photo(n, int64(seed)), "png"))
	sidecar(dir+"/t00.png", "image", object{"colorSpace": "srgb", "mipmap": "auto"}, "texture")
}

// hugeModel writes one glTF of 2n² triangles.
func hugeModel(dir string, n, seed int) { model(dir+"/m05", n, seed, true) }

// hugePack writes the n assets of packs into one file.
func hugePack(dir string, n, seed int) {
	var assets list
	for i := range n {
		assets = append(assets, packAsset(i, n, seed))
	}
	writePack(dir, 0, assets...)
}

// chain writes n Packs, each of a material whose parent is the one before.
func chain(dir string, n, seed int) {
	writePack(dir, 0, packAsset(0, n, seed))
	for i := 1; i < n; i++ {
		id := func(i int) string { return guid("pack/%d/%d", seed, i) }
		writePack(dir, i, object{"guid": id(i), "kind": "material", "refs": list{id(i - 1)}, "payload": object{"parent": 0, "values": object{"baseColor": list{1, 1, i % 2, 1}}}})
	}
}

func writePack(dir string, i int, assets ...any) {
	writeFile(fmt.Sprintf("%s/d%02d/a%04d.pack.json", dir, i/50, i), indented(object{"schemaVersion": "2.0.0", "kind": "internal-text-package", "assets": assets}))
}
