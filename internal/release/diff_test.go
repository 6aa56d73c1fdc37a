package release_test

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/release"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// baselines returns a release in each form that a baseline can have, by name.
func (g *game) baselines(r *release.Release) map[string]*release.Release {
	file := Must(r.Baseline(context.Background()))
	costs := regexp.MustCompile(`,"scene":\{.*?\}|,"indexSentBytes":\d+`)
	return map[string]*release.Release{
		"a folder":             g.open(r.Dir),
		"a file":               g.openText(file),
		"a file with no costs": g.openText(costs.ReplaceAll(file, nil)),
		"an index":             g.openText(Must(os.ReadFile(filepath.Join(r.Dir, pack.IndexFile)))),
	}
}

func (g *game) diff(r, baseline *release.Release) *release.Diff {
	return Must(g.open(r.Dir).Diff(context.Background(), baseline))
}

func TestAMoveIsAChangeThatDownloadsOnlyTheIndex(t *testing.T) {
	eachTarget(t, func(g *game) {
		g.level()
		baselines := g.baselines(g.release(nil))
		Check(os.Mkdir(filepath.Join(g.Project, "assets/art"), 0o777))
		for _, name := range []string{"a.png", "a.png.meta.json"} {
			Check(os.Rename(filepath.Join(g.Project, "assets", name), filepath.Join(g.Project, "assets/art", name)))
		}
		r := g.release(nil)
		index := filesFor(g.t, r)
		for form, baseline := range baselines {
			d := g.diff(r, baseline)
			if len(d.Lines()) != 1 || len(d.Changed) != 1 || d.PatchBytes != int64(len(index[pack.IndexFile])) {
				g.t.Fatalf("against %s: got %+v", form, d)
			}
			change := d.Changed[0]
			if change.Source() != "assets/a.png → assets/art/a.png" || !slices.Equal(change.Causes, []string{"moved"}) {
				g.t.Errorf("against %s: got %+v", form, change)
			}
			wantSent(g.t, "the patch", d.PatchSentBytes, index)
		}
	})
}

func TestADiffGivesTheCostOfEachChangedScene(t *testing.T) {
	eachTarget(t, func(g *game) {
		g.level()
		old := g.release(Files{"assets/untouched.pack.json": g.scene(6, GUID(5))})
		was := weigh(old).Scenes[1]
		texture("a.png", 3, PNG(16, 1), flat).Write(g.Project)
		r := g.release(texture("copy.png", 4, PNG(16, 1), flat))
		now := weigh(r).Scenes[1]
		if was.GUID != GUID(1) || now.GUID != GUID(1) || now.GPUBytes != was.GPUBytes/4 {
			g.t.Fatalf("the level cost %+v, and costs %+v", was, now)
		}
		patch := filesFor(g.t, r, 3, 4)
		for form, baseline := range g.baselines(old) {
			d := g.diff(r, baseline)
			if len(d.Changed) != 2 || len(d.Scenes) != 1 || d.Scenes[0].Cost != now.Cost {
				g.t.Fatalf("against %s: got %+v", form, d)
			}
			tellsCosts := form == "a folder" || form == "a file"
			if earlier := d.Scenes[0].Was; (earlier != nil) != tellsCosts || tellsCosts && *earlier != was.Cost {
				g.t.Errorf("against %s: the level cost %+v, want %+v", form, earlier, was.Cost)
			}
			if stored := len(strings.Join(slices.Collect(maps.Values(patch)), "")); d.PatchBytes != int64(stored) {
				g.t.Errorf("against %s: the patch has %d bytes, want %d", form, d.PatchBytes, stored)
			}
			wantSent(g.t, "the patch", d.PatchSentBytes, patch)
		}
	})
}

func TestAnEditChangesOnlyItsOwnLinesOfABaseline(t *testing.T) {
	g := newGame(t, pack.Current)
	g.level()
	before := string(Must(g.release(nil).Baseline(context.Background())))
	after := string(Must(g.release(texture("spare.png", 5, PNG(8, 3), flat)).Baseline(context.Background())))
	for line := range strings.Lines(before) {
		mayChange := strings.Contains(line, "schemaVersion") || strings.Contains(line, GUID(5))
		if strings.Contains(after, line) == mayChange {
			t.Errorf("that this line changes should be %v: %s", mayChange, line)
		}
	}
}

func TestARuleIsACauseOfItsOwn(t *testing.T) {
	g := newGame(t, pack.Current)
	baseline := g.release(texture("a.png", 1, PNG(16, 1), flat))
	Files{config.File: `{"rules": [{"match": "**", "settings": {"downscaleMaxDimension": 8}}]}`}.Write(g.Project)
	settings, _ := config.Load(g.Project)
	g.Rules = settings.Rules
	if d := g.diff(g.release(nil), baseline); len(d.Changed) != 1 ||
		!slices.Equal(d.Changed[0].Causes, []string{"rules"}) {
		t.Errorf("got %+v", d)
	}
}
