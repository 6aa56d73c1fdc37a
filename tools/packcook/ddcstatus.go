package main

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/format/wording"
)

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
	rows := [][]string{{"LAYER", "HEALTH", "ENTRIES", "SIZE", "CURRENT", "LAST GOOD", "PROTECTED BY"}}
	var advice strings.Builder
	for _, layer := range status.Layers {
		rows = append(rows, layerRow(layer))
		advice.WriteString(layerAdvice(layer))
	}
	healthy := status.Health != ddc.HealthFailed && status.Health != ddc.HealthBlocked
	report := struct {
		outcome
		ddc.Status
	}{outcome: outcome{OK: healthy}, Status: status}
	return out.finish(report.outcome, report, table(rows)+advice.String())
}

func layerName(layer ddc.Layer) string { return strings.TrimSpace(layer.Kind + " " + layer.ScopeID) }

func layerRow(layer ddc.Layer) []string {
	generation := func(n uint64) string {
		if n == 0 {
			return "-"
		}
		return fmt.Sprint(n)
	}
	return []string{
		layerName(layer),
		string(layer.Health),
		fmt.Sprint(layer.Entries),
		humanize.Bytes(uint64(layer.Bytes)),
		generation(layer.Current),
		generation(layer.LastKnownGood),
		strings.Join(layer.Protection, ", "),
	}
}

// layerAdvice has a line for each action that has a reason. Each line starts with a line break.
func layerAdvice(layer ddc.Layer) (advice string) {
	for _, action := range layer.Actions {
		if action.Reason == "" {
			continue
		}
		advice += "\n" + wording.Printable(fmt.Sprintf("%s: %s: %s", layerName(layer), action.Kind, action.Reason))
		if action.Executable {
			advice += " (run packcook ddc repair)"
		}
	}
	return advice
}
