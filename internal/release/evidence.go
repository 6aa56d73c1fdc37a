package release

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/engine/policy"
	"github.com/packcook/packcook/pack"
)

// Evidence is the engine's AssetEvidence, with what a person needs besides. Its statuses are the engine's words.
type Evidence struct {
	Link
	PackageURL     string                      `json:"packageUrl,omitzero"`
	CookReceiptURL string                      `json:"cookReceiptUrl,omitzero"`
	Source         *SourceEvidence             `json:"source,omitzero"`
	Cook           CookEvidence                `json:"cook"`
	Package        BodyEvidence                `json:"package"`
	Artifacts      map[string]ArtifactEvidence `json:"artifacts"`
	Runtime        RuntimeEvidence             `json:"runtime"`

	Bytes   int64    `json:"bytes"`
	Texture *Texture `json:"texture,omitzero"`
	// Settings are the import settings that its source has now, by name.
	Settings map[string]SettingEvidence `json:"settings,omitzero"`
	Uses     []Link                     `json:"uses"`
	UsedBy   []Link                     `json:"usedBy"`
	// Recovery is the next step, unless all is well.
	Recovery string `json:"recovery,omitzero"`
}

// SourceEvidence is an asset's source as it is now.
type SourceEvidence struct {
	Origin           string `json:"origin"`
	SourcePath       string `json:"sourcePath"`
	InputFingerprint string `json:"inputFingerprint,omitzero"`
}

// CookEvidence says whether an asset is cooked, and from its source as it is now.
type CookEvidence struct {
	Status    string         `json:"status"`
	Freshness Freshness      `json:"freshness"`
	Receipt   jsontext.Value `json:"receipt,omitzero"`
}

// BodyEvidence says whether the files of an asset are whole.
type BodyEvidence struct {
	Status string `json:"status"`
	Digest string `json:"digest,omitzero"`
}

// ArtifactEvidence is one artifact's descriptor and its check.
type ArtifactEvidence struct {
	Descriptor   jsontext.Value `json:"descriptor"`
	Verification string         `json:"verification"`
}

// SettingEvidence is the value of an import setting, and the place where it was written.
type SettingEvidence struct {
	Value jsontext.Value `json:"value"`
	From  string         `json:"from"`
}

// RuntimeEvidence is always unknown here, since only a running game has any.
type RuntimeEvidence struct {
	Status string `json:"status"`
}

// Evidence joins the row, the source, the receipt and the artifacts of assets that Find found. It also returns their
// failures, staleness included. sources may be nil.
func (r *Release) Evidence(sources *Sources, found []pack.GUID) (all []Evidence, failures pack.Diagnostics) {
	users := r.Users()
	for _, guid := range found {
		e, faults := r.evidence(sources, guid)
		for _, user := range users[guid] {
			e.UsedBy = append(e.UsedBy, user.link())
		}
		all = append(all, e)
		failures = append(failures, faults...)
	}
	return all, failures
}

func (r *Release) evidence(sources *Sources, guid pack.GUID) (Evidence, pack.Diagnostics) {
	e := Evidence{
		Cook:    CookEvidence{Status: "unknown", Freshness: Unknown},
		Package: BodyEvidence{Status: "notChecked"},
		Runtime: RuntimeEvidence{Status: "unknown"},
	}
	declared := sources.declared(guid)
	if declared != nil {
		e.addSource(declared)
		e.addSettings(declared.Source, sources.rules)
	}
	a := r.byGUID[guid]
	if a == nil {
		e.Link = Link{GUID: guid.String(), Kind: declared.Kind, Name: NameOf(declared)}
		e.Cook.Status = "notCooked"
		e.Recovery = "it is declared but not in this catalog: " + rebuild
		return e, pack.Diagnostics{notCooked(declared)}
	}

	v := r.verify(a)
	e.addFiles(a, v)
	for _, ref := range a.Refs {
		e.Uses = append(e.Uses, r.linkTo(ref))
	}
	freshness, why := sources.freshness(a)
	e.Cook.Freshness = freshness
	e.Recovery = recovery(v.diagnostics.Blocked(), freshness, why)
	if freshness == Stale {
		return e, append(v.diagnostics, sources.stale(a, why))
	}
	return e, v.diagnostics
}

func (e *Evidence) addSource(declared *catalog.Entry) {
	e.Source = &SourceEvidence{Origin: declared.Source.Origin(), SourcePath: declared.Source.SourcePath}
	if declared.Lifecycle == catalog.Current {
		e.Source.InputFingerprint = declared.Source.Fingerprint.String()
	}
	if !declared.Cooked {
		e.Cook.Status = "notRequired"
	}
}

func (e *Evidence) addSettings(source *catalog.Source, rules *policy.Policy) {
	if !source.Imported() {
		return
	}
	e.Settings = map[string]SettingEvidence{}
	for _, setting := range policy.Effective(rules.Offer(source.SourcePath), source.OwnSettings) {
		e.Settings[setting.Name] = SettingEvidence{Value: jsontext.Value(setting.Value), From: setting.From}
	}
	delete(e.Settings, "signatures") // It is a record that import keeps, and no setting.
}

// addFiles adds what the release holds of an asset that has been verified.
func (e *Evidence) addFiles(a *Asset, v verdict) {
	e.Link = a.link()
	e.PackageURL = a.packageURL()
	e.CookReceiptURL = a.row.Get("cookReceiptUrl").Text()
	e.Bytes = a.Bytes
	e.Texture = a.Texture()

	e.Artifacts = map[string]ArtifactEvidence{}
	for key, descriptor := range a.content.Get("artifacts").Members() {
		e.Artifacts[key] = ArtifactEvidence{Descriptor: descriptor.AppendTo(nil), Verification: verification(v.intact[key])}
	}
	e.Package.Digest = a.body.root.Get("digest").Text()
	if damaged := v.diagnostics.Blocked(); damaged || len(e.Artifacts) > 0 {
		e.Package.Status = verification(!damaged)
	}
	if v.receipt.Exists() {
		e.Cook.Receipt = v.receipt.AppendTo(nil)
		e.Cook.Status = "failed"
		if v.receipt.Get("status").Text() == "succeeded" {
			e.Cook.Status = "ready"
		}
	}
}

func (r *Release) linkTo(guid pack.GUID) Link {
	if a := r.byGUID[guid]; a != nil {
		return a.link()
	}
	return Link{GUID: guid.String()}
}

func verification(passed bool) string {
	if passed {
		return "passed"
	}
	return "failed"
}

func recovery(damaged bool, freshness Freshness, why string) string {
	switch {
	case damaged:
		return "its files are damaged: " + rebuild
	case freshness == Stale:
		return "there was " + why + ": " + rebuild
	case freshness == Unknown:
		return "there is " + why + ": give the --project that it is of, or build that with packcook"
	}
	return ""
}
