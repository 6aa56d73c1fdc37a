package ddc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/packcook/packcook/ddc/store"
)

const (
	statusSchema    = "forgeax-ddc-status/v2"
	buildRootKind   = "build-cache"
	projectRootKind = "project-ddc"
)

// A Health is the summary of a layer, or the worst of them all.
type Health string

// The healths, from best to worst.
const (
	HealthMissing Health = "missing" // Nothing is stored.
	HealthReady   Health = "ready"
	HealthStale   Health = "stale"   // An asset has no current entry for what was last wanted.
	HealthFailed  Health = "failed"  // A cook failed, or an entry is damaged.
	HealthBlocked Health = "blocked" // A scope cannot be used until it is repaired.
)

var healths = []Health{HealthMissing, HealthReady, HealthStale, HealthFailed, HealthBlocked}

func (h *Health) worsen(to Health) {
	*h = healths[max(slices.Index(healths, *h), slices.Index(healths, to))]
}

// A Status describes a host's roots. Its JSON is the forgeax-ddc-status/v2 envelope.
type Status struct {
	SchemaVersion  string  `json:"schemaVersion"`
	Health         Health  `json:"health"`
	Layers         []Layer `json:"layers"`
	GameDir        string  `json:"gameDir,omitzero"`
	ProjectDDCRoot string  `json:"projectDdcRoot,omitzero"`
}

// A Layer is the build cache, or one scope.
type Layer struct {
	Kind     string `json:"kind"`
	Owner    string `json:"owner"`
	RootKind string `json:"rootKind"`
	ScopeID  string `json:"scopeId,omitzero"`
	Health   Health `json:"health"`
	Entries  int    `json:"entries"`
	Bytes    int64  `json:"bytes"`
	// Current and LastKnownGood are the newest such generations among the heads.
	Current       uint64   `json:"current,omitzero"`
	LastKnownGood uint64   `json:"lastKnownGood,omitzero"`
	Protection    []string `json:"protection"`
	Actions       []Action `json:"actions"`
}

// ForBrowser returns a copy of the status with no host path.
func (s Status) ForBrowser() Status {
	s.GameDir = ""
	s.ProjectDDCRoot = ""
	s.Layers = slices.Clone(s.Layers)
	for i := range s.Layers {
		s.Layers[i].Actions = withoutTargets(s.Layers[i].Actions)
	}
	return s
}

// Status describes the build cache and, if the layout has a project root, each scope. It takes no lock and changes
// nothing. Only with verify does it read the entries' bytes.
func (l Layout) Status(verify bool) (Status, error) {
	status := Status{SchemaVersion: statusSchema, ProjectDDCRoot: l.ProjectDDCRoot}
	build, err := l.buildLayer(verify)
	if err != nil {
		return status, err
	}
	var scopes []Layer
	err = l.eachScope(func(sc *Scope) error {
		scopes = append(scopes, sc.layer(verify))
		return nil
	})
	slices.SortStableFunc(scopes, func(a, b Layer) int { return cmp.Compare(a.ScopeID, b.ScopeID) })
	status.Layers = append([]Layer{build}, scopes...)
	for _, layer := range status.Layers {
		status.Health.worsen(layer.Health)
	}
	return status, err
}

func (l Layout) buildLayer(verify bool) (Layer, error) {
	layer := newLayer("build", buildRootKind)
	build := store.Open(l.buildDir())
	survey, err := build.Survey(verify)
	if err != nil {
		return layer, err
	}
	layer.describeEntries(survey, l.buildDir())
	for _, user := range survey.Users {
		layer.protect("lease:" + user)
	}
	garbage, err := build.Collect(store.Bounds{DryRun: true})
	layer.offerPrune(garbage, l.buildDir())
	return layer, err
}

func (sc *Scope) layer(verify bool) Layer {
	layer := newLayer("project", projectRootKind)
	layer.ScopeID = sc.ID
	if err := sc.describe(&layer, verify); err != nil {
		reason := "its files cannot be read" // Any other error could hold a host path.
		if fault, ok := errors.AsType[*Error](err); ok {
			reason = fault.Error()
		}
		layer.offer(HealthBlocked, Retry, sc.dir, reason)
		return layer
	}
	if garbage, err := sc.Collect(true); err == nil {
		layer.offerPrune(garbage, sc.dir)
	}
	return layer
}

