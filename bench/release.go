package main

import (
	"errors"
	"os"
)

// benchmarkRelease times the commands that read an output, after one edit since their baseline.
func (w workspace) benchmarkRelease() error {
	for _, name := range []string{"packs", "textures"} {
		project, err := w.project(name, "current")
		if err != nil {
			return err
		}
		out, old, cache := w.path("scratch", "out"), w.path("scratch", "old"), "--build-cache-root="+w.path("scratch", "cache")
		command := func(text, name string, flags ...string) func() (sample, error) {
			return w.expecting(text, append([]string{name, "--project", project}, flags...)...)
		}
		build := command("Built", "build", "--out", out, cache)
		rows := []row{
			{"Building both", timed(func() error {
				undo, err := edit(project)
				if err != nil {
					return err
				}
				_, err = command("Built", "build", "--out", old, cache)()
				undo()
				_, again := build()
				return errors.Join(err, again)
			})},
			{"`build`, with no change", func() (sample, error) {
				if _, err := build(); err != nil { // the edited file's stamp was too young to trust
					return sample{}, err
				}
				return build()
			}},
			{"`verify`, on one core", func() (sample, error) {
				defer os.Unsetenv("GOMAXPROCS")
				_ = os.Setenv("GOMAXPROCS", "1")
				return command("Verified", "verify", "--catalog", out, "--no-source")()
			}},
			{"`diff`", command("1 changed", "diff", "--catalog", out, "--baseline", old)},
			{"`gate`", command("1 changed", "gate", "--catalog", out, "--baseline", old, cache)},
			{"`report`", command("Wrote", "report", "--catalog", out, "--baseline", old, "--out", w.path("scratch", "report.html"))},
			{"`archive`", command("Wrote", "archive", "--catalog", out, "--out", w.path("scratch", "pack.tar.zst"))},
		}
		if err := w.timeRows("`release`: `"+name+"`", rows); err != nil {
			return err
		}
	}
	return nil
}
