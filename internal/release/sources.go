package release

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/policy"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A Project is what a release may have been built from. The drivers lie above this package, so the caller supplies
// the two ways to run one.
type Project struct {
	Options config.Options
	// Build cooks into Options.Out. Survey returns the same result, but writes no output.
	Build, Survey Driver
}

// A Driver cooks a project, and returns its rows.
type Driver func(context.Context, config.Options) (catalog.Result, error)

// Sources are what a project would build now.
type Sources struct {
	catalog.Result
	byGUID map[pack.GUID]*catalog.Entry
	rules  *policy.Policy
}

// Survey finds out what a project would build. It writes no output.
func (r *Release) Survey(ctx context.Context, project Project) (*Sources, error) {
	options := r.comparable(project.Options)
	options.Out = cmp.Or(r.Dir, options.Out) // the state of the last build into that folder spares reading the sources
	result, err := project.Survey(ctx, options)
	if err != nil {
		return nil, err
	}
	rules, err := policy.New(options)
	if err != nil {
		return nil, err
	}
	s := &Sources{Result: result, rules: rules, byGUID: make(map[pack.GUID]*catalog.Entry, len(result.Entries))}
	for i := range s.Entries {
		s.byGUID[s.Entries[i].GUID] = &s.Entries[i]
	}
	return s, nil
}

// comparable gives options the release's own target, loader features, profile, scope and base URL, unless they name
// others.
func (r *Release) comparable(options config.Options) config.Options {
	options.Target = cmp.Or(options.Target, r.Target)
	if i := slices.IndexFunc(r.Assets, func(a *Asset) bool { return a.profile() != "" }); i >= 0 {
		options.Profile = cmp.Or(options.Profile, r.Assets[i].profile())
	}
	options.LoaderFeatures = cmp.Or(options.LoaderFeatures, r.cookFeatures())
	options.Host.Scope = cmp.Or(options.Host.Scope, r.builtScope())
	if options.Base == "" && len(r.Assets) > 0 {
		url := r.Assets[0].packageURL()
		baseLength := max(0, strings.LastIndex(url, pack.AssetsDir+"/"))
		options.Base = url[:baseLength]
	}
	return options
}

// builtScope returns the scope that a host such as Vite has built into the bodies, and so into their names, or "".
// A dev server's Catalog has a scope too, but its bodies are named as they were cooked, and bound only when sent.
func (r *Release) builtScope() string {
	if len(r.Assets) == 0 || strings.Contains(r.Assets[0].packageURL(), "/__pack/scopes/") {
		return ""
	}
	return r.root.Get("scopeId").Text()
}

// cookFeatures returns the loader features that the release was cooked with. A row names them after its producer.
func (r *Release) cookFeatures() (features pack.LoaderFeatures) {
	for _, a := range r.Assets {
		_, loader, _ := strings.Cut(a.Inputs.Get("producer").Text(), " ")
		features |= cooked.ParseLoader(loader).Features
	}
	return features
}

func (a *Asset) packageURL() string { return a.row.Get("packageUrl").Text() }

func (a *Asset) profile() string { return a.row.Get("profile").Text() }

// declared returns the row that a build would give a GUID now, or nil. s may be nil.
func (s *Sources) declared(guid pack.GUID) *catalog.Entry {
	if s == nil {
		return nil
	}
	return s.byGUID[guid]
}

// A Freshness says whether a row is of the sources as they are.
type Freshness string

// The freshnesses.
const (
	Fresh   Freshness = "current"
	Stale   Freshness = "stale"
	Unknown Freshness = "unknown"
)

// freshness also says why an asset is not fresh, in words that follow "there is". s may be nil.
func (s *Sources) freshness(a *Asset) (Freshness, string) {
	now := s.declared(a.GUID)
	switch {
	case s == nil:
		return Unknown, "no sources to compare it with"
	case now == nil:
		return Unknown, "a row that no source declares"
	case a.Fingerprint == "":
		return Unknown, "a row of another tool, with no inputFingerprint"
	case now.Lifecycle != catalog.Current:
		return Stale, "a source that does not cook now"
	case now.Source.Fingerprint.String() != a.Fingerprint:
		inputs, _ := jsondoc.Generated(now.Source.InputDigests())
		return Stale, "a change of its " + strings.Join(causes(texts(a.Inputs), texts(inputs)), " and ")
	case now.Source.SourcePath != a.SourcePath:
		return Stale, "a row of " + a.SourcePath + ", where its source was before"
	case !strings.HasSuffix(a.packageURL(), path.Base(now.PackageURL())): // a dev server puts a number before the name
		return Stale, "a body other than this packcook makes"
	}
	return Fresh, ""
}

// staleRows reports the rows that a build would replace.
func (s *Sources) staleRows(r *Release) (diagnostics pack.Diagnostics) {
	for _, a := range r.Assets {
		if freshness, why := s.freshness(a); freshness == Stale {
			diagnostics = append(diagnostics, s.stale(a, why))
		}
	}
	return diagnostics
}

// mismatches compares in both directions, as a gate does. Besides stale rows it reports rows of unknown freshness,
// assets that have no row, the faults of the sources, and what a build says of art that does not ship.
func (s *Sources) mismatches(r *Release) (diagnostics pack.Diagnostics) {
	for _, a := range r.Assets {
		switch freshness, why := s.freshness(a); freshness {
		case Stale:
			diagnostics = append(diagnostics, s.stale(a, why))
		case Unknown:
			unknown := a.fault(diag.SourceUnknown, a.SourcePath, "a source that it is known to be of", why)
			diagnostics = append(diagnostics, unknown.Saying("%s is of no known source: it is %s", a.subject(), why))
		}
	}
	for i := range s.Entries {
		if r.byGUID[s.Entries[i].GUID] == nil {
			diagnostics = append(diagnostics, notCooked(&s.Entries[i]))
		}
	}
	for _, d := range s.Diagnostics {
		if d.Severity == pack.Blocking || d.Code == diag.ArtUnused || d.Code == diag.RootEmpty {
			diagnostics = append(diagnostics, d)
		}
	}
	return diagnostics
}

func (s *Sources) stale(a *Asset, why string) *pack.Diagnostic {
	sourcePath := s.byGUID[a.GUID].Source.SourcePath
	return a.fault(diag.Stale, sourcePath, "a cook of its source as it is now", why).
		Saying("%s is stale: there is %s", a.subject(), why)
}

func notCooked(declared *catalog.Entry) *pack.Diagnostic {
	a := &Asset{GUID: declared.GUID, Kind: declared.Kind}
	return a.fault(diag.NotCooked, declared.Source.Path, "a row in the index", "none").
		Saying("%s is declared, but has no row in the index", a.subject())
}
