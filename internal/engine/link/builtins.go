package link

import (
	"fmt"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// builtinsPath is where the engine's tooling would write the declaration of its own meshes.
const builtinsPath = ".forgeax/generated/engine-builtins.pack.json"

// addBuiltins declares the builtin meshes, and writes their body.
func (g *Generation) addBuiltins(builtins []kind.Builtin, scope string, isLive bool) {
	manifest := &cooked.Manifest{Outputs: make([]cooked.Output, len(builtins)), Scope: scope}
	manifest.Facts.Provenance = `{"provider":"pack","version":"2.0.0"}`
	manifest.Inputs = cooked.Inputs{Declaration: pack.DigestOf(fmt.Append(nil, builtins))}
	manifest.Inputs.Target = pack.Current
	manifest.Fingerprint = manifest.Inputs.Fingerprint()

	assets := make([]pack.Asset, len(builtins))
	for i, builtin := range builtins {
		// A map of strings always marshals.
		payload, _ := jsondoc.From(map[string]string{"kind": kind.Mesh, "geometry": builtin.Geometry})
		assets[i] = pack.Asset{GUID: builtin.GUID, Payload: payload}
		manifest.Assets = append(manifest.Assets, pack.Declared{GUID: builtin.GUID, Kind: kind.Mesh, SourceIndex: i})
	}
	files := manifest.Write(assets, cooked.WriteOptions{Seals: new(cooked.Seals), Jobs: 1})

	declaration := &Declaration{Path: builtinsPath, SourcePath: builtinsPath, Manifest: manifest}
	if isLive {
		declaration.Live = new(Live)
	}
	g.add(declaration, files)
	g.Declarations = append(g.Declarations, declaration)
}
