package ddc_test

import (
	"errors"
	"fmt"
	"os"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/pack"
)

// A host keeps its own results under a key of all that decides them.
func ExampleStore() {
	root, err := os.MkdirTemp("", "cache")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(root)
	store, err := ddc.Open(root)
	if err != nil {
		panic(err)
	}
	defer store.Close()

	key := ddc.NewKey("navmesh/1", pack.DigestOf([]byte("the level")).String())
	if _, err := store.Inspect(key); errors.Is(err, ddc.ErrNotFound) {
		fmt.Println(store.Write(ddc.Entry{Key: key, Files: []pack.File{pack.NewFile([]byte("walkable\n"), ".bin")}}))
	}

	stored, err := store.Inspect(key)
	if err != nil {
		panic(err)
	}
	defer stored.Close()
	if err := stored.CopyFile(0, os.Stdout); err != nil {
		panic(err)
	}
	// Output:
	// [published] <nil>
	// walkable
}
