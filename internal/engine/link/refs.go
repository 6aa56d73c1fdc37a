package link

import (
	"fmt"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack"
)

// check runs the checks that need cooked assets. external are the assets that the game supplies.
// It returns the builtin meshes that are used but not declared.
func (t *assetTable) check(external []pack.GUID) []kind.Builtin {
	builtins := t.checkRefs(external)
	t.checkCycles()
	t.checkLineages()
	t.checkSlots()
	return builtins
}

// checkRefs reports refs that dangle or lead to the wrong kind, and returns the builtin meshes that they lead to.
func (t *assetTable) checkRefs(external []pack.GUID) []kind.Builtin {
	supplied := make(map[pack.GUID]bool, len(external))
	for _, guid := range external {
		supplied[guid] = true
	}
	usedBuiltins := map[pack.GUID]bool{}
	for i := range t.assets {
		from := &t.assets[i]
		for _, ref := range from.refs() {
			switch to := t.find(ref.GUID); {
			case to != nil:
				t.checkKind(from, ref, to.Kind, to.owner.Path)
			case kind.IsBuiltin(ref.GUID):
				t.checkKind(from, ref, kind.Mesh, "the engine")
				usedBuiltins[ref.GUID] = true
			case kind.IsSupplied(t.target, ref.GUID):
				t.checkKind(from, ref, kind.Mesh, "Studio")
			case !supplied[ref.GUID] && t.mentioned[ref.GUID] == nil:
				t.reportDangling(from, ref)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(kind.Builtins), func(b kind.Builtin) bool { return !usedBuiltins[b.GUID] })
}

// refSubject names a ref in a diagnostic.
func (a *asset) refSubject() string { return "a ref of " + a.GUID.String() }

func (t *assetTable) reportDangling(from *asset, ref pack.Ref) {
	const hint = "restore that asset, correct the GUID, " +
		"or list it under externalGuids in packcook.json if the game supplies it"
	actual := ref.GUID.String() + ", which nothing declares"
	fault := pack.Fault(diag.RefMissing, from.refSubject(), "a declared asset", actual, hint)
	t.report(from.owner, ref.At, fault.Saying("the %s %s refers to %s", from.Kind, from.GUID, actual))
}

// checkKind lets a game's own kinds through, since one of them may stand in for one of the engine's.
func (t *assetTable) checkKind(from *asset, ref pack.Ref, actualKind, declaredIn string) {
	if ref.Kinds == "" || wording.Among(ref.Kinds, kind.StandsFor(actualKind)) || !kind.Known(t.target, actualKind) {
		return
	}
	const hint = "correct the GUID, or the position in refs that the payload gives"
	expected := "the kind " + strings.ReplaceAll(ref.Kinds, "|", " or ")
	actual := fmt.Sprintf("the %s %s from %s", actualKind, ref.GUID, declaredIn)
	fault := pack.Fault(diag.RefKind, from.refSubject(), expected, actual, hint)
	fault.Saying("the %s %s needs an asset of %s here, but refers to %s", from.Kind, from.GUID, expected, actual)
	t.report(from.owner, ref.At, fault)
}
