package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/pack"
)

// A ddcRun is the work of a ddc command, once its roots are known.
type ddcRun func(out *printer, layout ddc.Layout, settings config.Config, args []string) int

// ddcCommand gives a command the flags of both roots.
func ddcCommand(c command, define func(*pflag.FlagSet) ddcRun) command {
	c.define = func(flags *pflag.FlagSet) func(context.Context, *printer, []string) int {
		shared, projectRoot := defineProjectFlag(flags), ""
		defineCacheRootFlag(shared, flags)
		flags.Func("project-ddc-root", "a game's own DDC `DIR`, usually .forgeax/ddc/v2 (no default)", func(name string) (err error) {
			projectRoot, err = parsePath(name)
			return err
		})
		run := define(flags)
		return func(_ context.Context, out *printer, args []string) int {
			if wanted := len(strings.Fields(c.arguments)); len(args) != wanted {
				return out.usage(out.command, fmt.Errorf("%s, not %d", plural(wanted, "argument"), len(args)))
			}
			shared.overrides = append(shared.overrides, func(c *config.Config) { c.NoCache = false })
			settings, diagnostics := shared.options(nil)
			if diagnostics.Blocked() {
				return out.reject(diagnostics)
			}
			layout, err := ddc.ResolveBuildLayout(settings.BuildCacheRoot)
			if projectRoot != "" {
				layout, err = ddc.ResolveLayout(settings.BuildCacheRoot, projectRoot)
			}
			if err != nil {
				return out.fail(err)
			}
			return run(out, layout, settings, args)
		}
	}
	return c
}

// ddcFault words an error of the DDC.
func ddcFault(err error) *pack.Diagnostic {
	if fault, ok := errors.AsType[*ddc.Error](err); ok {
		return pack.Fault(pack.Code(fault.Code), strings.TrimSpace("the DDC "+fault.HostPath), fault.Expected, fault.Actual, fault.Hint)
	}
	return pack.Fault(pack.CodeCacheDegraded, "the DDC", "a working cache", err.Error(), "check its permissions and free space; it is safe to delete")
}

func table(rows [][]string) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = pack.Printable(row[i])
		}
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush() // a strings.Builder never fails
	return strings.TrimSuffix(text.String(), "\n")
}

var statusCommand = ddcCommand(command{
	name: "ddc status", summary: "show the health of the build cache and of a game's DDC",
	help: `Shows each layer's health, size, protection and recovery actions. It changes nothing.
The exit status is 1 if the health is failed or blocked.

Examples:
  packcook ddc status
  packcook ddc status --project-ddc-root .forgeax/ddc/v2 --verify --json`,
}, func(flags *pflag.FlagSet) ddcRun {
	verify := flags.Bool("verify", false, "also read and check every byte")
	return func(out *printer, layout ddc.Layout, _ config.Config, _ []string) int {
		return showStatus(out, layout, *verify)
	}
})

var repairCommand = ddcCommand(command{
	name: "ddc repair", summary: "run the recovery actions that status offers",
	help: `Checks every byte, removes damaged entries and heads so that they cook again, ends expired
leases and deletes what nothing can reach. Then it shows the status. Builds may run meanwhile.

Example:
  packcook ddc repair --project-ddc-root .forgeax/ddc/v2`,
}, func(*pflag.FlagSet) ddcRun {
	return func(out *printer, layout ddc.Layout, _ config.Config, _ []string) int {
		if err := layout.Repair(); err != nil {
			return out.fail(ddcFault(err))
		}
		return showStatus(out, layout, false)
	}
})

func showStatus(out *printer, layout ddc.Layout, verify bool) int {
	status, err := layout.Status(verify)
	if err != nil {
		return out.fail(ddcFault(err))
	}
	generation := func(n uint64) string {
		if n == 0 {
			return "-"
		}
		return fmt.Sprint(n)
	}
	rows, advice := [][]string{{"LAYER", "HEALTH", "ENTRIES", "SIZE", "CURRENT", "LAST GOOD", "PROTECTED BY"}}, ""
	for _, layer := range status.Layers {
		name := strings.TrimSpace(layer.Kind + " " + layer.ScopeID)
		rows = append(rows, []string{
			name, string(layer.Health), fmt.Sprint(layer.Entries), humanize.Bytes(uint64(layer.Bytes)),
			generation(layer.Current), generation(layer.LastKnownGood), strings.Join(layer.Protection, ", "),
		})
		for _, action := range layer.Actions {
			if action.Reason == "" {
				continue
			}
			if advice += "\n" + pack.Printable(fmt.Sprintf("%s: %s: %s", name, action.Kind, action.Reason)); action.Executable {
				advice += " (run packcook ddc repair)"
			}
		}
	}
	report := struct {
		outcome
		ddc.Status
	}{outcome{OK: status.Health != ddc.HealthFailed && status.Health != ddc.HealthBlocked}, status}
	return out.finish(report.outcome, report, table(rows)+advice)
}

var gcCommand = ddcCommand(command{
	name: "ddc gc", summary: "delete old and unreachable entries",
	help: `Takes the least recently used entries from the build cache until it is within its bounds, and
from each scope of a game's DDC those that are not current, last known good or leased.
What running builds use is spared.

Examples:
  packcook ddc gc --max-size 2GB --max-age 30d --dry-run
  packcook ddc gc --project-ddc-root .forgeax/ddc/v2`,
}, func(flags *pflag.FlagSet) ddcRun {
	var bounds ddc.Bounds
	flags.Func("max-size", "keep at most this `SIZE` of the build cache (default: buildCacheSize, or 10GB)", func(text string) (err error) {
		bounds.Bytes, err = config.ParseSize(text)
		return err
	})
	flags.Func("max-age", "keep only what was used within this `TIME`, such as 12h or 30d", func(text string) (err error) {
		bounds.Age, err = parseAge(text)
		return err
	})
	flags.BoolVar(&bounds.DryRun, "dry-run", false, "only say what would go")
	return func(out *printer, layout ddc.Layout, settings config.Config, _ []string) int {
		bounds.Bytes = cmp.Or(bounds.Bytes, settings.BuildCacheSize, config.DefaultBuildCacheSize)
		garbage, err := layout.Collect(bounds)
		if err != nil {
			return out.fail(ddcFault(err))
		}
		report := struct {
			outcome
			ddc.Garbage
			DryRun bool `json:"dryRun"`
		}{outcome{OK: true}, garbage, bounds.DryRun}
		verb := map[bool]string{false: "Freed", true: "Would free"}[bounds.DryRun]
		return out.finish(report.outcome, report, fmt.Sprintf("%s %s (entries: %d).", verb, humanize.Bytes(uint64(garbage.Bytes)), garbage.Entries))
	}
})

func parseAge(text string) (time.Duration, error) {
	days, inDays := strings.CutSuffix(text, "d")
	if !inDays {
		return config.ParseDuration(text)
	}
	hours, err := config.ParseDuration(days + "h")
	return 24 * min(hours, math.MaxInt64/24), err
}
