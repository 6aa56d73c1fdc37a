package main

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/pack"
)

const noSourceUsage = "do not compare the release with the project's sources"

var lookupCommand = releaseCommand(command{
	name: "lookup", arguments: "[GUID|SOURCE]",
	summary: "show an asset's evidence, what it uses and what uses it",
	help: `Joins an asset's row, source, receipt and artifacts, and gives the next step if anything is
wrong. A SOURCE is a path in the project, and stands for all of its assets.
With --catalog, the sources are compared only if --project is given too.

Examples:
  packcook lookup assets/textures/crate.png
  packcook lookup --guid GUID --project . --catalog http://localhost:5173/pack-index.json --json`,
}, withSources, func(flags *pflag.FlagSet) func(*inquiry) (int, error) {
	guid, noSource := flags.String("guid", "", "the asset's `GUID`"), flags.Bool("no-source", false, noSourceUsage)
	return func(q *inquiry) (int, error) {
		names := slices.DeleteFunc(append(q.args, *guid), func(name string) bool { return name == "" })
		if len(names) != 1 {
			return q.usage("give one GUID or source")
		}
		return q.showEvidence(names[0], *noSource, false)
	}
})

var verifyCommand = releaseCommand(command{
	name: "verify", summary: "check that a release is whole, loads, and is not stale",
	help: `Checks the index, every body, artifact and receipt, the refs, and the rules of the target's loaders.
It exits 1 on any failure, and on any asset whose source has changed since it was cooked.
With --catalog, the sources are compared only if --project is given too.

Examples:
  packcook verify
  packcook verify --catalog game.tar.zst
  packcook verify --guid GUID --json
  packcook verify --recook`,
}, withSources, func(flags *pflag.FlagSet) func(*inquiry) (int, error) {
	guid, noSource := flags.String("guid", "", "check only the asset with this `GUID`, and show its evidence"), flags.Bool("no-source", false, noSourceUsage)
	recook := flags.Bool("recook", false, "also cook with no cache, and name the first thing in each asset that differs")
	return func(q *inquiry) (int, error) {
		if *recook && (*guid != "" || *noSource) {
			return q.usage("--recook goes with neither --guid nor --no-source")
		} else if flags.Changed("guid") {
			return q.showEvidence(*guid, *noSource, true)
		}
		diagnostics, err := q.Verify(q.ctx, q.settings.ExternalGUIDs)
		if err != nil {
			return 0, err
		}
		if compare := q.hasProject && !*noSource; compare || *recook {
			var differences pack.Diagnostics
			differences, err = withPlugins(q.ctx, q.settings, nil, func(ctx context.Context, project cook.Options) (found pack.Diagnostics, err error) {
				if compare {
					sources, err := q.Survey(ctx, project)
					if err != nil {
						return nil, err
					}
					found = sources.Compare(q.Release, false)
				}
				if !*recook {
					return found, nil
				}
				recooked, err := q.Recook(ctx, project)
				return append(found, recooked...), err
			})
			diagnostics = append(diagnostics, differences...)
		}
		if err != nil {
			return 0, err
		}
		report := struct {
			outcome
			Target pack.Target `json:"target"`
			Assets int         `json:"assets"`
			Bytes  int64       `json:"bytes"`
		}{outcomeOf(diagnostics), q.Target, len(q.Assets), q.TotalBytes()}
		summary := fmt.Sprintf("Verified %s for %s (%s).", plural(report.Assets, "asset"), q.Target, release.Size(report.Bytes))
		if !report.OK {
			summary = "Verification failed with " + plural(len(diagnostics), "error") + "."
		}
		return q.out.finish(report.outcome, report, summary), nil
	}
})

// showEvidence fails, if strict, on whatever is wrong with the assets.
func (q *inquiry) showEvidence(name string, noSource, strict bool) (_ int, err error) {
	var sources *release.Sources
	if q.hasProject && !noSource {
		if sources, err = withPlugins(q.ctx, q.settings, nil, q.Survey); err != nil {
			return 0, err
		}
	}
	matches := q.Match(sources, name)
	if len(matches) == 0 { // it may be a path as the shell completed it
		file, _ := filepath.Abs(name)
		project, _ := filepath.Abs(q.settings.Project)
		relative, _ := filepath.Rel(project, file)
		matches = q.Match(sources, relative)
	}
	if len(matches) == 0 {
		return 0, pack.Fault(pack.CodeAssetNotFound, name, "the GUID of an asset, or the path of a source in the project", "neither", "correct it, or give the right --catalog and --project")
	}
	evidence, failures := q.Evidence(sources, matches)
	if !strict {
		failures = nil
	}
	var texts []string
	for _, e := range evidence {
		texts = append(texts, evidenceText(e))
	}
	o := outcomeOf(failures)
	var report any = struct {
		outcome
		Assets []release.Evidence `json:"assets"`
	}{o, evidence}
	if _, isGUID := pack.ParseGUID(strings.TrimSpace(name)); isGUID {
		report = struct {
			outcome
			release.Evidence
		}{o, evidence[0]}
	}
	return q.out.finish(o, report, strings.Join(texts, "\n\n")), nil
}

func evidenceText(e release.Evidence) string {
	describe := func(link release.Link) string {
		return strings.TrimSpace(link.GUID + " " + link.Kind + " " + link.Name)
	}
	rows := [][]string{{"asset", describe(e.Link)}}
	if e.Source != nil {
		rows = append(rows, []string{"source", e.Source.SourcePath})
	}
	rows = append(rows, []string{"cook", e.Cook.Status + "/" + string(e.Cook.Freshness)}, []string{"package", e.Package.Status + " " + e.PackageURL}, []string{"size", release.Size(e.Bytes)})
	if t := e.Texture; t != nil {
		rows = append(rows, []string{"texture", fmt.Sprintf("%d×%d %s, %s, mipmap %t", t.Width, t.Height, t.Format, t.ColorSpace, t.Mipmap)})
	}
	for _, key := range slices.Sorted(maps.Keys(e.Artifacts)) {
		rows = append(rows, []string{"artifact", key + " " + e.Artifacts[key].Verification})
	}
	for _, link := range e.Uses {
		rows = append(rows, []string{"uses", describe(link)})
	}
	for _, link := range e.UsedBy {
		rows = append(rows, []string{"used by", describe(link)})
	}
	if e.Recovery != "" {
		rows = append(rows, []string{"next", e.Recovery})
	}
	return table(rows)
}
