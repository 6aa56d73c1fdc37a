package action

import (
	"cmp"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

const matchHint = "make the declared assets match the source; packcook import does that"

// lower puts the produced assets in the order of their declaration, checks each for the target, and fills in the
// manifest's Outputs.
func lower(checker *pack.Checker, manifest *cooked.Manifest, produced []pack.Asset) []pack.Asset {
	alreadyFailed := checker.Diagnostics.Blocked()
	positions := make(map[pack.GUID]int, len(produced))
	for i := range produced {
		positions[produced[i].GUID] = i
	}
	assets := make([]pack.Asset, len(manifest.Assets))
	claimed := make(map[pack.GUID]bool, len(produced))
	manifest.Outputs = make([]cooked.Output, len(assets))
	for i := range assets {
		declared := &manifest.Assets[i]
		position, made := positions[declared.GUID]
		if !made && !alreadyFailed {
			checker.Add(notMade(manifest.Producer, declared), declared.At)
		}
		// A repeated GUID is a collision, which the link step reports.
		if !made || claimed[declared.GUID] {
			continue
		}
		claimed[declared.GUID] = true
		assets[i] = produced[position]
		lowerOne(checker, manifest.Inputs.Target, declared, &assets[i])
		manifest.Outputs[i] = cooked.Output{
			Refs:     assets[i].Refs,
			Lineage:  assets[i].Lineage,
			Sampling: kind.SamplingOf(declared.Kind, &assets[i]),
			Handles:  assets[i].Handles,
		}
	}
	for _, asset := range produced {
		if !claimed[asset.GUID] {
			checker.Add(notDeclared(asset.GUID), manifest.ProducerAt)
		}
	}
	return assets
}

func lowerOne(checker *pack.Checker, target pack.Target, declared *pack.Declared, asset *pack.Asset) {
	for i := range asset.Refs {
		asset.Refs[i].At = cmp.Or(asset.Refs[i].At, declared.At)
	}
	before := len(checker.Diagnostics)
	kind.Lower(checker, target, declared, asset)
	if asset.Payload.Position().Line > 0 {
		return
	}
	// A generated payload has no position that would say which asset is meant.
	for _, d := range checker.Diagnostics[before:] {
		d.Message = cmp.Or(declared.SourceKey, declared.GUID.String()) + ": " + d.Message
	}
}

func notMade(importer string, declared *pack.Declared) *pack.Diagnostic {
	guid := declared.GUID.String()
	fault := pack.Fault(diag.ImportIncomplete, "GUID "+guid, "a "+declared.Kind+" from the source", "none", matchHint)
	if kind.IsOldImage(importer, declared.Kind) {
		fault.Hint = kind.MigrateHint
	}
	return fault.Saying("the source has no %s for the GUID %s", declared.Kind, guid)
}

func notDeclared(guid pack.GUID) *pack.Diagnostic {
	fault := pack.Fault(diag.GUIDMismatch, "GUID "+guid.String(), "only declared GUIDs from the producer",
		"an undeclared one", matchHint)
	return fault.Saying("the producer made an asset with the GUID %s, which is not declared", guid)
}
