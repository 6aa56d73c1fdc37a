package catalog_test

import (
	"fmt"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// An editor can find a copied GUID before anything is cooked.
func ExampleNewGraph() {
	const text = `{"schemaVersion": "2.0.0", "kind": "internal-text-package", "assets": [
		{"guid": "0190a000-0000-7000-8000-000000000001", "kind": "sampler", "payload": {}, "refs": []}]}`
	var packages []catalog.Package
	for _, name := range []string{"smooth.pack.json", "smooth copy.pack.json"} {
		manifest := &cooked.Manifest{Declaration: pack.ParseDeclaration(name, []byte(text)).Declaration}
		packages = append(packages, catalog.Package{Path: name, SourcePath: name, Folder: cooked.Folder(name), Manifest: manifest})
	}

	rows := catalog.AppendEntries(nil, &packages[0], pack.Current, "")
	fmt.Println(rows[0].GUID, rows[0].Kind, rows[0].Lifecycle)

	result := catalog.NewResult(rows, catalog.NewGraph(packages, pack.Current).Diagnostics)
	fmt.Println(result.Authority, result.Diagnostics.FirstBlocking().Code)
	// Output:
	// 0190a000-0000-7000-8000-000000000001 sampler missing
	// degraded pack-guid-collision
}
