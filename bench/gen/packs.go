package main

import "fmt"

// packs writes three materials, then a scene that uses them, over and over.
func packs(dir string, n, seed int) {
	for i := range n {
		writePack(dir, i, packAsset(i, n, seed))
	}
}

// writePack writes the ith Pack. Each folder has fifty.
func writePack(dir string, i int, assets ...any) {
	name := fmt.Sprintf("%s/d%02d/a%04d.pack.json", dir, i/50, i)
	writeFile(name, indented(object{"schemaVersion": "2.0.0", "kind": "internal-text-package", "assets": assets}))
}

func packGUID(i, seed int) string { return guid("pack/%d/%d", seed, i) }

// packAsset returns the ith of n assets.
func packAsset(i, n, seed int) object {
	asset := object{"guid": packGUID(i, seed), "artifacts": object{}}
	if i%4 == 3 {
		asset["kind"] = "scene"
		asset["payload"] = scenePayload(i)
		asset["refs"] = list{packGUID(i-1, seed), packGUID(i-2, seed), packGUID(i-3, seed)}
	} else {
		asset["kind"] = "material"
		asset["payload"] = materialPayload(i, n)
		asset["refs"] = list{}
	}
	return asset
}

func materialPayload(i, n int) object {
	pass := object{
		"name":        "Forward",
		"program":     object{"module": "forgeax::default-unlit"},
		"renderState": object{"tags": object{"LightMode": "Forward"}, "queue": 2000},
	}
	baseColor := list{float64(i%97) / 100, 0.5, float64(i) / float64(n), 1}
	return object{"passes": list{pass}, "values": object{"baseColor": baseColor}}
}

// scenePayload has an entity for each of three materials.
func scenePayload(i int) object {
	var listed list
	byKey := object{}
	for k := range 3 {
		components := object{"Transform": object{"pos": list{k, 0.5, i}}, "MeshRenderer": object{"materials": list{k}}}
		listed = append(listed, object{"localId": k, "components": components})
		byKey[fmt.Sprint("e", k)] = object{"components": components}
	}
	if *keyed {
		return object{"entities": byKey}
	}
	return object{"entities": listed}
}
