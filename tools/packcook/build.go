package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

var buildCommand = command{
	name: "build", arguments: "[ROOT...]",
	summary: "cook the project's assets into an output directory",
	help: `Cooks the declarations under the roots into pack-index.json and Pack v2 files.
A root is a folder or a file, relative to the project; the default is assets.
Only what changed is cooked, and a build that fails leaves the last output intact.

Examples:
  packcook build
  packcook build --target studio-0.3 --out public
  packcook build --project games/orbit --base /orbit/ assets shared/ui
  packcook build --explain`,
	define: func(flags *pflag.FlagSet) func(context.Context, *printer, []string) int {
		shared := defineBuildFlags(flags)
		explain := flags.Bool("explain", false, "name the input that caused each cook")
		return cooking(shared, flags, func(ctx context.Context, out *printer, options cook.Options) int {
			return build(ctx, out, options, *explain)
		})
	},
}

var catalogCommand = command{
	name: "catalog", arguments: "[ROOT...]",
	summary: "list the rows that a build would publish, and write no output",
	help: `Lists each asset of the project. It cooks only what no cache has.
With --json it prints the engine's catalog result: entries, authority and diagnostics.

Example:
  packcook catalog --json`,
	define: func(flags *pflag.FlagSet) func(context.Context, *printer, []string) int {
		shared := defineProjectFlag(flags)
		defineCookFlags(shared, flags)
		return cooking(shared, flags, func(ctx context.Context, out *printer, options cook.Options) int {
			result, err := cook.Survey(ctx, options)
			if err != nil {
				return out.fail(err)
			}
			rows := make([][]string, len(result.Entries))
			for i, e := range result.Entries {
				rows[i] = []string{e.GUID.String(), e.Kind, e.DisplayName(), e.Source.SourcePath}
			}
			report := struct {
				outcome
				Authority catalog.Authority `json:"authority"`
				Entries   []catalog.Entry   `json:"entries"`
			}{outcomeOf(result.Diagnostics), result.Authority, result.Entries}
			return out.finish(report.outcome, report, table(rows))
		})
	},
}

// cooking runs work with the project's settings and plugins.
func cooking(shared *buildFlags, flags *pflag.FlagSet, work func(context.Context, *printer, cook.Options) int) func(context.Context, *printer, []string) int {
	defineStdioFlag(shared, flags)
	return func(ctx context.Context, out *printer, roots []string) int {
		ctx, host := shared.connect(ctx, out, func(*authored.Object) {})
		settings, diagnostics := shared.options(roots)
		if diagnostics.Blocked() {
			return out.reject(diagnostics)
		}
		status, err := withPlugins(ctx, settings, host, func(ctx context.Context, options cook.Options) (int, error) { return work(ctx, out, options), nil })
		if err != nil {
			return out.fail(err)
		}
		return status
	}
}

type buildReport struct {
	outcome
	Target       pack.Target        `json:"target"`
	Authority    catalog.Authority  `json:"authority"`
	Declarations int                `json:"declarations"`
	Assets       int                `json:"assets"`
	Cooked       int                `json:"cooked"`
	Cached       int                `json:"cached"`
	Remote       int                `json:"remote"`
	Explanations []cook.Explanation `json:"explanations,omitzero"`
}

func build(ctx context.Context, out *printer, options cook.Options, explain bool) int {
	start := time.Now()
	var erase func()
	options.Progress, erase = out.progress()
	result, err := cook.Build(ctx, options)
	erase()
	if err != nil {
		return out.fail(err)
	}
	report := buildReport{
		outcome: outcomeOf(result.Diagnostics), Target: options.Target, Authority: result.Authority,
		Declarations: result.Declarations, Assets: len(result.Entries), Cooked: len(result.Cooked), Cached: result.Cached, Remote: result.Remote,
	}
	if explain {
		report.Explanations = append([]cook.Explanation{}, result.Cooked...)
	}
	return out.finish(report.outcome, report, report.summary(time.Since(start)))
}

func (r buildReport) summary(elapsed time.Duration) string {
	var text strings.Builder
	for _, e := range r.Explanations {
		fmt.Fprintf(&text, "cooked %s\n", pack.Printable(e.Declaration+": "+e.Cause))
	}
	if !r.OK {
		faults := 0
		for _, d := range r.Diagnostics {
			if d.Severity == pack.Blocking {
				faults++
			}
		}
		return text.String() + fmt.Sprintf("Build for %s failed with %s; the output is unchanged.", r.Target, plural(faults, "error"))
	}
	counts := fmt.Sprintf("%d cooked, %d cached", r.Cooked, r.Cached)
	if r.Remote > 0 {
		counts += fmt.Sprintf(", %d remote", r.Remote)
	}
	return text.String() + fmt.Sprintf("Built %s from %s for %s in %s (%s).",
		plural(r.Assets, "asset"), plural(r.Declarations, "declaration"), r.Target, elapsed.Round(time.Millisecond), counts)
}