func (sc *Scope) describe(layer *Layer, verify bool) error {
	if err := sc.checkIdentity(); err != nil {
		return err
	}
	// The heads are read before the index, which names every entry before a head does.
	return sc.lookAtHeads(func() error {
		survey, err := sc.entries.Survey(verify)
		if err != nil {
			return err
		}
		layer.describeEntries(survey, sc.dir)
		sc.describeProtection(layer)
		sc.describeHeads(layer, survey.Damaged)
		return nil
	})
}

func newLayer(kind, rootKind string) Layer {
	return Layer{
		Kind:     kind,
		Owner:    owner,
		RootKind: rootKind,
		Health:   HealthMissing,
		Actions:  []Action{{Kind: Inspect, Executable: true}},
	}
}

func (l *Layer) offer(health Health, kind ActionKind, target, reason string) {
	l.Health.worsen(health)
	l.Actions = append(l.Actions, Action{Kind: kind, Executable: kind != Retry, ExactTarget: target, Reason: reason})
}

func (l *Layer) offerPrune(garbage store.Garbage, target string) {
	if garbage.Bytes > 0 {
		l.offer(l.Health, Prune, target, humanize.Bytes(uint64(garbage.Bytes))+" that nothing can reach")
	}
}

// protect keeps the list sorted and free of repeats.
func (l *Layer) protect(by string) {
	if i, found := slices.BinarySearch(l.Protection, by); !found {
		l.Protection = slices.Insert(l.Protection, i, by)
	}
}

func (l *Layer) describeEntries(survey store.Survey, dir string) {
	l.Entries = survey.Entries
	l.Bytes = survey.Bytes
	if l.Entries > 0 {
		l.Health.worsen(HealthReady)
	}
	if len(survey.Damaged) > 0 {
		l.offer(HealthFailed, ColdRebuild, dir, fmt.Sprint("damaged entries: ", len(survey.Damaged)))
	}
	if survey.IndexDamaged {
		l.offer(HealthFailed, ColdRebuild, dir, "damaged records in the index")
	}
}

// describeProtection lists what keeps the scope's entries from a collection.
func (sc *Scope) describeProtection(layer *Layer) {
	for _, h := range sc.journal.heads {
		layer.Current = max(layer.Current, h.Current.Generation)
		layer.LastKnownGood = max(layer.LastKnownGood, h.LastKnownGood.Generation)
		if sc.liveLease(&h) {
			layer.protect("lease:" + h.ActiveLease.InstanceID)
		}
	}
	if layer.Current > 0 {
		layer.protect("current")
	}
	if layer.LastKnownGood > 0 {
		layer.protect("last-known-good")
	}
}

// describeHeads offers an action for each sort of trouble that the heads are in.
func (sc *Scope) describeHeads(layer *Layer, damaged map[Key]bool) {
	var lost, failed, expired int
	for _, h := range sc.journal.heads {
		if h.ActiveLease != nil && sc.expired(h.ActiveLease) {
			expired++
		}
		switch {
		case h.Current.exists() && (damaged[h.Current.Key] || !sc.entries.Has(h.Current.Key)):
			lost++
		case h.state() == Failed:
			failed++
		case h.state() == Stale:
			layer.Health.worsen(HealthStale)
		}
	}
	heads := sc.journal.file.Name
	if sc.journal.damaged {
		layer.offer(HealthBlocked, ColdRebuild, heads, "damaged heads")
	}
	if lost > 0 {
		layer.offer(HealthFailed, ColdRebuild, heads, fmt.Sprint("heads whose current entry is lost: ", lost))
	}
	if expired > 0 {
		layer.offer(HealthStale, ReleaseLease, heads, fmt.Sprint("expired leases: ", expired))
	}
	if failed > 0 {
		layer.offer(HealthFailed, Retry, "", fmt.Sprint("assets whose last cook failed: ", failed))
	}
}
