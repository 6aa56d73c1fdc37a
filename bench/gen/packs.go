package main

import "fmt"

// packs writes three materials, then a scene that uses them, over and over.
func packs(dir string, n, seed int) {
	for i := range n {
		writePack(dir, i, packAsset(i, n, seed))
	}
}

func packAsset(i, n, seed int) object {
	id := func(i int) string { return guid("pack/%d/%d", seed, i) }
	pass := object{"name": "Forward", "program": object{"module": "forgeax::default-unlit"}, "renderState": object{"tags": object{"LightMode": "Forward"}, "queue": 2000}}
	a := object{"guid": id(i), "kind": "material", "refs": list{}, "artifacts": object{},
		"payload": object{"passes": list{pass}, "values": object{"baseColor": list{float64(i%97) / 100, 0.5, float64(i) / float64(n), 1}}}}
	if i%4 == 3 {
		listed, byKey := list{}, object{}
		for k := range 3 {
			components := object{"Transform": object{"pos": list{k, 0.5, i}}, "MeshRenderer": object{"materials": list{k}}}
			listed = append(listed, object{"localId": k, "components": components})
			byKey[fmt.Sprint("e", k)] = object{"components": components}
		}
		var es any = listed
		if *keyed {
			es = byKey
		}
		a["kind"], a["payload"], a["refs"] = "scene", object{"entities": es}, list{id(i - 1), id(i - 2), id(i - 3)}
	}
	return a
}
