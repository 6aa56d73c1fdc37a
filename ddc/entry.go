package ddc

import "github.com/packcook/packcook/ddc/store"

type (
	// A Key names an entry by everything that decides its content.
	Key = store.Key
	// An Entry is one result: a manifest, which the DDC does not read, and its files.
	Entry = store.Entry
	// A Stored entry is open for reading. Close it after use.
	Stored = store.Stored
)

// NewKey hashes ingredients. Their order and their boundaries count.
func NewKey(ingredients ...string) Key { return store.NewKey(ingredients...) }

// Open returns the build cache under an absolute root. It creates nothing until something is written. Close it after
// use.
func Open(buildCacheRoot string) (*store.Store, error) {
	layout, err := ResolveBuildLayout(buildCacheRoot)
	if err != nil {
		return nil, err
	}
	return store.Open(layout.buildDir()), nil
}
