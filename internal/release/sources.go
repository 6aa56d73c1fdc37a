package release

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Sources are what a project would build now.
type Sources struct {
	catalog.Result
	byGUID map[pack.GUID]*catalog.Entry
}

// cookOptions makes a build comparable with the release.
func (r *Release) cookOptions(options cook.Options) cook.Options {
	options.Target = cmp.Or(options.Target, r.Target)
	for _, a := range r.Assets[:min(1, len(r.Assets))] {
		link := a.row.Get("packageUrl").Text()
		options.Base = cmp.Or(options.Base, link[:max(0, strings.LastIndex(link, pack.AssetsDir+"/"))])
	}
	return options
}

// Survey finds out what a project would build, for the release's target unless options name one. It writes no output.
func (r *Release) Survey(ctx context.Context, options cook.Options) (*Sources, error) {
	options.Out = cmp.Or(r.Dir, options.Out) // the last build into it spares reading the sources
	result, err := cook.Survey(ctx, r.cookOptions(options))
	if err != nil {
		return nil, err
	}
	s := &Sources{result.Result, make(map[pack.GUID]*catalog.Entry, len(result.Entries))}
	for i := range s.Entries {
		s.byGUID[s.Entries[i].GUID] = &s.Entries[i]
	}
	return s, nil
}

// A Freshness says whether a row is of the sources as they are.
type Freshness string

// The freshnesses.
const (
	Fresh   Freshness = "current"
	Stale   Freshness = "stale"
	Unknown Freshness = "unknown"
)

// freshness also says why. s may be nil.
func (s *Sources) freshness(a *Asset) (Freshness, string) {
	if s == nil {
		return Unknown, "no sources to compare it with"
	}
	switch entry := s.byGUID[a.GUID]; {
	case entry == nil:
		return Unknown, "a row that no source declares"
	case a.Fingerprint == "":
		return Unknown, "a row of another tool, with no inputFingerprint"
	case entry.Lifecycle != catalog.Current:
		return Stale, "a source that does not cook now"
	case entry.Source.Fingerprint.String() != a.Fingerprint:
		now, _ := jsondoc.Generated(entry.Source.InputDigests())
		return Stale, "a change of its " + strings.Join(causes(a.Inputs, texts(now)), " and ")
	case entry.Source.SourcePath != a.SourcePath:
		return Stale, "a row of " + a.SourcePath + ", where its source was before"
	case !strings.HasSuffix(a.row.Get("packageUrl").Text(), path.Base(entry.PackageURL())): // a dev server puts a number before it
		return Stale, "a body other than this packcook makes"
	}
	return Fresh, ""
}

// Compare reports stale rows. With strict it also reports rows of unknown freshness, assets with no row, and faults of the sources.
func (s *Sources) Compare(r *Release, strict bool) (diagnostics pack.Diagnostics) {
	for _, a := range r.Assets {
		switch freshness, why := s.freshness(a); {
		case freshness == Stale:
			diagnostics = append(diagnostics, s.stale(a, why))
		case freshness == Unknown && strict:
			diagnostics = append(diagnostics, a.fault(pack.CodeSourceUnknown, a.SourcePath, "a source that it is known to be of", why))
		}
	}
	if !strict {
		return diagnostics
	}
	for _, entry := range s.Entries {
		if r.byGUID[entry.GUID] == nil {
			diagnostics = append(diagnostics, notCooked(&entry))
		}
	}
	for _, d := range s.Diagnostics {
		if d.Severity == pack.Blocking {
			diagnostics = append(diagnostics, d)
		}
	}
	return diagnostics
}

func (s *Sources) stale(a *Asset, why string) *pack.Diagnostic {
	return a.fault(pack.CodeStale, s.byGUID[a.GUID].Source.SourcePath, "a cook of its source as it is now", why)
}

func notCooked(entry *catalog.Entry) *pack.Diagnostic {
	return (&Asset{GUID: entry.GUID, Kind: entry.Kind}).fault(pack.CodeNotCooked, entry.Source.Path, "a row in the index", "none")
}

// Recook cooks a project with no cache, and names the first thing in each asset that differs from the release.
func (r *Release) Recook(ctx context.Context, options cook.Options) (diagnostics pack.Diagnostics, err error) {
	dir, err := os.MkdirTemp("", "packcook-recook-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	options.Out, options.BuildCacheRoot, options.RemoteCache = filepath.Join(dir, "dist"), "", ""
	result, err := cook.Build(ctx, r.cookOptions(options))
	if err != nil {
		return nil, err
	} else if result.Diagnostics.Blocked() {
		return result.Diagnostics, nil
	}
	cold, err := Open(ctx, options.Out)
	if err == nil {
		err = cold.Load(ctx)
	}
	if err != nil {
		return nil, err
	}
	differs := func(a *Asset, expected, actual string) {
		diagnostics = append(diagnostics, pack.Fault(pack.CodeRecookDiffers, a.subject(), expected, actual,
			"if its source is unchanged, a producer is not deterministic or a cache is poisoned: build with --no-cache").At(a.SourcePath, pack.Position{}))
	}
	for _, want := range cold.Assets {
		if got := r.byGUID[want.GUID]; got == nil {
			differs(want, "a row, as a cold cook gives", "none")
		} else if r.load(got.body) == nil {
			if w, g, found := firstDifference(want.entry, got.entry); found {
				where := strings.SplitN(cmp.Or(w.Path(), g.Path()), ".", 2)
				differs(got, w.Describe()+" at "+where[len(where)-1]+", as a cold cook gives", g.Describe())
			}
		}
	}
	for _, got := range r.Assets {
		if cold.byGUID[got.GUID] == nil {
			differs(got, "no row, as a cold cook gives", "one")
		}
	}
	return diagnostics, nil
}

func firstDifference(want, got jsondoc.Value) (w, g jsondoc.Value, found bool) {
	if want.Type() != got.Type() || want.Type() == jsondoc.Array && want.Len() != got.Len() {
		return want, got, true
	} else if want.JSON() == got.JSON() {
		return w, g, false
	}
	var items []jsondoc.Value
	for _, item := range got.Items() {
		items = append(items, item)
	}
	for i, item := range want.Items() {
		if w, g, found = firstDifference(item, items[i]); found {
			return w, g, true
		}
	}
	for _, object := range []jsondoc.Value{want, got} {
		for name := range object.Members() {
			if w, g, found = firstDifference(want.Get(name), got.Get(name)); found {
				return w, g, true
			}
		}
	}
	return want, got, want.Type() != jsondoc.Object && want.Type() != jsondoc.Array
}
