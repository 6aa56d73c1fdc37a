package release

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/pack"
)

// A Policy is what a release must meet. A zero budget is none.
type Policy struct {
	// Project and Baseline may be nil, which leaves their checks out.
	Project  *cook.Options
	Baseline *Release
	External []pack.GUID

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
	g.Checks = append(g.Checks, Check{name, len(diagnostics) == 0, summary, diagnostics})
}

// Size words a number of bytes.
func Size(bytes int64) string { return humanize.Bytes(uint64(max(0, bytes))) }

func overBudget(subject string, bytes, budget int64) pack.Diagnostics {
	if bytes <= budget {
		return nil
	}
	return pack.Diagnostics{pack.Fault(pack.CodeOverBudget, subject, "at most "+Size(budget), Size(bytes)+", which is "+Size(bytes-budget)+" more",
		"shrink or remove assets, or raise the budget; packcook report shows where the bytes are")}
}

func (g *Ruling) budget(name, subject string, bytes, budget int64) {
	if budget > 0 {
		g.add(name, Size(bytes)+" of "+Size(budget), overBudget(subject, bytes, budget))
	}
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
	integrity, err := r.Verify(ctx, p.External)
	if err = cmp.Or(surveying.Wait(), err); err != nil {
		return nil, err
	}
	g := &Ruling{TotalBytes: r.TotalBytes(), KindBytes: map[string]int64{}}
	g.add("integrity", fmt.Sprintf("%d assets, %s, for %s", len(r.Assets), Size(g.TotalBytes), r.Target), integrity)
	if sources != nil {
		g.add("freshness", fmt.Sprintf("%d assets in the sources", len(sources.Entries)), sources.Compare(r, true))
	}
	var large pack.Diagnostics
	largest := int64(0)
	for _, a := range r.Assets {
		g.KindBytes[a.Kind], largest = g.KindBytes[a.Kind]+a.Bytes, max(largest, a.Bytes)
		if p.AssetBytes > 0 {
			large = append(large, overBudget(a.subject(), a.Bytes, p.AssetBytes).In(a.SourcePath)...)
		}
	}
	g.budget("total size", "the release", g.TotalBytes, p.TotalBytes)
	for _, kind := range slices.Sorted(maps.Keys(p.KindBytes)) {
		g.budget(kind+" size", "all assets of the kind "+kind, g.KindBytes[kind], p.KindBytes[kind])
	}
	if p.AssetBytes > 0 {
		g.add("asset size", "the largest has "+Size(largest)+" of "+Size(p.AssetBytes), large)
	}
	if p.Baseline == nil {
		return g, nil
	}
	if g.Diff, err = r.Diff(ctx, p.Baseline); err != nil {
		g.add("baseline", "not compared", pack.Diagnostics{pack.Diagnose(err)})
		return g, context.Cause(ctx)
	}
	g.budget("patch size", "a returning player's download", g.Diff.PatchBytes, p.PatchBytes)
	var lost pack.Diagnostics
	allowed := map[string]bool{}
	for _, guid := range p.MayLose {
		allowed[guid.String()] = true
	}
	for _, change := range slices.Concat(g.Diff.Removed, g.Diff.Retyped) {
		expected, actual := "the baseline's "+change.Kind, "nothing"
		if change.Was != "" {
			expected, actual = "the baseline's "+change.Was, "a "+change.Kind
		}
		if !p.MayLoseAny && !allowed[change.GUID] {
			lost = append(lost, pack.Fault(pack.CodeGUIDLost, strings.TrimSpace("GUID "+change.GUID+" "+change.Name), expected, actual,
				"restore it, since code and saved games may name it, or pass --allow-lost "+change.GUID).At(change.SourcePath, pack.Position{}))
		}
	}
	g.add("lost GUIDs", g.Diff.Summary(), lost)
	return g, nil
}

// Summary counts the changes.
func (d *Diff) Summary() string {
	bound := ""
	if d.PatchIsUpperBound {
		bound = "at most "
	}
	return fmt.Sprintf("%d added, %d changed, %d removed, %d retyped; a returning player downloads %s%s",
		len(d.Added), len(d.Changed), len(d.Removed), len(d.Retyped), bound, Size(d.PatchBytes))
}
