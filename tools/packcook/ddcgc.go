package main

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/ddc/store"
)

var gcCommand = ddcCommand(command{
	name: "ddc gc", summary: "delete old and unreachable entries",
	help: `Takes the least recently used entries from the build cache until it is within its bounds, and
from each scope of a game's DDC those that are not current, last known good or leased.
What running builds use is spared.

Examples:
  packcook ddc gc --max-size 2GB --max-age 30d --dry-run
  packcook ddc gc --project-ddc-root .forgeax/ddc/v2`,
}, func(flags *pflag.FlagSet) ddcRun {
	var bounds store.Bounds
	const sizeHelp = "keep at most this `SIZE` of the build cache (default: buildCacheSize, or 10GB)"
	flags.Func("max-size", sizeHelp, func(text string) (err error) {
		bounds.Bytes, err = config.ParseSize(text)
		return err
	})
	const ageHelp = "keep only what was used within this `TIME`, such as 12h or 30d"
	flags.Func("max-age", ageHelp, func(text string) (err error) {
		bounds.Age, err = parseAge(text)
		return err
	})
	flags.BoolVar(&bounds.DryRun, "dry-run", false, "only say what would go")
	return func(out *printer, layout ddc.Layout, settings config.Config, _ []string) int {
		bounds.Bytes = cmp.Or(bounds.Bytes, settings.BuildCacheSize, config.DefaultBuildCacheSize)
		return collectGarbage(out, layout, bounds)
	}
})

func collectGarbage(out *printer, layout ddc.Layout, bounds store.Bounds) int {
	garbage, err := layout.Collect(bounds)
	if err != nil {
		return out.fail(ddcFault(err))
	}
	report := struct {
		outcome
		store.Garbage
		DryRun bool `json:"dryRun"`
	}{outcome: outcome{OK: true}, Garbage: garbage, DryRun: bounds.DryRun}
	verb := "Freed"
	if bounds.DryRun {
		verb = "Would free"
	}
	text := fmt.Sprintf("%s %s (entries: %d).", verb, humanize.Bytes(uint64(garbage.Bytes)), garbage.Entries)
	return out.finish(report.outcome, report, text)
}

// parseAge reads a duration, which may also be in days.
func parseAge(text string) (time.Duration, error) {
	days, inDays := strings.CutSuffix(text, "d")
	if !inDays {
		return config.ParseDuration(text)
	}
	hours, err := config.ParseDuration(days + "h")
	return 24 * min(hours, math.MaxInt64/24), err
}
