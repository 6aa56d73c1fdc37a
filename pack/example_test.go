package pack_test

import (
	"fmt"

	"github.com/packcook/packcook/pack"
)

func ExampleParseDeclaration() {
	document := pack.ParseDeclaration("crate.png.meta.json", []byte(`{
		"schemaVersion": "1.0.0", "kind": "external-asset-package", "importer": "image", "importSettings": {},
		"subAssets": [{"guid": "0190A000-0000-7000-8000-000000000003", "kind": "texture", "sourceIndex": 0}]}`))
	fmt.Print(document.Diagnostics.Text())
	for _, asset := range document.Assets {
		fmt.Println(document.Producer, "makes the", asset.Kind, asset.GUID, "of line", asset.At.Line)
	}
	// Output:
	// image makes the texture 0190a000-0000-7000-8000-000000000003 of line 3
}

// A tool can refer to a script's output without running the script.
func ExampleDerive() {
	fmt.Println(pack.Derive(pack.MustGUID("0190a000-0000-7000-8000-000000000001"), "mesh"))
	// Output:
	// a4468bbe-0928-5d85-915d-bf8a2d61acb5 true
}
