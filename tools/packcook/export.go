package main

import (
	"io"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/release/report"
)

var reportCommand = releaseCommand(command{
	name:    "report",
	summary: "write one HTML page that shows where a release's bytes are",
	help: `Writes a self-contained page with a treemap of sizes, a table of the assets, their thumbnails and
dependencies, those that no scene reaches, those that share content, and any changes since a baseline.

Example:
  packcook report --baseline baseline.json --out report.html`,
}, needs{baseline: true}, func(flags *pflag.FlagSet) answer {
	name := flags.String("out", "pack-report.html", "the `FILE` to write")
	return func(q *inquiry) (int, error) { return q.report(*name) }
})

var archiveCommand = releaseCommand(command{
	name:    "archive",
	summary: "pack a release into a reproducible .tar.zst",
	help: `Verifies a release, and packs its index and exactly the files that it names.

Examples:
  packcook archive --out game.tar.zst
  tar --zstd -xmf game.tar.zst -C public`,
}, needs{}, func(flags *pflag.FlagSet) answer {
	name := flags.String("out", "pack.tar.zst", "the `FILE` to write")
	return func(q *inquiry) (int, error) { return q.archive(*name) }
})

func (q *inquiry) report(name string) (_ int, err error) {
	var diff *release.Diff
	if q.baseline != nil {
		if diff, err = q.Diff(q.ctx, q.baseline); err != nil {
			return 0, err
		}
	}
	return q.export(name, func(w io.Writer) error { return report.Write(q.ctx, w, q.Release, diff) })
}

func (q *inquiry) archive(name string) (int, error) {
	diagnostics, err := q.Verify(q.ctx, q.settings.ExternalGUIDs)
	if err != nil {
		return 0, err
	}
	if diagnostics.Blocked() {
		return q.out.reject(diagnostics), nil
	}
	return q.export(name, func(w io.Writer) error { return q.Archive(q.ctx, w) })
}

type exportReport struct {
	outcome
	Out string `json:"out"`
}

func (q *inquiry) export(name string, write func(io.Writer) error) (int, error) {
	if err := q.save(name, write); err != nil {
		return 0, err
	}
	result := exportReport{outcome: outcomeOf(nil), Out: name}
	return q.out.finish(result.outcome, result, "Wrote "+name+", of "+plural(len(q.Assets), "asset")+"."), nil
}
