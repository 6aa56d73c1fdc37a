package ddc

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/packcook/packcook/ddc/store"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestLayout(t *testing.T) {
	dir := t.TempDir()
	layout := Must(ResolveLayout(dir+"/x/../cache/", dir+"/game//ddc/"))
	if layout != (Layout{BuildCacheRoot: dir + "/cache", ProjectDDCRoot: dir + "/game/ddc"}) {
		t.Errorf("got %+v", layout)
	}
	for _, root := range []string{"", " "} {
		_, err := ResolveLayout(dir, root)
		wantCode(t, err, ErrProjectRootRequired, dir)
		_, err = OpenScope(root, "a")
		wantCode(t, err, ErrProjectRootRequired, dir)
	}
	if _, err := ResolveLayout(dir, "ddc"); !errors.Is(err, ErrRootNotAbsolute) {
		t.Errorf("a relative project root gave %v", err)
	}
	if _, err := Open("cache"); !errors.Is(err, ErrRootNotAbsolute) {
		t.Errorf("a relative build cache gave %v", err)
	}
	if status := Must(layout.Status(true)); status.Health != HealthMissing || len(Must(os.ReadDir(dir))) > 0 {
		t.Errorf("got %+v, or something was created", status)
	}
}

func TestScopesProveTheirIDs(t *testing.T) {
	r := newRig(t)
	slash := Must(OpenScope(r.root, "a/b"))
	underscore := Must(OpenScope(r.root, "a_b"))
	const editorMain = "85cca1f62ac8e60d8238a936f4a9895d2d5fa1d68cce6534ff7bf014705f6b99"
	if filepath.Base(r.dir) != editorMain || slash.dir == underscore.dir {
		t.Errorf("got %s", r.dir)
	}
	Must(slash.entries.Write(entry("orphan", "x")))
	Check(os.WriteFile(slash.identityFile(), Must(os.ReadFile(underscore.identityFile())), 0o666))

	layout := Must(ResolveLayout(t.TempDir(), r.root))
	_, openErr := OpenScope(r.root, "a/b")
	_, emptyErr := OpenScope(r.root, "")
	_, collectErr := layout.Collect(store.Bounds{})
	for _, err := range []error{openErr, emptyErr, collectErr, layout.Repair()} {
		wantCode(t, err, ErrScopeMismatch, r.root)
	}
	if health := Must(layout.Status(false)).Health; health != HealthBlocked {
		t.Errorf("the scope is %s", health)
	}

	Check(os.WriteFile(slash.identityFile(), []byte("{"), 0o666))
	if got := contentOf(Must(Must(OpenScope(r.root, "a/b")).Open(NewKey("orphan")))); got != "x" {
		t.Errorf("got %q", got)
	}
}

func TestAScopeKeepsWhatHeadsReach(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"ancient", "good", "current"} {
		r.accept(name)
	}
	r.lease("expired", "expired")
	r.advance(time.Hour)
	r.lease("leased", "leased")
	Must(r.entries.Write(entry("expired", "x"), entry("leased", "leased"), entry("orphan", strings.Repeat("x", 10_000))))
	working := Must(r.entries.Stage())
	Check(working.Add(entry("working", "working")))
	Files{"staging/dead-1": "abandoned"}.Write(r.dir)

	before := Read(r.root, true)
	planned := Must(r.reopen().Collect(true))
	Same(t, "after a dry run", Read(r.root, true), before)
	garbage := Must(r.reopen().Collect(false))
	if garbage != planned || garbage.Entries != 3 || r.storedBytes() > 1000 || len(r.folder("staging")) != 1 {
		t.Errorf("planned %+v, then collected %+v", planned, garbage)
	}
	Must(working.Publish())
	for _, name := range []string{"good", "current", "leased", "working"} {
		if got := contentOf(Must(r.Open(NewKey(name)))); got != name {
			t.Errorf("%s has %q", name, got)
		}
	}
}

