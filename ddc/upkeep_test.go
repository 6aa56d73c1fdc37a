package ddc

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestLayout(t *testing.T) {
	dir := t.TempDir()
	layout := Must(ResolveLayout(dir+"/x/../cache/", dir+"/game//ddc/"))
	if layout.BuildCacheRoot != dir+"/cache" || layout.ProjectDDCRoot != dir+"/game/ddc" || layout.Build.Objects != dir+"/cache/packcook-v1/objects" {
		t.Errorf("got %+v", layout)
	}
	for _, root := range []string{"", " "} {
		_, err := ResolveLayout(dir, root)
		wantCode(t, err, ErrProjectRootRequired, dir)
		_, err = OpenScope(root, "a")
		wantCode(t, err, ErrProjectRootRequired, dir)
	}
	if _, err := ResolveLayout(dir, "ddc"); !errors.Is(err, ErrRootNotAbsolute) {
		t.Errorf("got %v", err)
	}
	if status := Must(layout.Status(true)); status.Health != HealthMissing || len(Must(os.ReadDir(dir))) > 0 {
		t.Errorf("got %+v, or something was created", status)
	}
	if got := fmt.Sprint(Codes()); got != "[ddc-project-root-required ddc-object-conflict ddc-head-conflict ddc-generation-conflict ddc-scope-mismatch ddc-lease-expired]" {
		t.Errorf("got %s", got)
	}
}

func TestScopesProveTheirIDs(t *testing.T) {
	r := newRig(t)
	slash, underscore := Must(OpenScope(r.root, "a/b")), Must(OpenScope(r.root, "a_b"))
	if r.Hash != "85cca1f62ac8e60d8238a936f4a9895d2d5fa1d68cce6534ff7bf014705f6b99" || slash.Hash == underscore.Hash {
		t.Errorf("got %s", r.Hash)
	}
	Must(slash.Write(entry("orphan", "x")))
	Check(os.WriteFile(slash.Scope, Must(os.ReadFile(underscore.Scope)), 0o666))
	_, openErr := OpenScope(r.root, "a/b")
	_, emptyErr := OpenScope(r.root, "")
	_, listErr := slash.List()
	layout := Must(ResolveLayout(t.TempDir(), r.root))
	_, collectErr := layout.Collect(Bounds{})
	for _, err := range []error{openErr, emptyErr, listErr, collectErr, layout.Repair()} {
		wantCode(t, err, ErrScopeMismatch, r.root)
	}
	if Must(layout.Status(false)).Health != HealthBlocked || len(slash.store.files("objects")) != 1 {
		t.Error("the scope should be blocked, and untouched")
	}
	Check(os.WriteFile(slash.Scope, []byte("{"), 0o666))
	if keys := Must(Must(OpenScope(r.root, "a/b")).List()); len(keys) != 1 {
		t.Errorf("got %v", keys)
	}
}

func TestAScopeKeepsWhatHeadsReach(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"ancient", "good", "current"} {
		r.commit(r.begin(name), Current)
	}
	_, _, _ = r.Begin("expired", NewKey("expired"))
	*r.clock = r.clock.Add(time.Hour)
	_, _, _ = r.Begin("leased", NewKey("leased"))
	Must(r.Write(entry("expired", "x"), entry("leased", "leased"), entry("orphan", strings.Repeat("x", 10_000))))
	gone, working := r.reopen(), Must(r.store.Stage(entry("working", "x")))
	Must(gone.store.Stage(entry("abandoned", "x")))
	Check(gone.store.Close())

	before := Read(r.root, true)
	planned := Must(r.reopen().Collect(true))
	Same(t, "after a dry run", Read(r.root, true), before)
	if garbage := Must(r.reopen().Collect(false)); garbage != planned || garbage.Entries != 3 || sizeOf(r.store.files("objects")) > 1000 || len(r.store.files("staging")) != 1 {
		t.Errorf("planned %+v, then collected %+v", planned, garbage)
	}
	Must(working.Publish())
	for _, name := range []string{"good", "current", "leased"} {
		wantContent(t, r.store, name, name)
	}
}

