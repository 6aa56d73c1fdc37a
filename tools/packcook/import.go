package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/internal/author/sidecar"
	"github.com/packcook/packcook/pack"
)

var importCommand = command{
	name: "import", arguments: "FILE|DIR...",
	summary: "write or refresh the sidecars of source files, keeping their GUIDs",
	help: `Writes a .meta.json for each model, image and sound that has none, and brings the
others up to date. Existing GUIDs and settings are kept, and a sidecar that fits its
source is not touched, except to add the mode that --compress asks for.

Examples:
  packcook import assets/hero.glb
  packcook import assets
  packcook import --compress assets
  packcook import --check assets`,
	define: func(flags *pflag.FlagSet) func(context.Context, *printer, []string) int {
		shared := defineProjectFlag(flags)
		check := flags.Bool("check", false, "write nothing; list missing and outdated sidecars, and fail if there are any")
		compress := flags.Bool("compress", false, "set compressionMode to auto for each image and textured model that names no mode")
		return func(ctx context.Context, out *printer, paths []string) int {
			if len(paths) == 0 {
				return out.usage(out.command, errors.New("name at least one file or folder"))
			}
			for i := range paths {
				var err error
				if paths[i], err = parsePath(paths[i]); err != nil {
					return out.usage(out.command, err)
				}
			}
			project, diagnostics := shared.options(nil)
			if diagnostics.Blocked() {
				return out.reject(diagnostics)
			}
			changes, diagnostics, err := sidecar.Import(ctx, sidecar.Options{Project: project.Options, Paths: paths, Check: *check, Compress: *compress})
			if err != nil {
				return out.fail(err)
			}
			report := importReport{outcomeOf(diagnostics), changes}
			return out.finish(report.outcome, report, report.summary(*check))
		}
	},
}

type importReport struct {
	outcome
	Sidecars []sidecar.Change `json:"sidecars"`
}

func (r importReport) summary(check bool) string {
	var text strings.Builder
	counts := map[sidecar.Status]int{}
	for _, change := range r.Sidecars {
		if counts[change.Status]++; change.Status == sidecar.Unchanged || check {
			continue
		}
		fmt.Fprintf(&text, "%s %s\n", change.Status, pack.Printable(change.Sidecar))
		for _, rename := range change.Renamed {
			fmt.Fprintf(&text, "    renamed %q to %q, with its GUID\n", rename.From, rename.To)
		}
	}
	format := "%s: %d created, %d updated, %d unchanged."
	if check {
		format = "%s: %d missing, %d outdated, %d up to date."
	}
	return text.String() + fmt.Sprintf(format, plural(len(r.Sidecars), "sidecar"), counts[sidecar.Created], counts[sidecar.Updated], counts[sidecar.Unchanged])
}