func TestStatusOffersWhatRepairDoes(t *testing.T) {
	cases := map[string]struct {
		harm   func(r rig, cache string)
		health Health
		action ActionKind
	}{
		"orphan": {
			harm:   func(r rig, _ string) { Must(r.entries.Write(entry("orphan", "x"))) },
			health: HealthReady, action: Prune,
		},
		"entry": {
			harm:   func(r rig, _ string) { damage(r.dir, "objects", "precious") },
			health: HealthFailed, action: ColdRebuild,
		},
		"shared blob": {
			harm: func(r rig, _ string) {
				Check(publishAssets(r.Scope, 3, "v1"))
				damage(r.dir, "objects", "ssss")
			},
			health: HealthFailed, action: ColdRebuild,
		},
		"cached entry": {
			harm:   func(_ rig, cache string) { damage(cache, "objects", "cached") },
			health: HealthFailed, action: ColdRebuild,
		},
		"lost segments": {
			harm:   func(r rig, _ string) { r.removeSegments() },
			health: HealthFailed, action: ColdRebuild,
		},
		"heads": {
			harm:   func(r rig, _ string) { damage(r.root, "heads", "revision") },
			health: HealthBlocked, action: ColdRebuild,
		},
		"lease": {
			harm: func(r rig, _ string) {
				r.advance(-time.Hour)
				r.attempt("precious")
			},
			health: HealthStale, action: ReleaseLease,
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			r, layout := healthyRoots(t)
			c.harm(r, layout.BuildCacheRoot)
			status, offered := statusOf(layout)
			if status.Health != c.health || !slices.Contains(offered, c.action) {
				t.Fatalf("got %s", JSON(status))
			}
			wantPortable(t, status, layout, c.action)

			Check(layout.Repair())
			if status, offered := statusOf(layout); offered != nil || status.Health != HealthReady {
				t.Fatalf("after the repair: %s", JSON(status))
			}
			if r.reopen().accept("new").lease.Generation <= 2 {
				t.Error("a generation was used twice")
			}
		})
	}
}

// healthyRoots has one cached entry, and a head with a current and a last known good entry.
func healthyRoots(t *testing.T) (rig, Layout) {
	r := newRig(t)
	r.accept("one")
	r.accept("precious")
	layout := Must(ResolveLayout(filepath.Join(t.TempDir(), "cache"), r.root))
	Must(Must(Open(layout.BuildCacheRoot)).Write(entry("k", "cached")))
	want := Object{"schemaVersion": "forgeax-ddc-status/v2", "health": "ready", "layers": []Object{
		{"kind": "build", "rootKind": "build-cache", "entries": 1},
		{
			"kind": "project", "owner": "engine-ddc", "rootKind": "project-ddc", "scopeId": "editor/main",
			"current": 2, "lastKnownGood": 1, "protection": []string{"current", "last-known-good"},
		},
	}}
	if status, offered := statusOf(layout); !Near(status, want, 0) || offered != nil {
		t.Fatalf("got %s", JSON(status))
	}
	return r, layout
}

// statusOf also returns the actions on offer, apart from the inspection that every layer starts with.
func statusOf(layout Layout) (status Status, offered []ActionKind) {
	status = Must(layout.Status(true))
	for _, layer := range status.Layers {
		for _, action := range layer.Actions[1:] {
			offered = append(offered, action.Kind)
		}
	}
	return status, offered
}

// wantPortable expects a status to survive JSON, and its browser form to keep an action but no path.
func wantPortable(t *testing.T, status Status, layout Layout, action ActionKind) {
	t.Helper()
	var again Status
	Check(json.Unmarshal([]byte(JSON(status)), &again))
	if !reflect.DeepEqual(again, status) || !strings.Contains(JSON(status), "exactTarget") {
		t.Errorf("got %s", JSON(status))
	}
	browser := JSON(status.ForBrowser())
	leaks := strings.Contains(browser, layout.ProjectDDCRoot) || strings.Contains(browser, layout.BuildCacheRoot)
	if leaks || !strings.Contains(browser, string(action)) {
		t.Errorf("a browser would get %s", browser)
	}
}
