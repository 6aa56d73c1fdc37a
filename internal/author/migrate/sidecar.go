package migrate

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// migrateSidecar gives each sub-asset the kind and the key of the object at its position in the source. They are
// those that an import would write, so that a later one follows the objects by them.
func (r *run) migrateSidecar(e *editor, f *file) {
	outdated := outdatedSubAssets(f.root)
	if len(outdated) == 0 {
		return
	}
	objects, err := r.outline(f)
	if err != nil {
		f.Add(pack.Diagnose(err), f.root.Get("source").Position())
		return
	}
	for _, subAsset := range outdated {
		object, ok := objectOf(subAsset, objects)
		if !ok {
			f.Add(noSuchObject(subAsset), subAsset.Position())
			continue
		}
		if written := subAsset.Get("kind"); written.Text() != object.Kind {
			e.replace(written, jsondoc.Quote(object.Kind))
			e.forms["kind image"]++
		}
		if lacksKey(f.root, subAsset) {
			e.addAfter(subAsset.Get("sourceIndex"), "sourceKey", jsondoc.Quote(object.Key))
			e.forms["no sourceKey"]++
		}
	}
}

func outdatedSubAssets(sidecar jsondoc.Value) (outdated []jsondoc.Value) {
	if pack.LeftOut(sidecar) {
		return nil
	}
	importer := sidecar.Get("importer").Text()
	for _, subAsset := range sidecar.Get("subAssets").Items() {
		if kind.IsOldImage(importer, subAsset.Get("kind").Text()) || lacksKey(sidecar, subAsset) {
			outdated = append(outdated, subAsset)
		}
	}
	return outdated
}

// lacksKey is false for a sidecar's only sub-asset, which needs none.
func lacksKey(sidecar, subAsset jsondoc.Value) bool {
	for position := range sidecar.Get("subAssets").Items() {
		if position > 0 {
			return !subAsset.Get("sourceKey").Exists()
		}
	}
	return false
}

// outline asks a sidecar's importer what its source holds.
func (r *run) outline(f *file) ([]producer.SubAsset, error) {
	name := f.root.Get("importer").Text()
	importer := r.importers.Named(name)
	if importer == nil {
		const hint = "give each sub-asset the sourceKey that the importer expects"
		fault := pack.Fault(diag.MigrationFailed, "importer", "a built-in importer", name, hint)
		return nil, fault.Saying("the importer %q is not built in, so the keys of its objects are not known", name)
	}
	stem := path.Base(f.path[:len(f.path)-len(pack.SuffixSidecar)])
	at, err := r.project.Resolve(f.path, cmp.Or(f.root.Get("source").Text(), stem))
	if err != nil {
		return nil, err
	}
	content, err := r.project.Load(at)
	if err != nil {
		return nil, err
	}
	outline, err := importer.Outline(path.Base(at), content.Data)
	return outline.SubAssets, err
}

func objectOf(subAsset jsondoc.Value, objects []producer.SubAsset) (producer.SubAsset, bool) {
	written := subAsset.Get("kind").Text()
	index, hasIndex := subAsset.Get("sourceIndex").Int()
	found := slices.IndexFunc(objects, func(object producer.SubAsset) bool {
		return hasIndex && object.Index == index && kind.Succeeds(object.Kind, written)
	})
	if found < 0 {
		return producer.SubAsset{}, false
	}
	return objects[found], true
}

func noSuchObject(subAsset jsondoc.Value) *pack.Diagnostic {
	const hint = "run packcook import, which matches the sidecar to the source as it is now"
	object := fmt.Sprintf("%s at the position %s", subAsset.Get("kind").Text(), subAsset.Get("sourceIndex").Describe())
	fault := pack.Fault(diag.MigrationFailed, subAsset.Path(), "a "+object, "none", hint)
	return fault.Saying("%s: the source has no %s", subAsset.Path(), object)
}
