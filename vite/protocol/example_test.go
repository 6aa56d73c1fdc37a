package protocol_test

import (
	"fmt"
	"io/fs"

	"github.com/packcook/packcook/vite/protocol"
)

// A host hands these modules to its bundler, so that its JavaScript speaks as packcook's does.
func Example() {
	modules, err := fs.Glob(protocol.Sources, "*.js")
	if err != nil {
		panic(err)
	}
	fmt.Println(modules)
	// Output:
	// [producers.js wire.js]
}
