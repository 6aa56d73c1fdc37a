package main

import (
	"os"
	"slices"
)

// benchmarkRelease times the commands that read an output, after one edit since their baseline.
func (w workspace) benchmarkRelease() error {
	for _, name := range []string{"packs", "textures"} {
		project, err := w.project(name, "current")
		if err != nil {
			return err
		}
		if err := w.timeRows("`release`: `"+name+"`", w.releaseRows(project)); err != nil {
			return err
		}
	}
	return nil
}

// onProject is expecting for a command that takes a project.
func (w workspace) onProject(project, text string, args ...string) trial {
	return w.expecting(text, slices.Concat(args, []string{"--project", project})...)
}

func (w workspace) releaseRows(project string) []row {
	out := w.scratch("out")
	old := w.scratch("old")
	cache := "--build-cache-root=" + w.scratch("cache")
	command := func(text string, args ...string) trial { return w.onProject(project, text, args...) }
	build := command("Built", "build", "--out", out, cache)
	buildOld := afterEdit(project, command("Built", "build", "--out", old, cache))

	buildBoth := func() (sample, error) {
		first, err := buildOld()
		if err != nil {
			return sample{}, err
		}
		second, err := build()
		return sample{wall: first.wall + second.wall}, err
	}
	buildUnchanged := func() (sample, error) {
		// The edited file's stamp was too young for the last build to trust, so one more must come first.
		if _, err := build(); err != nil {
			return sample{}, err
		}
		return build()
	}
	verifyOnOneCore := func() (sample, error) {
		_ = os.Setenv("GOMAXPROCS", "1")
		defer os.Unsetenv("GOMAXPROCS")
		return command("Verified", "verify", "--catalog", out, "--no-source")()
	}
	report := command("Wrote", "report", "--catalog", out, "--baseline", old, "--out", w.scratch("report.html"))
	return []row{
		{name: "Building both", run: buildBoth},
		{name: "`build`, with no change", run: buildUnchanged},
		{name: "`verify`, on one core", run: verifyOnOneCore},
		{name: "`diff`", run: command("1 changed", "diff", "--catalog", out, "--baseline", old)},
		{name: "`gate`", run: command("1 changed", "gate", "--catalog", out, "--baseline", old, cache)},
		{name: "`report`", run: report},
		{name: "`archive`", run: command("Wrote", "archive", "--catalog", out, "--out", w.scratch("pack.tar.zst"))},
	}
}
