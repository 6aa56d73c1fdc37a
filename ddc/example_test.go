package ddc_test

import (
	"errors"
	"fmt"
	"os"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/pack"
)

// A host keeps its own results under a key of all that decides them.
func ExampleOpen() {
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
		navmesh := pack.NewFile([]byte("walkable\n"), ".bin")
		fmt.Println(store.Write(ddc.Entry{Key: key, Files: []pack.File{navmesh}}))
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

// A host publishes its assets as one generation, and stages only those that have changed.
func ExampleSession() {
	root, err := os.MkdirTemp("", "ddc")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(root)
	scope, err := ddc.OpenScope(root, "editor/main")
	if err != nil {
		panic(err)
	}
	defer scope.Close()
	session, err := scope.NewSession(0)
	if err != nil {
		panic(err)
	}
	defer session.Close()

	for _, level := range []string{"yard", "yard", "cellar"} {
		candidate, err := session.Begin("019b7a40-5c00-7000-8000-000000000101", ddc.NewKey("navmesh/1", level))
		if err == nil && !candidate.Hit {
			err = session.Stage(candidate, ddc.Entry{Manifest: []byte(level)})
		}
		if err != nil {
			panic(err)
		}
		fmt.Println(level, candidate.Hit, session.Commit())
	}
	// Output:
	// yard false <nil>
	// yard true <nil>
	// cellar false <nil>
}