func TestTheBuildCacheSparesRunningBuilds(t *testing.T) {
	root := t.TempDir()
	old, running := Must(Open(root)), Must(Open(root))
	old.now = func() time.Time { return time.Now().Add(-48 * time.Hour) }
	for _, name := range []string{"idle", "used"} {
		Must(old.Write(entry(name, name)))
	}
	Check(old.Close())
	wantContent(t, running, "used", "used")
	collect := func(bounds Bounds) int { return Must(Must(ResolveBuildLayout(root)).Collect(bounds)).Entries }
	got := []int{collect(Bounds{Age: 72 * time.Hour}), collect(Bounds{Age: 24 * time.Hour, DryRun: true}), collect(Bounds{Bytes: 1})}
	wantContent(t, running, "used", "used")
	Check(running.Close())
	if got = append(got, collect(Bounds{Bytes: 1})); !slices.Equal(got, []int{0, 1, 1, 1}) {
		t.Errorf("got %v", got)
	}
}

func TestStatusOffersWhatRepairDoes(t *testing.T) {
	for name, c := range map[string]struct {
		harm   func(r rig, cache string)
		health Health
		action ActionKind
	}{
		"orphan":        {func(r rig, _ string) { Must(r.Write(entry("orphan", "x"))) }, HealthReady, Prune},
		"entry":         {func(r rig, _ string) { damage(r.Objects, "", "precious") }, HealthFailed, ColdRebuild},
		"cached entry":  {func(_ rig, cache string) { damage(cache, "objects", "cached") }, HealthFailed, ColdRebuild},
		"lost segments": {func(r rig, _ string) { Check(os.RemoveAll(r.Objects)) }, HealthFailed, ColdRebuild},
		"heads":         {func(r rig, _ string) { damage(r.root, "heads", "revision") }, HealthBlocked, ColdRebuild},
		"lease": {func(r rig, _ string) {
			*r.clock = r.clock.Add(-time.Hour)
			r.begin("precious")
		}, HealthStale, ReleaseLease},
	} {
		t.Run(name, func(t *testing.T) {
			r, cache := newRig(t), filepath.Join(t.TempDir(), "cache")
			r.commit(r.begin("one"), Current)
			r.commit(r.begin("precious"), Current)
			Must(Must(Open(cache)).Write(entry("k", "cached")))
			layout := Must(ResolveLayout(cache, r.root))
			offered := func() (status Status, kinds []ActionKind) {
				status = Must(layout.Status(true))
				for _, layer := range status.Layers {
					for _, action := range layer.Actions[1:] {
						kinds = append(kinds, action.Kind)
					}
				}
				return status, kinds
			}
			want := Object{"schemaVersion": "forgeax-ddc-status/v2", "health": "ready", "layers": []Object{
				{"kind": "build", "rootKind": "build-cache", "entries": 1},
				{"kind": "project", "owner": "engine-ddc", "rootKind": "project-ddc", "scopeId": "editor/main", "current": 2, "lastKnownGood": 1, "protection": []string{"current", "last-known-good"}},
			}}
			if status, kinds := offered(); !Near(status, want, 0) || kinds != nil {
				t.Fatalf("got %s", JSON(status))
			}
			c.harm(r, cache)
			status, kinds := offered()
			var again Status
			Check(json.Unmarshal([]byte(JSON(status)), &again))
			browser := JSON(status.ForBrowser())
			if status.Health != c.health || !slices.Contains(kinds, c.action) || !reflect.DeepEqual(again, status) ||
				strings.Contains(browser, r.root) || strings.Contains(browser, cache) || !strings.Contains(browser, string(c.action)) || !strings.Contains(JSON(status), "exactTarget") {
				t.Fatalf("got %s and %s", JSON(status), browser)
			}
			Check(layout.Repair())
			if status, kinds := offered(); kinds != nil || status.Health != HealthReady {
				t.Fatalf("after the repair: %s", JSON(status))
			}
			if r = r.reopen(); r.commit(r.begin("new"), Current).Generation <= 2 {
				t.Error("a generation was used twice")
			}
		})
	}
}
