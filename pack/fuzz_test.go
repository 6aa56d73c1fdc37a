package pack_test

import (
	"testing"

	"github.com/packcook/packcook/internal/fixture"
	"github.com/packcook/packcook/pack"
)

// A manifest has every form of internal/wire, and the list of reads.
func FuzzManifest(f *testing.F) {
	declared := pack.ParseDeclaration("a.png.meta.json", []byte(fixture.Sidecar(1, "image", "texture", nil)))
	reads := []pack.Read{{Kind: pack.ReadAsset, Ref: fixture.GUID(2)}, {Ref: "a.png"}}
	manifest := pack.Manifest{
		Declaration: declared.Declaration, Inputs: pack.Inputs{Closure: reads[1:], Reads: reads},
		Outputs: []pack.Output{{Refs: []pack.Ref{{Kinds: "mesh"}}, Handles: []string{"h"}}}, Bodies: []pack.Body{{File: "b", Count: 1}},
		Files: []pack.FileInfo{{Name: "b", Size: 1}}, MediaTypes: []string{""}, Diagnostics: pack.ParseDeclaration("a.pack.json", nil).Diagnostics,
	}
	f.Add(fixture.Must(manifest.AppendBinary(nil)))
	f.Add(pack.EncodeReads(reads))
	f.Fuzz(func(t *testing.T, data []byte) {
		fixture.Recodes(t, data, func(data []byte) ([]byte, error) {
			var m pack.Manifest
			if err := m.UnmarshalBinary(data); err != nil {
				return nil, err
			}
			m.AppendInputDigests(nil)
			return m.AppendBinary(nil)
		})
		fixture.Recodes(t, data, func(data []byte) ([]byte, error) {
			reads, err := pack.DecodeReads(data)
			return pack.EncodeReads(reads), err
		})
	})
}
