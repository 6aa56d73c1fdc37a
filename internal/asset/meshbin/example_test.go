package meshbin_test

import (
	"fmt"

	"github.com/packcook/packcook/internal/asset/meshbin"
)

// A tool can read the geometry of a shipped mesh.
func ExampleInspect() {
	triangle := meshbin.Part{Count: 3, Indices: []uint32{0, 1, 2}}
	triangle.Floats[meshbin.PositionAt] = []float32{0, 0, 0, 2, 0, 0, 0, 1, 0}
	shipped := meshbin.Write(4, meshbin.Base, []meshbin.Part{triangle}, nil, []byte("{}"))

	file, err := meshbin.Inspect(shipped)
	if err != nil {
		panic(err)
	}
	fmt.Println(file.Vertices, "vertices of", file.Mask.Stride(), "bytes")
	fmt.Println("bounds:", meshbin.Bounds(meshbin.Split(file.VertexBytes, file.Mask)))
	// Output:
	// 3 vertices of 48 bytes
	// bounds: [0 0 0 2 1 0]
}
