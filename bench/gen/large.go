package main

// hugeTexture writes one PNG with sides of n pixels.
func hugeTexture(dir string, n, seed int) {
	writeFile(dir+"/t00.png", encodeImage(photo(n, int64(seed)), "png"))
	sidecar(dir+"/t00.png", "image", object{"colorSpace": "srgb", "mipmap": "auto"}, "texture")
}

// hugeModel writes one glTF of 2n² triangles.
func hugeModel(dir string, n, seed int) { newTerrain(n, seed).writeGLTF(dir+"/m05", seed) }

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
		writePack(dir, i, object{
			"guid":    packGUID(i, seed),
			"kind":    "material",
			"refs":    list{packGUID(i-1, seed)},
			"payload": object{"parent": 0, "values": object{"baseColor": list{1, 1, i % 2, 1}}},
		})
	}
}
