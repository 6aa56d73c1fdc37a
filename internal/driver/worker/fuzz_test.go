package worker

import (
	"testing"

	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/testkit/fixture"
)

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
	files := []namedBytes{{"assets/a.pack.ts", []byte("text")}, {"../lib/b.ts", nil}}
	f.Add(wire.Append(nil, &closure{files: files, aliases: files[:1], parents: files[1:]}, describeClosure))
	f.Add(wire.Append(nil, &manifestFile{rule: "pack", label: "//a", encoded: []byte("manifest")}, describeManifestFile))
	f.Fuzz(func(t *testing.T, data []byte) {
		fixture.Recodes(t, data, recoder(describeManifestFile, func(*manifestFile) {}))
		fixture.Recodes(t, data, recoder(describeClosure, func(copied *closure) {
			declared := map[string]func() ([]byte, error){}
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
