package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

var buildCommand = command{
	name:      "build",
	arguments: "[ROOT...]",
	summary:   "cook the project's assets into an output directory",
	help: `Cooks the declarations under the roots into pack-index.json and Pack v2 files.
A root is a folder or a file, relative to the project; the default is assets.
Only what changed is cooked, and a build that fails leaves the last output intact.

Examples:
  packcook build
  packcook build --target studio-0.3 --out public
  packcook build --project games/orbit --base /orbit/ assets shared/ui
  packcook build --profile web --precompress --keep 24h
  packcook build --explain`,
	define: func(flags *pflag.FlagSet) action {
		shared := defineProjectFlag(flags)
		outOption.define(shared, flags)
		keepOption.define(shared, flags)
		precompressOption.define(shared, flags)
		defineCookFlags(shared, flags)
		explain := flags.Bool("explain", false, "name the input that caused each cook")
		return cooking(shared, flags, func(ctx context.Context, out *printer, options cook.Options) int {
			return build(ctx, out, options, *explain)
		})
	},
}

// cooking returns an action that does some work with the project's settings and plugins. Its arguments are roots.
func cooking(shared *buildFlags, flags *pflag.FlagSet, work func(context.Context, *printer, cook.Options) int) action {
	defineStdioFlag(shared, flags)
	return func(ctx context.Context, out *printer, roots []string) int {
		ctx = shared.connect(ctx, out, func(*authored.Object) {})
		settings, diagnostics := shared.options(roots)
		if diagnostics.Blocked() {
			return out.reject(diagnostics)
		}
		options, stop, err := startPlugins(ctx, settings, shared.host)
		if err != nil {
			return out.fail(err)
		}
		defer stop()
		return work(ctx, out, options)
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
	Traffic      *cook.Traffic      `json:"traffic,omitzero"`
	Explanations []cook.Explanation `json:"explanations,omitzero"`
}

func build(ctx context.Context, out *printer, options cook.Options, explain bool) int {
	start := time.Now()
	draw, erase := out.progress()
	if draw != nil {
		options.Progress = draw
	}
	result, err := cook.Build(ctx, options)
	erase()
	if err != nil {
		return out.fail(err)
	}
	report := buildReport{
		outcome:      outcomeOf(result.Diagnostics),
		Target:       options.Target,
		Authority:    result.Authority,
		Declarations: result.Declarations,
		Assets:       len(result.Entries),
		Cooked:       len(result.Cooked),
		Cached:       result.Cached,
		Remote:       result.Remote,
		Traffic:      result.Traffic,
	}
	var text strings.Builder
	if explain {
		report.Explanations = append([]cook.Explanation{}, result.Cooked...) // not nil, so that an empty list is printed
		for _, e := range result.Cooked {
			fmt.Fprintln(&text, explanationText(e))
		}
	}
	text.WriteString(report.summary(time.Since(start)))
	if result.Traffic != nil {
		text.WriteString(" " + trafficText(result.Remote, result.Traffic))
	}
	return out.finish(report.outcome, report, text.String())
}

func explanationText(e cook.Explanation) string {
	return "cooked " + wording.Printable(e.Declaration+": "+e.Cause)
}

func (r buildReport) summary(elapsed time.Duration) string {
	if !r.OK {
		return fmt.Sprintf("Build for %s failed with %s; the output is unchanged.", r.Target, r.countErrors())
	}
	counts := fmt.Sprintf("%d cooked, %d cached", r.Cooked, r.Cached)
	if r.Remote > 0 {
		counts += fmt.Sprintf(", %d remote", r.Remote)
	}
	built := plural(r.Assets, "asset") + " from " + plural(r.Declarations, "declaration")
	return fmt.Sprintf("Built %s for %s in %s (%s).", built, r.Target, elapsed.Round(time.Millisecond), counts)
}
