package main

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/internal/release"
)

var diffCommand = releaseCommand(command{
	name:    "diff",
	summary: "list what changed since an earlier release, and why",
	help: `Lists the added, changed, removed and retyped assets, the cause of each change, the bytes
that a returning player downloads, and what each changed scene costs. A move counts as a change.

Example:
  packcook diff --baseline v1.tar.zst`,
}, needs{baseline: true}, func(*pflag.FlagSet) answer { return showDiff })

type diffReport struct {
	outcome
	*release.Diff
}

func showDiff(q *inquiry) (int, error) {
	if q.baseline == nil {
		return 0, usageError("diff needs a --baseline to compare with")
	}
	diff, err := q.Diff(q.ctx, q.baseline)
	if err != nil {
		return 0, err
	}
	report := diffReport{outcome: outcomeOf(nil), Diff: diff}
	return q.out.finish(report.outcome, report, diffText(diff)), nil
}

func diffText(diff *release.Diff) string {
	var rows [][]string
	for _, line := range diff.Lines() {
		kind := line.Kind
		if line.Was != "" {
			kind = line.Was + " → " + kind
		}
		size := release.Size(line.Bytes)
		causes := strings.Join(line.Causes, ", ")
		rows = append(rows, []string{line.Sort, line.GUID, kind, line.Name, line.Source(), size, causes})
	}
	text := table(rows) + "\n"
	if len(diff.Scenes) > 0 {
		text += "\n" + scenesText(diff.Scenes)
	}
	return strings.TrimSpace(text + diff.Summary() + ".")
}
