package release

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
)

// A Policy is what a release must meet.
type Policy struct {
	// Project and Baseline may be nil, which leaves their checks out.
	Project  *Project
	Baseline *Release
	// External are the assets that the game supplies.
	External []pack.GUID

	// A budget of zero is none.
	TotalBytes, AssetBytes, PatchBytes int64
	KindBytes                          map[string]int64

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
	Diff       *Diff            `json:"diff,omitzero"`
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
	return kind.Known(name) || slices.ContainsFunc(r.Assets, func(a *Asset) bool { return a.Kind == name })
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

	g := &Ruling{TotalBytes: r.TotalBytes(), KindBytes: map[string]int64{}}
	g.add("integrity", fmt.Sprintf("%d assets, %s, for %s", len(r.Assets), Size(g.TotalBytes), r.Target), integrity)
	if sources != nil {
		g.add("freshness", fmt.Sprintf("%d assets in the sources", len(sources.Entries)), sources.mismatches(r))
	}
	g.checkSizes(r.Assets, p)
	if p.Baseline == nil {
		return g, nil
	}
	diff, err := r.Diff(ctx, p.Baseline)
	if err != nil {
		g.add("baseline", "not compared", pack.Diagnostics{pack.Diagnose(err)})
		return g, context.Cause(ctx)
	}
	g.Diff = diff
	g.checkBudget("patch size", "a returning player's download", diff.PatchBytes, p.PatchBytes)
	g.add("lost GUIDs", diff.Summary(), lostGUIDs(diff, p))
	return g, nil
}

func (g *Ruling) checkSizes(assets []*Asset, p Policy) {
	for _, a := range assets {
		g.KindBytes[a.Kind] += a.Bytes
	}
	g.checkBudget("total size", "the release", g.TotalBytes, p.TotalBytes)
	for _, name := range slices.Sorted(maps.Keys(p.KindBytes)) {
		g.checkBudget(name+" size", "the kind "+name, g.KindBytes[name], p.KindBytes[name])
	}
	if p.AssetBytes == 0 {
		return
	}
	var tooLarge pack.Diagnostics
	var largest int64
	for _, a := range assets {
		largest = max(largest, a.Bytes)
		tooLarge = append(tooLarge, overBudget(a.subject(), a.Bytes, p.AssetBytes).In(a.SourcePath)...)
	}
	g.add("asset size", "the largest has "+Size(largest)+" of "+Size(p.AssetBytes), tooLarge)
}

func (g *Ruling) checkBudget(name, subject string, bytes, budget int64) {
	if budget > 0 {
		g.add(name, Size(bytes)+" of "+Size(budget), overBudget(subject, bytes, budget))
	}
}

func overBudget(subject string, bytes, budget int64) pack.Diagnostics {
	if bytes <= budget {
		return nil
	}
	actual := Size(bytes) + ", which is " + Size(bytes-budget) + " more"
	hint := "shrink or remove assets, or raise the budget; packcook report shows where the bytes are"
	return pack.Diagnostics{pack.Fault(pack.CodeOverBudget, subject, "at most "+Size(budget), actual, hint).
		Saying("%s takes %s than its budget of %s", subject, actual, Size(budget))}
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
		return pack.Fault(pack.CodeGUIDLost, subject, "the baseline's "+change.Kind, "nothing", hint).
			Saying("the baseline's %s with %s is gone", change.Kind, subject)
	}
	return pack.Fault(pack.CodeGUIDLost, subject, "the baseline's "+change.Was, "a "+change.Kind, hint).
		Saying("the baseline's %s with %s is now a %s", change.Was, subject, change.Kind)
}
