package build

import (
	"testing"

	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func FuzzState(f *testing.F) {
	dir, seed := f.TempDir(), new(state)
	fixture.Files{"a.txt": "text"}.Write(dir)
	project := fixture.Must(source.Open(dir, nil, nil, &seed.sources))
	fixture.Must(project.Load("a.txt"))
	manifest := cooked.Manifest{
		Inputs: cooked.Inputs{Reads: []cooked.Read{{Ref: "a.txt"}, {Kind: cooked.ReadAsset, Ref: fixture.GUID(1)}}},
		Files:  []pack.FileInfo{{Name: "body"}},
	}
	for count := 1; count <= 2; count++ {
		kept := storedRecord{path: "a.pack.ts"}
		kept.Encoded = fixture.Must(manifest.AppendBinary(nil))
		kept.Placement = make(stamps, count)
		f.Add((&nextState{earlier: seed, records: []storedRecord{kept}, copied: make([]copiedFile, count)}).encode(nil))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		fixture.Recodes(t, data, func(data []byte) ([]byte, error) {
			var s state
			if err := s.decode(data); err != nil {
				return nil, err
			}
			for path := range s.byPath {
				stampsByName(s.recall(path))
			}
			next := nextState{earlier: &s, records: s.records, linked: s.linked, copied: s.copied, index: s.index}
			return next.encode(nil), nil
		})
	})
}
