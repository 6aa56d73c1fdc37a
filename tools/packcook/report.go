package main

import (
	"context"
	"io"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/release/report"
	"github.com/packcook/packcook/pack"
)

var reportCommand = releaseCommand(command{
	name:    "report",
	summary: "write one HTML page that shows what a release holds",
	help: `Writes a self-contained page with what the gate would say, a treemap of sizes, a table of the assets with
their thumbnails and dependencies, those that no level uses, copies, and any changes since a baseline.
It exits 0 even if the gate would fail.

Example:
  packcook report --baseline baseline.json --out report.html`,
}, needs{sources: true, baseline: true}, func(flags *pflag.FlagSet) answer {
	name := flags.String("out", "pack-report.html", "the `FILE` to write")
	gate := new(gating)
	gate.defineExemptions(flags)
	return func(q *inquiry) (int, error) { return q.report(*name, gate) }
})

func (q *inquiry) report(name string, gate *gating) (int, error) {
	policy := gate.policy
	policy.Baseline = q.baseline
	policy.External = q.settings.ExternalGUIDs
	if q.hasProject && !*gate.noSource {
		policy.Project = &release.Project{Options: q.settings.Options, Survey: q.surveyForReport}
	}
	var ruling *release.Ruling
	err := q.save(name, func(w io.Writer) (err error) {
		ruling, err = report.Write(q.ctx, w, q.Release, policy)
		return err
	})
	if err != nil {
		return 0, err
	}
	summary := "Wrote " + name + ", of " + plural(len(q.Assets), "asset") + "."
	if ruling.Diagnostics().Blocked() {
		summary += " The gate would fail; the page says why."
	}
	result := exportReport{outcome: outcomeOf(nil), Out: name}
	return q.out.finish(result.outcome, result, summary), nil
}

// surveyForReport turns a project that cannot be read, as when a plugin does not start, into a finding. A report is
// most wanted when something is wrong.
func (q *inquiry) surveyForReport(ctx context.Context, options config.Options) (catalog.Result, error) {
	var result catalog.Result
	project, stop, err := q.startProject()
	if err == nil {
		defer stop()
		options.Producers = project.Options.Producers
		options.Cookers = project.Options.Cookers
		result, err = project.Survey(ctx, options)
	}
	if err != nil {
		return catalog.NewResult(nil, pack.Diagnostics{pack.Diagnose(err)}), context.Cause(ctx)
	}
	return result, nil
}
