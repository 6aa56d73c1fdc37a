package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/pack"
)

var diffCommand = releaseCommand(command{
	name: "diff", summary: "list what changed since an earlier release, and why",
	help: `Lists the added, changed, removed and retyped assets, the cause of each change, and the bytes
that a returning player downloads.

Example:
  packcook diff --baseline v1.tar.zst`,
}, withBaseline, func(*pflag.FlagSet) func(*inquiry) (int, error) {
	return func(q *inquiry) (int, error) {
		if q.baseline == nil {
			return q.usage("give a --baseline")
		}
		diff, err := q.Diff(q.ctx, q.baseline)
		if err != nil {
			return 0, err
		}
		var rows [][]string
		for _, line := range diff.Lines() {
			kind := strings.TrimPrefix(line.Was+" → "+line.Kind, " → ")
			rows = append(rows, []string{line.Sort, line.GUID, kind, line.Name, line.SourcePath, release.Size(line.Bytes), strings.Join(line.Causes, ", ")})
		}
		report := struct {
			outcome
			*release.Diff
		}{outcome{OK: true}, diff}
		return q.out.finish(report.outcome, report, strings.TrimSpace(table(rows)+"\n"+diff.Summary()+".")), nil
	}
})

var gateCommand = releaseCommand(command{
	name: "gate", summary: "block a damaged, stale or oversized release",
	help: `Verifies a release, compares it with the project's sources in both directions, and holds it to
budgets and to the GUIDs of a baseline. It runs every check, and exits 1 if any fails.

Examples:
  packcook gate
  packcook gate --max-total-bytes 200MB --max-kind-bytes texture=120MB --junit gate.xml
  packcook gate --baseline baseline.json --max-patch-bytes 40MB --markdown gate.md
  packcook gate --write-baseline baseline.json`,
}, withSources|withBaseline, func(flags *pflag.FlagSet) func(*inquiry) (int, error) {
	policy := definePolicy(flags)
	noSource := flags.Bool("no-source", false, noSourceUsage)
	junit, markdown := flags.String("junit", "", "also write JUnit XML to `FILE`"), flags.String("markdown", "", "also write Markdown for a pull request to `FILE`")
	next := flags.String("write-baseline", "", "if the gate passes, write a small baseline of this release to `FILE`")
	return func(q *inquiry) (_ int, err error) {
		if policy.PatchBytes > 0 && q.baseline == nil {
			return q.usage("--max-patch-bytes needs a --baseline")
		}
		for name := range policy.KindBytes {
			if !kind.Known(name) && !slices.ContainsFunc(q.Assets, func(a *release.Asset) bool { return a.Kind == name }) {
				return q.usage("--max-kind-bytes names " + name + ", which is no kind of the engine's or of this release")
			}
		}
		policy.Baseline, policy.External = q.baseline, q.settings.ExternalGUIDs
		var ruling *release.Ruling
		if *noSource {
			ruling, err = q.Gate(q.ctx, *policy)
		} else {
			ruling, err = withPlugins(q.ctx, q.settings, nil, func(ctx context.Context, project cook.Options) (*release.Ruling, error) {
				policy.Project = &project
				return q.Gate(ctx, *policy)
			})
		}
		if err != nil {
			return 0, err
		}
		report := struct {
			outcome
			*release.Ruling
		}{outcomeOf(ruling.Diagnostics()), ruling}
		var baseline []byte
		if *next != "" && report.OK {
			if baseline, err = q.Baseline(q.ctx); err == nil {
				err = writeBytes(*next, func() []byte { return baseline })
			}
		}
		if err := errors.Join(err, writeBytes(*junit, ruling.JUnit), writeBytes(*markdown, ruling.Markdown)); err != nil {
			return 0, err
		}
		var rows [][]string
		for _, check := range ruling.Checks {
			rows = append(rows, []string{map[bool]string{true: "passed", false: "FAILED"}[check.OK], check.Name, check.Summary})
		}
		return q.out.finish(report.outcome, report, table(rows)), nil
	}
})

func definePolicy(flags *pflag.FlagSet) *release.Policy {
	policy := &release.Policy{KindBytes: map[string]int64{}}
	budget := func(name, of string, bytes *int64) {
		flags.Func(name, "the largest `SIZE` of "+of, func(text string) (err error) {
			*bytes, err = config.ParseSize(text)
			return err
		})
	}
	budget("max-total-bytes", "the release, such as 200MB", &policy.TotalBytes)
	budget("max-asset-bytes", "one asset", &policy.AssetBytes)
	budget("max-patch-bytes", "a returning player's download", &policy.PatchBytes)
	flags.Func("max-kind-bytes", "the largest size of one kind's assets together, as `KIND=SIZE`; may be repeated", func(text string) (err error) {
		name, size, _ := strings.Cut(text, "=")
		policy.KindBytes[strings.TrimSpace(name)], err = config.ParseSize(strings.TrimSpace(size))
		return err
	})
	flags.Func("allow-lost", "a `GUID` that may be removed or retyped since the baseline, or all; may be repeated", func(text string) error {
		guid, ok := pack.ParseGUID(strings.TrimSpace(text))
		if policy.MayLose, policy.MayLoseAny = append(policy.MayLose, guid), policy.MayLoseAny || text == "all"; !ok && text != "all" {
			return errors.New("neither a GUID nor all")
		}
		return nil
	})
	return policy
}
