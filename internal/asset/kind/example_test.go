package kind_test

import (
	"fmt"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// A producer describes a mesh as a script would, and gets what each target ships.
func ExampleProduce() {
	for _, target := range []pack.Target{pack.Current, pack.Studio} {
		positions := authored.Typed(authored.Float32, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0})
		triangle := authored.NewObject(
			"kind", kind.Mesh,
			"attributes", authored.NewObject("position", positions),
			"indices", authored.Typed(authored.Uint16, []uint16{0, 1, 2}),
		)

		var asset pack.Asset
		report := func(fault *pack.Diagnostic) { fmt.Println(fault) }
		if kind.Produce(kind.Context{Target: target, Report: report}, kind.Mesh, triangle, &asset) {
			codec := asset.Artifact("body").Codec
			fmt.Println(target, "ships", codec.Name, codec.Version)
		}
	}
	// Output:
	// current ships mesh-binary 4
	// studio-0.3 ships mesh-binary 2
}
