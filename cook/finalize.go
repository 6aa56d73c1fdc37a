package cook

import (
	"fmt"
	"slices"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// BuiltinsFolder holds the body of the engine's own meshes, under pack.AssetsDir.
const BuiltinsFolder = "engine-builtins"

// builtinsPath is where the engine's tooling would write these declarations.
const builtinsPath = ".forgeax/generated/engine-builtins.pack.json"

// A Generation is the outcome of the finalize step.
type Generation struct {
	catalog.Result
	// Builtins are the files of BuiltinsFolder, which no cook makes.
	Builtins []pack.File
}

// Finalize checks cooked packages as a whole and makes their catalog. It reads
// only manifests, and of the options Target, Base and ExternalGUIDs. Only the
// driver knows why a cook could miss an asset that exists, so explain words that.
func Finalize(packages []catalog.Package, options Options, explain func([]catalog.Miss) pack.Diagnostics) Generation {
	target, base := options.Target, options.Base
	graph := catalog.NewGraph(packages, target)
	builtins := graph.CheckRefs(options.ExternalGUIDs)
	diagnostics, entries := slices.Concat(graph.Diagnostics, explain(graph.Misses(packages))), make([]catalog.Entry, 0, len(packages)+len(builtins))
	for i := range packages {
		diagnostics = append(diagnostics, packages[i].Diagnostics.In(packages[i].Path)...)
		entries = catalog.AppendEntries(entries, &packages[i], target, base)
	}
	var generation Generation
	if target == pack.Current && len(builtins) > 0 {
		var meshes *catalog.Package
		meshes, generation.Builtins = builtinPackage(builtins)
		entries = catalog.AppendEntries(entries, meshes, target, base)
	}
	generation.Result = catalog.NewResult(entries, diagnostics)
	return generation
}

func builtinPackage(builtins []kind.Builtin) (*catalog.Package, []pack.File) {
	manifest := &cooked.Manifest{Outputs: make([]cooked.Output, len(builtins))}
	manifest.Facts.Provenance = pack.DefaultProvenance("pack", "2.0.0")
	var assets []pack.Asset
	for i, builtin := range builtins {
		payload, _ := jsondoc.From(map[string]string{"kind": kind.Mesh, "geometry": builtin.Geometry}) // strings always marshal
		assets = append(assets, pack.Asset{GUID: builtin.GUID, Payload: payload})
		manifest.Assets = append(manifest.Assets, pack.Declared{GUID: builtin.GUID, Kind: kind.Mesh, SourceIndex: i})
	}
	manifest.Inputs = cooked.Inputs{Target: pack.Current, Declaration: pack.DigestOf(fmt.Append(nil, builtins))}
	manifest.Fingerprint = manifest.Inputs.Fingerprint()
	return &catalog.Package{Path: builtinsPath, SourcePath: builtinsPath, Folder: BuiltinsFolder, Manifest: manifest}, manifest.Write(assets, new(cooked.Seals), 1)
}
