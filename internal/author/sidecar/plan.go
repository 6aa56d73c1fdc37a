package sidecar

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

func newGUID() string { return uuid.Must(uuid.NewV7()).String() }

// plan works out the sidecar's text, and writes nothing. misleading says that the source now has the content that
// another sidecar records.
func (it *item) plan(options Options, misleading bool) {
	it.change = Change{Source: it.source, Sidecar: it.sidecar, Texture: it.use}
	options.Compress = options.Compress && it.outline.Compressible
	if it.existing == nil {
		it.planNew(options.Compress)
	} else {
		it.planRefresh(options, misleading)
	}
}

func (it *item) planNew(compress bool) {
	settings := map[string]any{signaturesSetting: it.signatures}
	maps.Copy(settings, it.outline.Settings)
	if compress {
		settings[modeSetting] = "auto"
	}
	it.assign(newMatcher(nil, nil, it.outline.SubAssets, it.signatures))
	it.change.Status = Created
	it.text = newText(it.importer.Name(), path.Base(it.source), settings, it.subAssets)
}

func (it *item) planRefresh(options Options, misleading bool) {
	old := it.existing
	draft := old.document
	it.subAssets = old.subAssets
	if it.copied != nil {
		it.renewGUIDs(&draft)
	}
	// The GUIDs of a copy are new, so nothing is lost if they pass to other objects.
	objectsChanged := it.importer != nil && it.refreshSubAssets(&draft, options.ByPosition || it.copied != nil)
	if it.diagnostics.Blocked() {
		return
	}
	sourceChanged := old.renamed || old.source != it.source || old.lost != nil
	if sourceChanged {
		draft.setSource(it.sourceRef())
	}
	if it.sidecar != old.path {
		it.change.MovedFrom = old.path
	}
	if options.Compress {
		draft.compress()
	}
	it.writeUse(&draft)
	it.fits = it.sidecar == old.path && bytes.Equal(draft.text, old.text)

	// Signatures are brought up to date along with the changes that they speak of. An edit of the art is none, unless
	// it makes them say something false.
	isStale := sourceChanged || it.copied != nil || misleading || old.recorded.misleads(it.signatures)
	if objectsChanged || isStale && old.recorded.Source != "" {
		draft.set(signaturesSetting, it.signatures)
	}
	it.change.Status = Unchanged
	if !it.fits || !bytes.Equal(draft.text, old.text) {
		it.change.Status = Updated
		it.text = draft.text
	}
}

// renewGUIDs gives a copy GUIDs of its own, and a packageId of its own if it has the original's.
func (it *item) renewGUIDs(draft *document) {
	it.change.CopiedFrom = it.copied.original.path
	it.subAssets = slices.Clone(it.subAssets)
	for i, s := range it.subAssets {
		if slices.Contains(it.copied.guids, s.GUID) {
			it.subAssets[i].GUID = newGUID()
			draft.replaceGUID(s.GUID, it.subAssets[i].GUID)
		}
	}
	id := draft.root.Get("packageId")
	if id.Exists() && id.Text() == it.copied.original.root.Get("packageId").Text() {
		draft.replace(id, jsondoc.Quote(newGUID()))
	}
}

// refreshSubAssets reports whether they changed.
func (it *item) refreshSubAssets(draft *document, byPosition bool) bool {
	before := it.subAssets
	m := newMatcher(it.existing, before, it.outline.SubAssets, it.signatures)
	if unclear := m.match(byPosition); len(unclear) > 0 {
		_, objects := m.left()
		for _, h := range unclear[:min(len(unclear), maxListed)] {
			it.report(it.existing.path, unclearObject(h, h.among(objects, mayBe)))
		}
		return false
	}
	it.assign(m)
	if sameSubAssets(before, it.subAssets) {
		return false
	}
	draft.setSubAssets(it.subAssets, it.change.Renamed)
	return true
}

// sameSubAssets ignores their order and their names, on which nothing depends.
func sameSubAssets(a, b []subAsset) bool {
	return slices.EqualFunc(sortedByGUID(a), sortedByGUID(b), func(x, y subAsset) bool {
		x.Name = y.Name
		return x == y
	})
}

// assign makes a sub-asset of each object, with the GUID of its holder or else a new one, and notes what changed.
func (it *item) assign(m *matcher) {
	it.subAssets = nil
	for _, o := range m.objects {
		s := subAsset{Kind: o.Kind, SourceIndex: o.Index, SourceKey: o.Key, Name: o.Name}
		if o.holder == nil {
			s.GUID = newGUID()
			it.change.Added = append(it.change.Added, cmp.Or(o.Key, o.Kind))
		} else {
			it.inherit(&s, o.holder.subAsset)
		}
		it.subAssets = append(it.subAssets, s)
	}
	gone, _ := m.left()
	for _, h := range gone {
		if it.copied == nil {
			it.change.Removed = append(it.change.Removed, cmp.Or(h.SourceKey, h.Kind))
			it.dropped = append(it.dropped, it.droppedWarning(h.subAsset))
		}
	}
}

// inherit keeps an old sub-asset's GUID, and whatever a person typed into it.
func (it *item) inherit(s *subAsset, old subAsset) {
	s.GUID = old.GUID
	s.SourceKey = cmp.Or(s.SourceKey, old.SourceKey)
	if old.SourceKey != "" && old.SourceKey != s.SourceKey {
		it.change.Renamed = append(it.change.Renamed, Rename{From: old.SourceKey, To: s.SourceKey})
	}
	// A name that came from the source is also in the key.
	if !strings.Contains(old.SourceKey, old.Name) {
		s.Name = old.Name
	}
}

func (it *item) droppedWarning(gone subAsset) *pack.Diagnostic {
	object := gone.Kind + " " + strconv.Quote(gone.SourceKey)
	name := path.Base(it.source)
	hint := "if the object was renamed and edited at once, give its new sub-asset this GUID"
	return pack.Fault(diag.GUIDDropped, "GUID "+gone.GUID, "its "+object+" in "+name, "none", hint).
		Saying("%s no longer has the %s, so its GUID %s is dropped", name, object, gone.GUID).
		AsWarning().At(it.sidecar, pack.Position{})
}

func unclearObject(h *holder, suspects []*object) *pack.Diagnostic {
	var keys []string
	for _, o := range suspects {
		keys = append(keys, strconv.Quote(o.Key))
	}
	hint := "if the objects kept their places, import with --by-position; if this one is gone, delete its " +
		"sub-asset; if it was renamed, write its new sourceKey there"
	return pack.Fault(diag.SidecarUnclear, "GUID "+h.GUID, "one object that it is of", "perhaps "+listed(keys), hint).
		Saying("nothing tells whether the %s that was %q is now %s", h.Kind, h.SourceKey, listed(keys))
}
