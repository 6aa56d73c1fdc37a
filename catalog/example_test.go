package catalog_test

import (
	"fmt"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/pack"
)

// The rows of a build say where each asset is loaded from.
func ExampleEntry_PackageURL() {
	row := catalog.Entry{
		Declared: &pack.Declared{Kind: "texture"},
		Source:   &catalog.Source{SourcePath: "assets/crate.png", Base: "https://cdn.example/v2"},
		Body:     &catalog.Body{File: "5e1f.pack.json"},
	}
	fmt.Println(row.DisplayName(), row.PackageURL())
	// Output:
	// crate.png https://cdn.example/v2/assets/5e1f.pack.json
}
