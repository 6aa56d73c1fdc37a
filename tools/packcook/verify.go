package main

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/pack"
)

var verifyCommand = releaseCommand(command{
	name:    "verify",
	summary: "check that a release is whole, loads, and is not stale",
	help: `Checks the index, every body, artifact and receipt, the refs, and the rules of the target's loaders.
It exits 1 on any failure, and on any asset whose source has changed since it was cooked.
With --catalog, the sources are compared only if --project is given too.

Examples:
  packcook verify
  packcook verify --catalog game.tar.zst
  packcook verify --guid GUID --json
  packcook verify --recook`,
}, needs{sources: true}, func(flags *pflag.FlagSet) answer {
	guid := flags.String("guid", "", "check only the asset with this `GUID`, and show its evidence")
	noSource := defineNoSourceFlag(flags)
	recook := flags.Bool("recook", false, "also cook with no cache, and name the first thing in each asset that differs")
	return func(q *inquiry) (int, error) {
		compare := q.hasProject && !*noSource
		switch {
		case *recook && (*guid != "" || *noSource):
			return 0, usageError("--recook goes with neither --guid nor --no-source")
		case flags.Changed("guid"):
			return q.showEvidence(*guid, compare, true)
		}
		return q.verify(compare, *recook)
	}
})

type verifyReport struct {
	outcome
	Target pack.Target `json:"target"`
	Assets int         `json:"assets"`
	Bytes  int64       `json:"bytes"`
}

func (q *inquiry) verify(compare, recook bool) (int, error) {
	diagnostics, err := q.Verify(q.ctx, q.settings.ExternalGUIDs)
	if err != nil {
		return 0, err
	}
	if compare || recook {
		project, stop, err := q.startProject()
		if err != nil {
			return 0, err
		}
		defer stop()
		differences, err := q.VerifyAgainst(q.ctx, project, compare, recook)
		if err != nil {
			return 0, err
		}
		diagnostics = append(diagnostics, differences...)
	}
	report := verifyReport{outcome: outcomeOf(diagnostics), Target: q.Target, Assets: len(q.Assets), Bytes: q.TotalBytes()}
	return q.out.finish(report.outcome, report, report.summary()), nil
}

func (r verifyReport) summary() string {
	if !r.OK {
		return "Verification failed with " + r.countErrors() + "."
	}
	return fmt.Sprintf("Verified %s for %s (%s).", plural(r.Assets, "asset"), r.Target, release.Size(r.Bytes))
}
