package release_test

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/release"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func rowsOf(run func(context.Context, cook.Options) (*cook.Result, error)) release.Driver {
	return func(ctx context.Context, options cook.Options) (catalog.Result, error) {
		result, err := run(ctx, options)
		if err != nil {
			return catalog.Result{}, err
		}
		return result.Result, nil
	}
}

// Vite builds so for a game that has a runtime binding. The command that checks the release knows of no binding.
func TestABuildInAScopeOfItsOwnIsFresh(t *testing.T) {
	g := newGame(t, pack.Current)
	project := release.Project{Options: g.Options, Build: rowsOf(cook.Build), Survey: rowsOf(cook.Survey)}
	g.level()
	g.Host.Scope = "orbit"
	g.release(nil)
	const head = `{"schemaVersion":"runtime-catalog-snapshot-v1","scopeId":"orbit","generation":1,` +
		`"authority":"authoritative","diagnostics":[],"entries":`
	Files{pack.IndexFile: head + Read(g.Out, false)[pack.IndexFile] + "}"}.Write(g.Out)

	r := g.open(filepath.Join(g.Out, pack.IndexFile))
	if faults := Must(r.VerifyAgainst(t.Context(), project, true, true)); len(faults) > 0 {
		t.Errorf("an unchanged project has the faults\n%s", faults.Text())
	}
	texture("spare.png", 5, PNG(64, 3), flat).Write(g.Project)
	if faults := Must(r.VerifyAgainst(t.Context(), project, true, false)); len(faults) != 1 {
		t.Errorf("want one stale texture, got\n%s", faults.Text())
	}
}
