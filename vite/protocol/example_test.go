package protocol_test

import (
	"fmt"
	"io/fs"

	"github.com/packcook/packcook/vite/protocol"
)

// A host hands these modules to its bundler, so that its JavaScript speaks as packcook's does.
func Example() {
	wire, err := fs.Stat(protocol.Sources, "wire.js")
	if err != nil {
		panic(err)
	}
	fmt.Println(wire.Name())
	// Output:
	// wire.js
}
