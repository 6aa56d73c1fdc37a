package release

import (
	"context"
	"slices"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// Verify checks the index, every file that it names, any compressed copies, and the rules of the target's loaders.
// external are the assets that the game supplies.
func (r *Release) Verify(ctx context.Context, external []pack.GUID) (pack.Diagnostics, error) {
	verdicts := make([]verdict, len(r.Assets))
	if err := each(ctx, r.Assets, func(i int, a *Asset) { verdicts[i] = r.verify(a) }); err != nil {
		return nil, err
	}
	var diagnostics pack.Diagnostics
	declarations := make([]link.Declaration, len(r.Assets))
	for i, a := range r.Assets {
		diagnostics = append(diagnostics, verdicts[i].diagnostics...)
		declarations[i] = a.asDeclaration(verdicts[i].output)
	}
	linkFaults, builtins := link.Check(declarations, link.Options{Target: r.Target, ExternalGUIDs: external})
	diagnostics = append(diagnostics, r.checkIndex(builtins)...)
	wrongCopies, err := r.checkCopies(ctx)
	return slices.Concat(diagnostics, linkFaults, wrongCopies), err
}

// VerifyAgainst compares the release with a project. With compare it reports stale rows. With recook it also cooks
// everything with no cache, and reports each asset that comes out differently.
func (r *Release) VerifyAgainst(ctx context.Context, project Project, compare, recook bool) (pack.Diagnostics, error) {
	var diagnostics pack.Diagnostics
	if compare {
		sources, err := r.Survey(ctx, project)
		if err != nil {
			return nil, err
		}
		diagnostics = sources.staleRows(r)
	}
	if !recook {
		return diagnostics, nil
	}
	differences, err := r.recook(ctx, project)
	return append(diagnostics, differences...), err
}

// asDeclaration makes the asset a declaration of its own, so that a build's checks of the whole catalog apply to it.
func (a *Asset) asDeclaration(output cooked.Output) link.Declaration {
	manifest := &cooked.Manifest{Outputs: []cooked.Output{output}}
	manifest.Assets = []pack.Declared{{GUID: a.GUID, Kind: a.Kind}}
	if a.row.Get("provenance").Get("provider").Text() == "pack-ts" {
		manifest.Producer = pack.SuffixScript
	}
	return link.Declaration{Path: a.body.Name, Manifest: manifest}
}

// checkIndex reports the rows that the index lacks, and an index that calls itself degraded.
// builtins are the builtin meshes that are used and have no row, which only studio-0.3 can do without.
func (r *Release) checkIndex(builtins []pack.GUID) (diagnostics pack.Diagnostics) {
	report := func(expected, actual, sentence string) {
		fault := pack.Fault(diag.CatalogInvalid, "the index", expected, actual, rebuild).Saying("%s", sentence)
		diagnostics = append(diagnostics, fault.At(pack.IndexFile, pack.Position{}))
	}
	lacks := func(asset string) { report("a row for "+asset, "none", "the index lacks a row for "+asset) }
	if r.Target == pack.Current {
		for _, builtin := range builtins {
			lacks("the builtin mesh " + builtin.String())
		}
	}
	for _, b := range r.bodies {
		for _, content := range b.root.Get("assets").Items() {
			if guid := guidOf(content.Get("guid")); r.byGUID[guid] == nil {
				lacks(guid.String() + " of " + b.Name)
			}
		}
	}
	if authority := r.root.Get("authority").Text(); authority != "" && authority != string(catalog.Authoritative) {
		report("an authoritative catalog", "a "+authority+" one", "the catalog is "+authority)
	}
	return diagnostics
}
