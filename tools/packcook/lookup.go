package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/pack"
)

var lookupCommand = releaseCommand(command{
	name:      "lookup",
	arguments: "[GUID|SOURCE|NAME]",
	summary:   "show an asset's evidence, what it uses and what uses it",
	help: `Joins an asset's row, source, receipt and artifacts, and gives the next step if anything is
wrong. A SOURCE is a path in the project, and stands for all of its assets. A NAME is
an object's own, as packcook catalog shows it, or its source key.
With --catalog, the sources are compared only if --project is given too.

Examples:
  packcook lookup assets/textures/crate.png
  packcook lookup Walk
  packcook lookup --guid GUID --project . --catalog http://localhost:5173/pack-index.json --json`,
}, needs{sources: true}, func(flags *pflag.FlagSet) answer {
	guid := flags.String("guid", "", "the asset's `GUID`")
	noSource := defineNoSourceFlag(flags)
	return func(q *inquiry) (int, error) {
		queries := slices.DeleteFunc(append(q.args, *guid), func(query string) bool { return query == "" })
		if len(queries) != 1 {
			return 0, usageError("give one GUID, source or name")
		}
		return q.showEvidence(queries[0], q.hasProject && !*noSource, false)
	}
})

// An assetReport answers a GUID with the engine's AssetEvidence itself.
type assetReport struct {
	outcome
	release.Evidence
}

// An assetsReport answers a query that may stand for several assets.
type assetsReport struct {
	outcome
	Assets []release.Evidence `json:"assets"`
}

// showEvidence looks at the sources too if compare is set. If strict is, it fails on whatever is wrong with the assets.
func (q *inquiry) showEvidence(query string, compare, strict bool) (_ int, err error) {
	var sources *release.Sources
	if compare {
		if sources, err = q.survey(); err != nil {
			return 0, err
		}
	}
	found, err := q.Find(sources, q.settings.Project, query)
	if err != nil {
		return 0, err
	}
	evidence, failures := q.Evidence(sources, found)
	o := outcomeOf(nil)
	if strict {
		o = outcomeOf(failures)
	}
	var texts []string
	for _, e := range evidence {
		texts = append(texts, evidenceText(e))
	}
	text := strings.Join(texts, "\n\n")
	if _, isGUID := pack.ParseGUID(strings.TrimSpace(query)); isGUID {
		return q.out.finish(o, assetReport{outcome: o, Evidence: evidence[0]}, text), nil
	}
	return q.out.finish(o, assetsReport{outcome: o, Assets: evidence}, text), nil
}

func (q *inquiry) survey() (*release.Sources, error) {
	project, stop, err := q.startProject()
	if err != nil {
		return nil, err
	}
	defer stop()
	return q.Survey(q.ctx, project)
}

func evidenceText(e release.Evidence) string {
	var rows [][]string
	add := func(label, text string) { rows = append(rows, []string{label, text}) }
	add("asset", linkText(e.Link))
	if e.Source != nil {
		add("source", e.Source.SourcePath)
	}
	add("cook", e.Cook.Status+"/"+string(e.Cook.Freshness))
	add("package", e.Package.Status+" "+e.PackageURL)
	add("size", release.Size(e.Bytes))
	if t := e.Texture; t != nil {
		add("texture", fmt.Sprintf("%d×%d %s, %s, mipmap %t", t.Width, t.Height, t.Format, t.ColorSpace, t.Mipmap))
		if t.Auto != nil {
			add("auto", t.Auto.String())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.Settings)) {
		setting := e.Settings[name]
		add("setting", fmt.Sprintf("%s: %s, from %s", name, setting.Value, setting.From))
	}
	for _, key := range slices.Sorted(maps.Keys(e.Artifacts)) {
		add("artifact", key+" "+e.Artifacts[key].Verification)
	}
	for _, link := range e.Uses {
		add("uses", linkText(link))
	}
	for _, link := range e.UsedBy {
		add("used by", linkText(link))
	}
	if e.Recovery != "" {
		add("next", e.Recovery)
	}
	return table(rows)
}

func linkText(link release.Link) string {
	return strings.TrimSpace(link.GUID + " " + link.Kind + " " + link.Name)
}
