package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/pack"
)

var gateCommand = releaseCommand(command{
	name:    "gate",
	summary: "block a damaged, stale or oversized release",
	help: `Verifies a release, compares it with the project's sources in both directions, and holds it to
budgets and to the GUIDs of a baseline. It runs every check, and exits 1 if any fails.

Examples:
  packcook gate
  packcook gate --max-total-bytes 200MB --max-kind-bytes texture=120MB --junit gate.xml
  packcook gate --max-sent-bytes 50MB --max-scene-sent-bytes 5MB --max-scene-gpu-bytes 256MB
  packcook gate --baseline baseline.json --max-patch-bytes 40MB --markdown gate.md
  packcook gate --write-baseline baseline.json`,
}, needs{sources: true, baseline: true}, defineGate)

// gating holds the flags of the gate.
type gating struct {
	policy   release.Policy
	noSource *bool
	// These name the files to write, if any.
	junit, markdown, nextBaseline string
}

func defineGate(flags *pflag.FlagSet) answer {
	g := new(gating)
	g.policy.KindBytes = map[string]int64{}
	budget := func(name, of string, bytes *int64) {
		flags.Func(name, "the largest `SIZE` of "+of, func(text string) (err error) {
			*bytes, err = config.ParseSize(text)
			return err
		})
	}
	budget("max-total-bytes", "the release, such as 200MB", &g.policy.TotalBytes)
	budget("max-asset-bytes", "one asset", &g.policy.AssetBytes)
	budget("max-patch-bytes", "a returning player's download", &g.policy.PatchBytes)
	budget("max-sent-bytes", "the release as it is sent, with gzip", &g.policy.SentBytes)
	budget("max-patch-sent-bytes", "a returning player's download as it is sent", &g.policy.PatchSentBytes)
	budget("max-scene-sent-bytes", "one scene's download as it is sent", &g.policy.Scene.SentBytes)
	budget("max-scene-gpu-bytes", "one scene's textures and meshes on the GPU", &g.policy.Scene.GPUBytes)
	flags.Func("max-scene-requests", "the most files, `N`, that one scene may need", func(text string) (err error) {
		g.policy.Scene.Requests, err = parseCount(text)
		return err
	})
	flags.Func("max-kind-bytes",
		"the largest size of one kind's assets together, as `KIND=SIZE`; may be repeated", g.parseKindBudget)
	g.defineExemptions(flags)
	flags.StringVar(&g.junit, "junit", "", "also write JUnit XML to `FILE`")
	flags.StringVar(&g.markdown, "markdown", "", "also write Markdown for a pull request to `FILE`")
	flags.StringVar(&g.nextBaseline, "write-baseline", "",
		"if the gate passes, write a small baseline of this release to `FILE`")
	return g.run
}

// defineExemptions defines the flags that the report has too.
func (g *gating) defineExemptions(flags *pflag.FlagSet) {
	flags.Func("allow-lost",
		"a `GUID` that may be removed or retyped since the baseline, or all; may be repeated", g.parseLoss)
	g.noSource = defineNoSourceFlag(flags)
}

func (g *gating) parseKindBudget(text string) error {
	kind, sizeText, paired := strings.Cut(text, "=")
	if !paired {
		return errors.New("it must be a kind and a size, such as texture=120MB")
	}
	size, err := config.ParseSize(strings.TrimSpace(sizeText))
	g.policy.KindBytes[strings.TrimSpace(kind)] = size
	return err
}

func (g *gating) parseLoss(text string) error {
	if text == "all" {
		g.policy.MayLoseAny = true
		return nil
	}
	guid, ok := pack.ParseGUID(strings.TrimSpace(text))
	if !ok {
		return errors.New("it must be a GUID, or all")
	}
	g.policy.MayLose = append(g.policy.MayLose, guid)
	return nil
}

type gateReport struct {
	outcome
	*release.Ruling
}

func (g *gating) run(q *inquiry) (int, error) {
	if err := g.refuseIdleBudgets(q); err != nil {
		return 0, err
	}
	g.policy.Baseline = q.baseline
	g.policy.External = q.settings.ExternalGUIDs
	if !*g.noSource {
		project, stop, err := q.startProject()
		if err != nil {
			return 0, err
		}
		defer stop()
		g.policy.Project = &project
	}
	ruling, err := q.Gate(q.ctx, g.policy)
	if err != nil {
		return 0, err
	}
	report := gateReport{outcome: outcomeOf(ruling.Diagnostics()), Ruling: ruling}
	if err := g.saveFiles(q, report); err != nil {
		return 0, err
	}
	return q.out.finish(report.outcome, report, scenesText(ruling.Scenes)+checksText(ruling.Checks)), nil
}

// refuseIdleBudgets fails on a budget that could never be exceeded, since its user believes that it guards something.
func (g *gating) refuseIdleBudgets(q *inquiry) error {
	if g.policy.PatchBytes > 0 && q.baseline == nil {
		return usageError("--max-patch-bytes needs a --baseline")
	}
	if g.policy.PatchSentBytes > 0 && q.baseline == nil {
		return usageError("--max-patch-sent-bytes needs a --baseline")
	}
	for kind := range g.policy.KindBytes {
		if !q.KnowsKind(kind) {
			return usageError("--max-kind-bytes names " + kind + ", which is no kind of the engine's or of this release")
		}
	}
	return nil
}

// saveFiles tries each file, even after one has failed.
func (g *gating) saveFiles(q *inquiry, report gateReport) error {
	var baselineErr error
	if report.OK {
		baselineErr = q.saveIfNamed(g.nextBaseline, func() ([]byte, error) { return q.Baseline(q.ctx) })
	}
	junitErr := q.saveIfNamed(g.junit, func() ([]byte, error) { return report.JUnit(), nil })
	markdownErr := q.saveIfNamed(g.markdown, func() ([]byte, error) { return report.Markdown(), nil })
	return errors.Join(baselineErr, junitErr, markdownErr)
}

func checksText(checks []release.Check) string {
	var rows [][]string
	for _, check := range checks {
		result := "FAILED"
		if check.OK {
			result = "passed"
		}
		rows = append(rows, []string{result, check.Name, check.Summary})
	}
	return table(rows)
}

// scenesText is a table of the first scenes and an empty line, or "" if there are none.
func scenesText(scenes []release.Scene) string {
	const mostRows = 10
	if len(scenes) == 0 {
		return ""
	}
	rows := [][]string{slices.Clone(release.SceneColumns)}
	for _, scene := range scenes[:min(len(scenes), mostRows)] {
		rows = append(rows, scene.Cells())
	}
	text := table(rows)
	if len(scenes) > mostRows {
		text += "\nAnd " + plural(len(scenes)-mostRows, "smaller scene") + ", which --json lists."
	}
	return text + "\n\n"
}
