package release

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// A Policy is what a release must meet.
type Policy struct {
	// Project and Baseline may be nil, which leaves their checks out.
	Project  *Project
	Baseline *Release
	// External are the assets that the game supplies.
	External []pack.GUID

	Budgets

	// MayLose are the GUIDs that may be removed or retyped. MayLoseAny allows all.
	MayLose    []pack.GUID
	MayLoseAny bool
}

// A Check is one part of a gate.
type Check struct {
	Name    string `json:"name"`
	OK      bool   `json:"ok"`
	Summary string `json:"summary"`

	diagnostics pack.Diagnostics
}

// A Ruling is the outcome of a gate.
type Ruling struct {
	Checks     []Check          `json:"checks"`
	TotalBytes int64            `json:"totalBytes"`
	KindBytes  map[string]int64 `json:"kindBytes"`
	Weight
	Diff *Diff `json:"diff,omitzero"`
}

// Diagnostics returns those of all the checks.
func (g *Ruling) Diagnostics() (all pack.Diagnostics) {
	for _, check := range g.Checks {
		all = append(all, check.diagnostics...)
	}
	return all
}

func (g *Ruling) add(name, summary string, diagnostics pack.Diagnostics) {
	g.Checks = append(g.Checks, Check{Name: name, OK: !diagnostics.Blocked(), Summary: summary, diagnostics: diagnostics})
}

// KnowsKind reports whether a kind is the engine's, or that of some asset. A budget for any other would limit nothing.
func (r *Release) KnowsKind(name string) bool {
	return kind.Known(r.Target, name) || slices.ContainsFunc(r.Assets, func(a *Asset) bool { return a.Kind == name })
}

// Gate runs every check of a policy, whatever fails.
func (r *Release) Gate(ctx context.Context, p Policy) (*Ruling, error) {
	var sources *Sources
	var surveying errgroup.Group
	if p.Project != nil {
		surveying.Go(func() (err error) {
			sources, err = r.Survey(ctx, *p.Project)
			return err
		})
	}
	integrity, verifyErr := r.Verify(ctx, p.External)
	if err := cmp.Or(surveying.Wait(), verifyErr); err != nil {
		return nil, err
	}

	g, diffErr := r.measure(ctx, p.Baseline)
	if p.needExactFigures(g.Weight, g.Diff) {
		r.scale.exact = true
		g, diffErr = r.measure(ctx, p.Baseline)
	}
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	sizes := Size(g.TotalBytes) + " stored, " + SentSize(g.SentBytes, g.SentIsEstimate) + " as sent"
	g.add("integrity", fmt.Sprintf("%d assets, %s, for %s", len(r.Assets), sizes, r.Target), integrity)
	if sources != nil {
		g.add("freshness", fmt.Sprintf("%d assets in the sources", len(sources.Entries)), sources.mismatches(r))
	}
	g.checkSizes(r.Assets, p.Budgets)
	g.checkScenes(p.Scene)
	switch {
	case diffErr != nil:
		g.add("baseline", "not compared", pack.Diagnostics{pack.Diagnose(diffErr)})
	case g.Diff != nil:
		g.checkBudget("patch size", "a returning player's download", g.Diff.PatchBytes, p.PatchBytes)
		g.checkBudget("patch as sent", "a returning player's download, as sent,", g.Diff.PatchSentBytes, p.PatchSentBytes)
		g.add("lost GUIDs", g.Diff.Summary(), lostGUIDs(g.Diff, p))
	}
	return g, nil
}

// measure returns a ruling with its figures and no checks. Unless ctx has ended, an error is that of the comparison
// with the baseline, which may be nil.
func (r *Release) measure(ctx context.Context, baseline *Release) (g *Ruling, err error) {
	g = &Ruling{TotalBytes: r.TotalBytes(), KindBytes: kindBytes(r.Assets)}
	if g.Weight, err = r.Weigh(ctx); err != nil || baseline == nil {
		return g, err
	}
	g.Diff, err = r.Diff(ctx, baseline)
	return g, err
}

// lostGUIDs reports the assets of the baseline that are gone or of another kind, unless the policy allows that.
func lostGUIDs(diff *Diff, p Policy) (lost pack.Diagnostics) {
	if p.MayLoseAny {
		return nil
	}
	allowed := map[string]bool{}
	for _, guid := range p.MayLose {
		allowed[guid.String()] = true
	}
	for _, change := range slices.Concat(diff.Removed, diff.Retyped) {
		if !allowed[change.GUID] {
			lost = append(lost, lostGUID(change).At(change.SourcePath, pack.Position{}))
		}
	}
	return lost
}

func lostGUID(change Change) *pack.Diagnostic {
	subject := strings.TrimSpace("GUID " + change.GUID + " " + change.Name)
	hint := "restore it, since code and saved games may name it, or pass --allow-lost " + change.GUID
	if change.Was == "" {
		return pack.Fault(diag.GUIDLost, subject, "the baseline's "+change.Kind, "nothing", hint).
			Saying("the baseline's %s with %s is gone", change.Kind, subject)
	}
	return pack.Fault(diag.GUIDLost, subject, "the baseline's "+change.Was, "a "+change.Kind, hint).
		Saying("the baseline's %s with %s is now a %s", change.Was, subject, change.Kind)
}
