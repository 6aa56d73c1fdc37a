package worker

import (
	"testing"

	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/testkit/fixture"
)

// recoder returns a function that decodes a T, hands it to use, and encodes it again.
func recoder[T any](describe func(*wire.Codec, *T), use func(*T)) func([]byte) ([]byte, error) {
	return func(data []byte) ([]byte, error) {
		var value T
		if err := wire.Decode(data, &value, describe); err != nil {
			return nil, err
		}
		use(&value)
		return wire.Append(nil, &value, describe), nil
	}
}

func FuzzActionFiles(f *testing.F) {
	files := []namedBytes{{name: "assets/a.pack.ts", data: []byte("text")}, {name: "../lib/b.ts"}}
	closure := &closureFile{files: files, aliases: files[:1], parents: files[1:]}
	f.Add(wire.Append(nil, closure, describeClosureFile))
	manifest := &manifestFile{rule: "pack", label: "//a", failedReadable: []string{"//b"}, encoded: []byte("manifest")}
	f.Add(wire.Append(nil, manifest, describeManifestFile))
	f.Fuzz(func(t *testing.T, data []byte) {
		fixture.Recodes(t, data, recoder(describeManifestFile, func(*manifestFile) {}))
		fixture.Recodes(t, data, recoder(describeClosureFile, func(copied *closureFile) {
			declared := sources{}
			for _, file := range copied.files {
				declared[file.name] = func() ([]byte, error) { return file.data, nil }
			}
			tree := source.Declared(declared, nil, nil)
			for name := range declared {
				_, _ = tree.Resolve("a.pack.json", name)
			}
		}))
	})
}
