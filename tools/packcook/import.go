package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/author/sdk"
	"github.com/packcook/packcook/internal/author/sidecar"
	"github.com/packcook/packcook/internal/author/usage"
	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack"
)

var importCommand = command{
	name:      "import",
	arguments: "FILE|DIR...",
	summary:   "write or refresh the sidecars of source files, keeping their GUIDs",
	help: `Writes a .meta.json for each model, image, sound, video and UI that has none, and brings
the others up to date. GUIDs and settings follow the files and objects that were moved or
renamed, and a copied sidecar gets GUIDs of its own. Where it cannot tell what became of
something, it says so and leaves that sidecar alone. An image's use is guessed when its
sidecar is made, and corrected later by the materials that bind it.

Examples:
  packcook import assets/hero.glb
  packcook import assets
  packcook import --compress assets
  packcook import --check assets`,
	define: func(flags *pflag.FlagSet) action {
		i := &importing{buildFlags: defineProjectFlag(flags)}
		defineCacheRootFlag(i.buildFlags, flags)
		flags.BoolVar(&i.Check, "check", false,
			"write nothing; list missing and outdated sidecars, and fail if there are any")
		flags.BoolVar(&i.Compress, "compress", false,
			"set compressionMode to auto for each image and textured model that names no mode")
		flags.BoolVar(&i.ByPosition, "by-position", false,
			"where neither name nor content tells which object is which, take them to have kept their places")
		return i.run
	},
}

type importing struct {
	*buildFlags
	sidecar.Options
}

func (i *importing) run(ctx context.Context, out *printer, paths []string) int {
	if len(paths) == 0 {
		return out.fail(usageError("name at least one file or folder"))
	}
	for _, name := range paths {
		absolute, err := parsePath(name)
		if err != nil {
			return out.usage(out.command, err)
		}
		i.Paths = append(i.Paths, absolute)
	}
	settings, diagnostics := i.options(nil)
	if diagnostics.Blocked() {
		return out.reject(diagnostics)
	}
	i.Project = settings.Options
	i.FindBindings = func(ctx context.Context) (map[pack.GUID][]usage.Binding, error) {
		start := func(ctx context.Context) (config.Options, func(), error) { return startPlugins(ctx, settings, nil) }
		return usage.FindBindings(ctx, settings.Options, start)
	}
	i.WithPlugins = func(ctx context.Context) ([]producer.Producer, error) {
		started, stop, err := startPlugins(ctx, settings, nil)
		if err != nil {
			return nil, err
		}
		defer stop()
		return started.Producers, nil
	}
	changes, diagnostics, err := sidecar.Import(ctx, i.Options)
	if err != nil {
		return out.fail(err)
	}
	report := importReport{outcome: outcomeOf(diagnostics), Sidecars: changes}
	summary := report.summary(i.Check)
	if settings.Target == pack.Current {
		if readable, installed := sdk.Features(settings.Project); installed {
			report.LoaderFeatures = append([]string{}, readable.Names()...)
			summary += featureAdvice(readable, settings.LoaderFeatures)
		}
	}
	return out.finish(report.outcome, report, summary)
}

// featureAdvice compares the loader features that the installed SDK reads with those that the project asks for.
func featureAdvice(readable, asked pack.LoaderFeatures) (advice string) {
	if unread := asked &^ readable; unread != 0 {
		advice += fmt.Sprintf("\nThe installed SDK does not seem to read %s; remove that from loaderFeatures.", unread)
	}
	if !asked.Has(readable) {
		const format = "\nThe installed SDK reads smaller formats. To use them, put this in %s: \"loaderFeatures\": [\"%s\"]"
		advice += fmt.Sprintf(format, config.File, strings.Join(readable.Names(), `", "`))
	}
	return advice
}

type importReport struct {
	outcome
	Sidecars []sidecar.Change `json:"sidecars"`
	// LoaderFeatures are those that the installed SDK reads. It is nil if there is none.
	LoaderFeatures []string `json:"loaderFeatures,omitzero"`
}

func (r importReport) summary(check bool) string {
	counts := map[sidecar.Status]int{}
	var written strings.Builder
	for _, change := range r.Sidecars {
		counts[change.Status]++
		written.WriteString(changeText(change))
	}
	total := plural(len(r.Sidecars), "sidecar")
	created, updated, unchanged := counts[sidecar.Created], counts[sidecar.Updated], counts[sidecar.Unchanged]
	if check {
		return fmt.Sprintf("%s: %d missing, %d outdated, %d up to date.", total, created, updated, unchanged)
	}
	return fmt.Sprintf("%s%s: %d created, %d updated, %d unchanged.", &written, total, created, updated, unchanged)
}

func changeText(change sidecar.Change) string {
	if change.Status == sidecar.Unchanged {
		return ""
	}
	text := fmt.Sprintf("%s %s\n", change.Status, wording.Printable(change.Sidecar))
	if chosen := change.Texture; chosen != nil {
		text += fmt.Sprintf("    use %q, because %s\n", chosen.Use, wording.Printable(chosen.Reason))
	}
	if change.MovedFrom != "" {
		text += fmt.Sprintf("    moved from %s, with its GUIDs\n", wording.Printable(change.MovedFrom))
	}
	if change.CopiedFrom != "" {
		text += fmt.Sprintf("    gave it new GUIDs, since it is a copy of %s\n", wording.Printable(change.CopiedFrom))
	}
	for _, rename := range change.Renamed {
		text += fmt.Sprintf("    renamed %q to %q, with its GUID\n", rename.From, rename.To)
	}
	return text
}
