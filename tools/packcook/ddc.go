package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack"
)

// A ddcRun is the work of a ddc command, once its roots are known.
type ddcRun func(out *printer, layout ddc.Layout, settings config.Config, args []string) int

// ddcCommand gives a command the flags of both roots.
func ddcCommand(c command, define func(*pflag.FlagSet) ddcRun) command {
	c.define = func(flags *pflag.FlagSet) func(context.Context, *printer, []string) int {
		shared := defineProjectFlag(flags)
		defineCacheRootFlag(shared, flags)
		var projectRoot string
		const rootHelp = "a game's own DDC `DIR`, usually .forgeax/ddc/v2 (no default)"
		flags.Func("project-ddc-root", rootHelp, func(name string) (err error) {
			projectRoot, err = parsePath(name)
			return err
		})
		run := define(flags)
		return func(_ context.Context, out *printer, args []string) int {
			if wanted := len(strings.Fields(c.arguments)); len(args) != wanted {
				return out.usage(out.command, fmt.Errorf("it takes %s, not %d", plural(wanted, "argument"), len(args)))
			}
			// A project that builds with no cache may still have one to look after.
			shared.overrides = append(shared.overrides, func(c *config.Config) { c.NoCache = false })
			settings, diagnostics := shared.options(nil)
			if diagnostics.Blocked() {
				return out.reject(diagnostics)
			}
			layout, err := resolveRoots(settings.BuildCacheRoot, projectRoot)
			if err != nil {
				return out.fail(err)
			}
			return run(out, layout, settings, args)
		}
	}
	return c
}

func resolveRoots(buildCacheRoot, projectRoot string) (ddc.Layout, error) {
	if projectRoot == "" {
		return ddc.ResolveBuildLayout(buildCacheRoot)
	}
	return ddc.ResolveLayout(buildCacheRoot, projectRoot)
}

// ddcFault words an error of the DDC.
func ddcFault(err error) *pack.Diagnostic {
	if fault, ok := errors.AsType[*ddc.Error](err); ok {
		subject := strings.TrimSpace("the DDC " + fault.HostPath)
		return pack.Fault(pack.Code(fault.Code), subject, fault.Expected, fault.Actual, fault.Hint).
			Saying("%s needs %s, but found %s", subject, fault.Expected, fault.Actual)
	}
	const hint = "check its permissions and free space; it is safe to delete"
	return pack.Fault(diag.CacheDegraded, "the DDC", "a working cache", err.Error(), hint).
		Saying("the DDC is not working: %v", err)
}

// table aligns rows in columns. It has no final line break.
func table(rows [][]string) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = wording.Printable(row[i])
		}
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush() // A strings.Builder never fails.
	return strings.TrimSuffix(text.String(), "\n")
}
