package source_test

import (
	"fmt"

	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
)

// A build system that knows an action's inputs can offer those and no others.
func ExampleDeclared() {
	tree := source.Declared(map[string]func() ([]byte, error){
		"shared/wind.json": func() ([]byte, error) { return []byte("{}\r\n"), nil },
	}, map[string]string{"lib": "shared"}, nil)

	for _, ref := range []string{`..\shared\wind.json`, "@lib/wind.json", "../../outside.json"} {
		path, err := tree.Resolve("assets/flag.pack.json", ref)
		if err != nil {
			fmt.Println(pack.Diagnose(err).Code)
		} else if file, err := tree.Load(path); err == nil {
			fmt.Printf("%s %q\n", path, file.Data)
		}
	}
	// Output:
	// shared/wind.json "{}\n"
	// shared/wind.json "{}\n"
	// pack-malformed-path-ref
}
