package lower

import (
	"fmt"
	"strconv"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// matchSidecar matches the declared sub-assets to the model's objects, by kind and position, and reports a sidecar
// that no longer fits. Keys may be hand-written, but one that is the key of another object shows that the model was
// reordered.
func (l *lowering) matchSidecar() {
	offered := l.subAssets()
	objectOf := make(map[string]object, len(offered))
	keyOf := make(map[object]string, len(offered))
	for _, subAsset := range offered {
		o := object{kind: subAsset.Kind, index: subAsset.Index}
		objectOf[subAsset.Key] = o
		keyOf[o] = subAsset.Key
	}

	l.entries = make(map[object]pack.Declared, len(offered))
	for i, entry := range l.job.Document.Assets {
		o := object{kind: entry.Kind, index: entry.SourceIndex}
		owner, known := objectOf[entry.SourceKey]
		if l.Format.ByKey && known && owner.kind == o.kind {
			o = owner
		}
		_, repeated := l.entries[o]
		var expected, actual string
		switch {
		case l.Format.ByKey && !known && !l.isSpareMaterial(entry, offered):
			expected = fmt.Sprintf("%q in %s", entry.SourceKey, l.File)
			actual = "none"
		case known && owner != o:
			expected = fmt.Sprintf("%q at position %d of %s", entry.SourceKey, o.index, l.File)
			actual = "it at position " + strconv.Itoa(owner.index)
		case keyOf[o] == "" && !l.isSpareMaterial(entry, offered):
			expected = fmt.Sprintf("a %s at position %d of %s", o.kind, o.index, l.File)
			actual = "none"
		case repeated:
			expected = "one sub-asset for each object"
			actual = "a second for " + strconv.Quote(keyOf[o])
		}
		if expected != "" {
			l.job.Checker.Add(l.outdated(fmt.Sprintf("subAssets[%d]", i), expected, actual), entry.At)
		}
		l.want(o, entry)
	}

	for _, subAsset := range offered {
		o := object{kind: subAsset.Kind, index: subAsset.Index}
		if _, declared := l.entries[o]; !declared {
			l.supply(o, subAsset.Key)
		}
	}
}

// isSpareMaterial reports whether an entry is for an added material that no mesh needs any more. It does no harm.
func (l *lowering) isSpareMaterial(entry pack.Declared, offered []producer.SubAsset) bool {
	if entry.Kind != kind.Material {
		return false
	}
	own := offered[len(l.Meshes):][:len(l.Materials)]
	spare := l.addedMaterials(own, func(index int) bool { return index == entry.SourceIndex })
	return len(spare) == 1 && spare[0].Key == entry.SourceKey
}

// supply deals with an object that has no entry. The engine's own tools write sidecars without samplers and added
// materials, so those are derived. Any other shows that the model has changed.
func (l *lowering) supply(o object, key string) {
	declared := l.job.Document.Assets
	isAdded := o.kind == kind.Material && o.index >= l.defaultMaterial() || o.kind == kind.Scene && l.Format.ByKey
	if len(declared) > 0 && (o.kind == kind.Sampler || isAdded || l.isExtra(o)) {
		guid, _ := pack.Derive(declared[0].GUID, key)
		at := declared[0].At
		l.want(o, pack.Declared{GUID: guid, At: at, Kind: o.kind, SourceKey: key, SourceIndex: o.index, Cooked: true})
		return
	}
	fault := l.outdated("subAssets", fmt.Sprintf("an entry for %q of %s", key, l.File), "none")
	fault = fault.Saying("subAssets has no entry for %q of %s", key, l.File)
	l.job.Checker.Add(fault, l.job.Document.Root.Get("subAssets").Position())
}

// isExtra reports whether the engine's own importer does not list an object of the model.
func (l *lowering) isExtra(o object) bool {
	switch o.kind {
	case kind.Mesh:
		return l.Meshes[o.index].Extra
	case kind.Material:
		return l.Materials[o.index].Extra
	case kind.Texture:
		return l.Images[o.index].Extra
	case kind.Skeleton, kind.Skin:
		return l.Skins[o.index].Extra
	case kind.AnimationClip:
		return l.Clips[o.index].Extra
	}
	return false
}

func (l *lowering) outdated(subject, expected, actual string) *pack.Diagnostic {
	hint := "run packcook import on " + l.File + "; it keeps the GUIDs"
	return pack.Fault(diag.SidecarOutdated, subject, expected, actual, hint)
}
