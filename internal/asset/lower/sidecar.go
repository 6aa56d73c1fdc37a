package lower

import (
	"fmt"
	"strconv"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/model"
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

	l.declared = make(map[object]*pack.Declared, len(offered))
	for i := range l.job.Document.Assets {
		entry := &l.job.Document.Assets[i]
		o := object{kind: entry.Kind, index: entry.SourceIndex}
		var expected, actual string
		switch owner, known := objectOf[entry.SourceKey]; {
		case known && owner != o:
			expected = fmt.Sprintf("%q at position %d of %s", entry.SourceKey, o.index, l.File)
			actual = "it at position " + strconv.Itoa(owner.index)
		case keyOf[o] == "":
			expected = fmt.Sprintf("a %s at position %d of %s", o.kind, o.index, l.File)
			actual = "none"
		case l.declared[o] != nil:
			expected = "one sub-asset for each object"
			actual = "a second for " + strconv.Quote(keyOf[o])
		}
		if expected != "" {
			l.job.Checker.Add(l.outdated(fmt.Sprintf("subAssets[%d]", i), expected, actual), entry.At)
		}
		l.declared[o] = entry
	}

	for _, subAsset := range offered {
		if o := (object{kind: subAsset.Kind, index: subAsset.Index}); l.declared[o] == nil {
			l.reportUndeclared(o, subAsset.Key)
		}
	}
}

func (l *lowering) reportUndeclared(o object, key string) {
	fault := l.outdated("subAssets", fmt.Sprintf("an entry for %q of %s", key, l.File), "none")
	fault.Saying("subAssets has no entry for %q of %s", key, l.File)
	// The engine's own tools write sidecars without these, and the model still works.
	if o.kind == kind.Sampler || o.kind == kind.Material && o.index >= l.defaultMaterial() {
		fault.AsWarning()
	}
	l.job.Checker.Add(fault, l.job.Document.Root.Get("subAssets").Position())
}

func (l *lowering) outdated(subject, expected, actual string) *pack.Diagnostic {
	hint := "run packcook import on " + l.File + "; it keeps the GUIDs"
	return pack.Fault(pack.CodeSidecarOutdated, subject, expected, actual, hint)
}

// guid returns that of an object's asset, or zero if it has none.
func (l *lowering) guid(assetKind string, index int) pack.GUID {
	if entry := l.declared[object{kind: assetKind, index: index}]; entry != nil {
		return entry.GUID
	}
	return pack.GUID{}
}

// materialFor returns the material asset that a mesh's primitive is drawn with, or nil for the engine's default.
func (l *lowering) materialFor(mesh int, primitive *model.Primitive) *pack.Declared {
	if l.isBare(mesh) {
		return nil
	}
	material := l.materialOf(primitive)
	if twin, needed := l.staticTwin(material); needed && l.jointCounts[mesh] == 0 {
		if entry := l.declared[object{kind: kind.Material, index: twin}]; entry != nil {
			return entry
		}
	}
	return l.declared[object{kind: kind.Material, index: material}]
}
