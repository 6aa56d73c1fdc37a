package release

import (
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/pack"
)

// Evidence is the engine's AssetEvidence, with what a person needs besides.
type Evidence struct {
	Link
	PackageURL     string          `json:"packageUrl,omitzero"`
	CookReceiptURL string          `json:"cookReceiptUrl,omitzero"`
	Source         *SourceEvidence `json:"source,omitzero"`
	Cook           struct {
		Status    string         `json:"status"`
		Freshness Freshness      `json:"freshness"`
		Receipt   jsontext.Value `json:"receipt,omitzero"`
	} `json:"cook"`
	Package struct {
		Status string `json:"status"`
		Digest string `json:"digest,omitzero"`
	} `json:"package"`
	Artifacts map[string]ArtifactEvidence `json:"artifacts"`
	Runtime   struct {
		Status string `json:"status"`
	} `json:"runtime"`

	Bytes   int64    `json:"bytes"`
	Texture *Texture `json:"texture,omitzero"`
	Uses    []Link   `json:"uses"`
	UsedBy  []Link   `json:"usedBy"`
	// Recovery is the next step, unless all is well.
	Recovery string `json:"recovery,omitzero"`
}

// A Link names an asset. One with no row has only its GUID.
type Link struct {
	GUID string `json:"guid"`
	Kind string `json:"kind,omitzero"`
	Name string `json:"name,omitzero"`
}

func (a *Asset) link() Link { return Link{a.GUID.String(), a.Kind, a.Name} }

// SourceEvidence is an asset's source as it is now.
type SourceEvidence struct {
	Origin           string `json:"origin"`
	SourcePath       string `json:"sourcePath"`
	InputFingerprint string `json:"inputFingerprint,omitzero"`
}

// ArtifactEvidence is one artifact's descriptor and its check.
type ArtifactEvidence struct {
	Descriptor   jsontext.Value `json:"descriptor"`
	Verification string         `json:"verification"`
}

// Match returns the assets that have a GUID, or are of a source or a declaration. sources may be nil.
func (r *Release) Match(sources *Sources, name string) (matches []pack.GUID) {
	guid, isGUID := pack.ParseGUID(strings.TrimSpace(name))
	name = norm.NFC.String(path.Clean(strings.ReplaceAll(name, `\`, "/")))
	for _, a := range r.Assets {
		if isGUID && a.GUID == guid || name == a.SourcePath || name == a.SourcePath+pack.SuffixSidecar {
			matches = append(matches, a.GUID)
		}
	}
	if sources == nil {
		return matches
	}
	for _, entry := range sources.Entries {
		if (isGUID && entry.GUID == guid || name == entry.Source.SourcePath || name == entry.Source.Path) && !slices.Contains(matches, entry.GUID) {
			matches = append(matches, entry.GUID)
		}
	}
	return matches
}

// Evidence joins the row, the source, the receipt and the artifacts of assets
// that Match found. It also returns their failures, staleness included.
func (r *Release) Evidence(sources *Sources, matches []pack.GUID) (all []Evidence, failures pack.Diagnostics) {
	users := r.Users()
	for _, guid := range matches {
		e, found := r.evidence(sources, guid)
		for _, user := range users[guid] {
			e.UsedBy = append(e.UsedBy, user.link())
		}
		all, failures = append(all, e), append(failures, found...)
	}
	return all, failures
}

func (r *Release) evidence(sources *Sources, guid pack.GUID) (e Evidence, failures pack.Diagnostics) {
	e.Cook.Status, e.Cook.Freshness, e.Package.Status, e.Runtime.Status = "unknown", Unknown, "notChecked", "unknown"
	a := r.byGUID[guid]
	if sources != nil && sources.byGUID[guid] != nil {
		entry := sources.byGUID[guid]
		e.Source = &SourceEvidence{Origin: entry.Source.Origin(), SourcePath: entry.Source.SourcePath}
		if entry.Lifecycle == catalog.Current {
			e.Source.InputFingerprint = entry.Source.Fingerprint.String()
		}
		if !entry.Cooked {
			e.Cook.Status = "notRequired"
		}
		if a == nil {
			e.Link, e.Cook.Status, e.Recovery = Link{guid.String(), entry.Kind, entry.DisplayName()}, "notCooked", "it is declared but not in this catalog: "+rebuild
			return e, pack.Diagnostics{notCooked(entry)}
		}
	}
	v := r.verify(a)
	e.Link, e.PackageURL, e.CookReceiptURL = a.link(), a.row.Get("packageUrl").Text(), a.row.Get("cookReceiptUrl").Text()
	e.Package.Digest, e.Bytes, e.Texture, e.Artifacts = a.body.root.Get("digest").Text(), a.Bytes, a.Texture(), map[string]ArtifactEvidence{}
	passed := map[bool]string{true: "passed", false: "failed"}
	for key, descriptor := range a.entry.Get("artifacts").Members() {
		e.Artifacts[key] = ArtifactEvidence{descriptor.AppendTo(nil), passed[v.artifacts[key]]}
	}
	if failures = v.diagnostics; len(failures) > 0 || len(e.Artifacts) > 0 {
		e.Package.Status = passed[len(failures) == 0]
	}
	if v.receipt.Exists() {
		e.Cook.Status, e.Cook.Receipt = map[bool]string{true: "ready", false: "failed"}[v.receipt.Get("status").Text() == "succeeded"], v.receipt.AppendTo(nil)
	}
	for _, ref := range a.Refs {
		if e.Uses = append(e.Uses, Link{GUID: ref.String()}); r.byGUID[ref] != nil {
			e.Uses[len(e.Uses)-1] = r.byGUID[ref].link()
		}
	}
	var why string
	switch e.Cook.Freshness, why = sources.freshness(a); {
	case len(failures) > 0:
		e.Recovery = "its files are damaged: " + rebuild
	case e.Cook.Freshness == Stale:
		e.Recovery = "there was " + why + ": " + rebuild
	case e.Cook.Freshness == Unknown:
		e.Recovery = "there is " + why + ": give the --project that it is of, or build that with packcook"
	}
	if e.Cook.Freshness == Stale {
		failures = append(failures, sources.stale(a, why))
	}
	return e, failures
}
