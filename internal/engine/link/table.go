package link

import (
	"fmt"
	"strings"

	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// An assetTable holds the assets of all declarations, and collects the faults that the checks find among them.
type assetTable struct {
	target pack.Target
	assets []asset
	// byGUID gives the position in assets of the first asset with each GUID.
	byGUID map[pack.GUID]int
	// mentioned holds the GUIDs in the text of each broken declaration, which may well declare them.
	mentioned   map[pack.GUID]*Declaration
	diagnostics pack.Diagnostics
}

// An asset is one declared GUID, with what its cook made of it.
type asset struct {
	*pack.Declared
	owner  *Declaration
	output *cooked.Output // It is nil if the cook did not get that far.
}

func (a *asset) refs() []pack.Ref {
	if a.output == nil {
		return nil
	}
	return a.output.Refs
}

func (a *asset) place() string { return fmt.Sprintf("%s:%d:%d", a.owner.Path, a.At.Line, a.At.Column) }

// newAssetTable indexes declarations, cooked or not, and reports their collisions.
func newAssetTable(declarations []Declaration, target pack.Target) *assetTable {
	t := &assetTable{
		target:    target,
		assets:    make([]asset, 0, len(declarations)),
		byGUID:    make(map[pack.GUID]int, len(declarations)),
		mentioned: map[pack.GUID]*Declaration{},
	}
	byPackageID := map[string]*Declaration{}
	for i := range declarations {
		declaration := &declarations[i]
		t.addAssets(declaration)
		for _, guid := range declaration.Mentioned {
			t.mentioned[guid] = declaration
		}
		// To the engine of studio-0.3, a packageId is only a label, except in a script.
		if declaration.Facts.PackageID != "" && (target == pack.Current || declaration.Scripted()) {
			t.claimPackageID(declaration, byPackageID)
		}
	}
	return t
}

func (t *assetTable) addAssets(owner *Declaration) {
	for i := range owner.Assets {
		added := asset{Declared: &owner.Assets[i], owner: owner}
		if i < len(owner.Outputs) {
			added.output = &owner.Outputs[i]
		}
		if first := t.find(added.GUID); first != nil {
			const hint = "give the copy a new GUID, or delete it"
			t.report(owner, added.At, collision("GUID "+added.GUID.String(), first.place(), added.place(), hint))
		} else {
			t.byGUID[added.GUID] = len(t.assets)
		}
		t.assets = append(t.assets, added)
	}
}

func (t *assetTable) claimPackageID(owner *Declaration, byPackageID map[string]*Declaration) {
	id := strings.ToLower(owner.Facts.PackageID)
	if first, taken := byPackageID[id]; taken {
		const hint = "give the copy a new packageId"
		t.report(owner, owner.Facts.PackageIDAt, collision("packageId "+id, first.Path, owner.Path, hint))
	}
	byPackageID[id] = owner
}

func collision(subject, first, second, hint string) *pack.Diagnostic {
	places := "both " + first + " and " + second
	return pack.Fault(diag.GUIDCollision, subject, "one declaration", places, hint).
		Saying("the %s is declared twice, in %s", subject, places)
}

// find returns nil if nothing declares the GUID.
func (t *assetTable) find(guid pack.GUID) *asset {
	if position, declared := t.byGUID[guid]; declared {
		return &t.assets[position]
	}
	return nil
}

func (t *assetTable) report(owner *Declaration, at pack.Position, fault *pack.Diagnostic) {
	t.diagnostics = append(t.diagnostics, fault.At(owner.Path, at))
}
