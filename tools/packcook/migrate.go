package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/internal/author/migrate"
	"github.com/packcook/packcook/internal/format/wording"
)

var migrateCommand = command{
	name:      "migrate",
	arguments: "[ROOT...]",
	summary:   "rewrite the declarations of an older engine for a target",
	help: `Rewrites the old forms of materials, scenes and sidecars under the roots, in place. It
changes only what it must, and no GUID. It then names the declarations that lie outside
the roots, and the refs that nothing declares.

Examples:
  packcook migrate --target studio-0.3
  packcook migrate --check`,
	define: func(flags *pflag.FlagSet) action {
		m := &migrating{buildFlags: defineProjectFlag(flags)}
		targetOption.define(m.buildFlags, flags)
		flags.BoolVar(&m.Check, "check", false, "write nothing; list the files that would change, and fail if there are any")
		return m.run
	},
}

type migrating struct {
	*buildFlags
	migrate.Options
}

func (m *migrating) run(ctx context.Context, out *printer, roots []string) int {
	settings, diagnostics := m.options(roots)
	if diagnostics.Blocked() {
		return out.reject(diagnostics)
	}
	m.Project = settings.Options
	changes, diagnostics, err := migrate.Run(ctx, m.Options)
	if err != nil {
		return out.fail(err)
	}
	report := migrateReport{outcome: outcomeOf(diagnostics), Files: changes}
	return out.finish(report.outcome, report, m.summary(changes))
}

type migrateReport struct {
	outcome
	Files []migrate.Change `json:"files"`
}

func (m *migrating) summary(changes []migrate.Change) string {
	var text strings.Builder
	for _, change := range changes {
		var forms []string
		for _, form := range slices.Sorted(maps.Keys(change.Forms)) {
			forms = append(forms, fmt.Sprintf("%s (%d)", form, change.Forms[form]))
		}
		fmt.Fprintf(&text, "%s: %s\n", wording.Printable(change.File), strings.Join(forms, ", "))
	}
	verb := "Migrated"
	if m.Check {
		verb = "Would migrate"
	}
	return fmt.Sprintf("%s%s %s for %s.", &text, verb, plural(len(changes), "file"), m.Project.Target)
}
