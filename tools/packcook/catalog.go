package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/release"
)

var catalogCommand = command{
	name:      "catalog",
	arguments: "[ROOT...]",
	summary:   "list the rows that a build would publish, and write no output",
	help: `Lists each asset of the project. It cooks only what no cache has.
With --json it prints the engine's catalog result: entries, authority and diagnostics.

Example:
  packcook catalog --json`,
	define: func(flags *pflag.FlagSet) action {
		shared := defineProjectFlag(flags)
		defineCookFlags(shared, flags)
		return cooking(shared, flags, listCatalog)
	},
}

type catalogReport struct {
	outcome
	Authority catalog.Authority `json:"authority"`
	Entries   []catalog.Entry   `json:"entries"`
}

func listCatalog(ctx context.Context, out *printer, options cook.Options) int {
	result, err := cook.Survey(ctx, options)
	if err != nil {
		return out.fail(err)
	}
	rows := make([][]string, len(result.Entries))
	for i, row := range result.Entries {
		rows[i] = []string{row.GUID.String(), row.Kind, release.NameOf(&row), row.Source.SourcePath}
	}
	report := catalogReport{outcome: outcomeOf(result.Diagnostics), Authority: result.Authority, Entries: result.Entries}
	return out.finish(report.outcome, report, table(rows))
}
