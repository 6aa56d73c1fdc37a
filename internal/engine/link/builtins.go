package link

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// BuiltinsFolder holds the body of the engine's own meshes, under pack.AssetsDir.
const BuiltinsFolder = "engine-builtins"

// builtinsPath is where the engine's tooling would write their declaration.
const builtinsPath = ".forgeax/generated/engine-builtins.pack.json"

// addBuiltins declares the builtin meshes, and writes their body.
func (g *Generation) addBuiltins(builtins []kind.Builtin, isLive bool) {
	manifest := &cooked.Manifest{Outputs: make([]cooked.Output, len(builtins))}
	manifest.Facts.Provenance = `{"provider":"pack","version":"2.0.0"}`
	manifest.Inputs = cooked.Inputs{Target: pack.Current, Declaration: pack.DigestOf(fmt.Append(nil, builtins))}
	manifest.Fingerprint = manifest.Inputs.Fingerprint()

	assets := make([]pack.Asset, len(builtins))
	for i, builtin := range builtins {
		// A map of strings always marshals.
		payload, _ := jsondoc.From(map[string]string{"kind": kind.Mesh, "geometry": builtin.Geometry})
		assets[i] = pack.Asset{GUID: builtin.GUID, Payload: payload}
		manifest.Assets = append(manifest.Assets, pack.Declared{GUID: builtin.GUID, Kind: kind.Mesh, SourceIndex: i})
	}
	g.Builtins = manifest.Write(assets, new(cooked.Seals), 1)

	declaration := &Declaration{Path: builtinsPath, SourcePath: builtinsPath, Folder: BuiltinsFolder, Manifest: manifest}
	if isLive {
		declaration.Live = &Live{Open: filesInMemory(g.Builtins).open}
	}
	g.Declarations = append(g.Declarations, declaration)
}

type filesInMemory []pack.File

func (files filesInMemory) open(name string) (io.ReadSeekCloser, error) {
	for _, file := range files {
		if file.Name == name {
			return fileInMemory{Reader: bytes.NewReader(file.Data)}, nil
		}
	}
	return nil, fs.ErrNotExist
}

type fileInMemory struct {
	*bytes.Reader
}

func (fileInMemory) Close() error { return nil }
