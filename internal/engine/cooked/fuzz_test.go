package cooked_test

import (
	"testing"

	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// A manifest has every form of package wire, and the list of reads.
func FuzzManifest(f *testing.F) {
	declared := pack.ParseDeclaration("a.png.meta.json", []byte(fixture.Sidecar(1, "image", "texture", nil)))
	reads := []cooked.Read{{Kind: cooked.ReadAsset, Ref: fixture.GUID(2)}, {Ref: "a.png"}}
	manifest := cooked.Manifest{
		Declaration: declared.Declaration, Inputs: cooked.Inputs{Closure: reads[1:], Reads: reads},
		Outputs: []cooked.Output{
			{Refs: []pack.Ref{{Kinds: "mesh"}}, Handles: []string{"h"}},
		}, Bodies: []cooked.Body{{File: "b"}},
		Files: []pack.FileInfo{
			{Name: "b", Size: 1},
		}, MediaTypes: []string{""}, Diagnostics: pack.ParseDeclaration("a.pack.json", nil).Diagnostics,
	}
	f.Add(fixture.Must(manifest.AppendBinary(nil)))
	f.Add(cooked.EncodeReads(reads))
	f.Fuzz(func(t *testing.T, data []byte) {
		fixture.Recodes(t, data, func(data []byte) ([]byte, error) {
			var m cooked.Manifest
			if err := m.UnmarshalBinary(data); err != nil {
				return nil, err
			}
			return m.AppendBinary(nil)
		})
		fixture.Recodes(t, data, func(data []byte) ([]byte, error) {
			reads, err := cooked.DecodeReads(data)
			return cooked.EncodeReads(reads), err
		})
	})
}
