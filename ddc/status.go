package ddc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
)

// StatusSchema identifies the envelope of a Status.
const StatusSchema = "forgeax-ddc-status/v2"

const (
	buildRootKind   = "build-cache"
	projectRootKind = "project-ddc"
)

// A Health is the summary of a layer, or the worst of them all.
type Health string

// From best to worst.
const (
	HealthMissing Health = "missing" // nothing is stored
	HealthReady   Health = "ready"
	HealthStale   Health = "stale"   // an asset has no current entry for what was last wanted
	HealthFailed  Health = "failed"  // a cook failed, or an entry is damaged
	HealthBlocked Health = "blocked" // a scope cannot be used until it is repaired
)

var healths = []Health{HealthMissing, HealthReady, HealthStale, HealthFailed, HealthBlocked}

func (h *Health) worsen(to Health) {
	*h = healths[max(slices.Index(healths, *h), slices.Index(healths, to))]
}

// A Status describes a host's roots.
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

// ForBrowser returns the status with no host path.
func (s Status) ForBrowser() Status {
	s.GameDir, s.ProjectDDCRoot, s.Layers = "", "", slices.Clone(s.Layers)
	for i := range s.Layers {
		s.Layers[i].Actions = withoutTargets(s.Layers[i].Actions)
	}
	return s
}

// Status describes the build cache and, if the layout has a project root, each
// scope. It takes no lock and changes nothing. Only with verify does it read the entries' bytes.
func (l Layout) Status(verify bool) (Status, error) {
	status := Status{SchemaVersion: StatusSchema, ProjectDDCRoot: l.ProjectDDCRoot}
	build, store := newLayer("build", buildRootKind), newStore(l.Build.Root)
	err := store.lockedUnless(true, func() error {
		build.describe(store, store.damaged(verify))
		return nil
	})
	if err != nil {
		return status, err
	}
	for user := range store.users(false) {
		build.protect("lease:" + user)
	}
	garbage, err := store.Collect(Bounds{DryRun: true})
	build.offerPrune(garbage, l.Build.Root)
	status.Layers = append(status.Layers, build)
	err = errors.Join(err, l.eachScope(func(sc *Scope) error {
		status.Layers = append(status.Layers, sc.status(verify))
		return nil
	}))
	slices.SortStableFunc(status.Layers[1:], func(a, b Layer) int { return cmp.Compare(a.ScopeID, b.ScopeID) })
	for _, layer := range status.Layers {
		status.Health.worsen(layer.Health)
	}
	return status, err
}

func newLayer(kind, rootKind string) Layer {
	return Layer{Kind: kind, Owner: owner, RootKind: rootKind, Health: HealthMissing, Actions: []Action{{Kind: Inspect, Executable: true}}}
}

func (l *Layer) offer(health Health, kind ActionKind, target, reason string) {
	l.Health.worsen(health)
	l.Actions = append(l.Actions, Action{kind, kind != Retry, target, reason})
}

func (l *Layer) offerPrune(garbage Garbage, target string) {
	if garbage.Bytes > 0 {
		l.offer(HealthMissing, Prune, target, humanize.Bytes(uint64(garbage.Bytes))+" that nothing can reach")
	}
}

func (l *Layer) protect(by string) {
	if i, found := slices.BinarySearch(l.Protection, by); !found {
		l.Protection = slices.Insert(l.Protection, i, by)
	}
}

func (l *Layer) describe(s *Store, damaged map[Key]bool) {
	if l.Entries, l.Bytes = len(s.index.records), sizeOf(s.files("objects"))+sizeOf(s.files("notes"))+s.index.end; l.Entries > 0 {
		l.Health.worsen(HealthReady)
	}
	if len(damaged) > 0 {
		l.offer(HealthFailed, ColdRebuild, storeLayout(s.dir).Objects, fmt.Sprint("damaged entries: ", len(damaged)))
	}
	if s.index.damaged {
		l.offer(HealthFailed, ColdRebuild, s.index.name, "damaged records in the index")
	}
}

func (sc *Scope) status(verify bool) Layer {
	layer := newLayer("project", projectRootKind)
	layer.ScopeID = sc.ID
	err := sc.check()
	if err == nil {
		err = sc.withHeads(true, func() error {
			damaged := sc.store.damaged(verify)
			layer.describe(sc.store, damaged)
			sc.describeHeads(&layer, damaged)
			return nil
		})
	}
	if fault, ok := errors.AsType[*Error](err); ok {
		layer.offer(HealthBlocked, Retry, sc.Root, fault.Error())
	} else if err != nil {
		layer.offer(HealthBlocked, Retry, sc.Root, "its files cannot be read")
	} else if garbage, err := sc.Collect(true); err == nil {
		layer.offerPrune(garbage, sc.Objects)
	}
	return layer
}

func (sc *Scope) describeHeads(layer *Layer, damaged map[Key]bool) {
	var broken, failed, expired int
	for _, h := range sc.journal.heads {
		layer.Current, layer.LastKnownGood = max(layer.Current, h.Current.Generation), max(layer.LastKnownGood, h.LastKnownGood.Generation)
		if h.ActiveLease != nil && sc.expired(h.ActiveLease) {
			expired++
		} else if h.ActiveLease != nil {
			layer.protect("lease:" + h.ActiveLease.InstanceID)
		}
		switch state := h.towards(h.DesiredKey, true).State; {
		case sc.lost(h.Current, damaged):
			broken++
		case state == Failed:
			failed++
		case state == Stale:
			layer.Health.worsen(HealthStale)
		}
	}
	if layer.Current > 0 {
		layer.protect("current")
	}
	if layer.LastKnownGood > 0 {
		layer.protect("last-known-good")
	}
	if sc.journal.damaged {
		layer.offer(HealthBlocked, ColdRebuild, sc.Heads, "damaged heads")
	}
	if broken > 0 {
		layer.offer(HealthFailed, ColdRebuild, sc.Heads, fmt.Sprint("heads whose current entry is lost: ", broken))
	}
	if expired > 0 {
		layer.offer(HealthStale, ReleaseLease, sc.Heads, fmt.Sprint("expired leases: ", expired))
	}
	if failed > 0 {
		layer.offer(HealthFailed, Retry, "", fmt.Sprint("assets whose last cook failed: ", failed))
	}
}
