package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/packcook/packcook/internal/bazel"
)

const copyRule = `def _impl(ctx):
    outputs = []
    for file in ctx.files.srcs:
        outputs.append(ctx.actions.declare_file("copy/" + file.short_path))
        args = ctx.actions.args().add(file).add(outputs[-1]).use_param_file("@%s", use_always = True).set_param_file_format("multiline")
        ctx.actions.run(executable = ctx.file.tool, arguments = [args], inputs = [file], outputs = outputs[-1:], mnemonic = "Copy", execution_requirements = {
            "requires-worker-protocol": "proto", "supports-multiplex-sandboxing": "1", "supports-multiplex-workers": "1", "supports-workers": "1"})
    return [DefaultInfo(files = depset(outputs))]
copy = rule(_impl, attrs = {"srcs": attr.label_list(allow_files = True), "tool": attr.label(allow_single_file = True)})
`

const benchTargets = `load("@rules_pack//rules:defs.bzl", "pack")
load(":copy.bzl", "copy")
SRCS = glob(["assets/**"])
pack(name = "pack", srcs = SRCS)
copy(name = "copy", srcs = SRCS, tool = "copier")
`

// benchmarkBazel times a warm server with Bazel's default strategy, analysis included.
func (w workspace) benchmarkBazel() error {
	defer func(given int) { *count = given }(*count)
	sizes := []int{2000, 20000}
	if *count != 0 {
		sizes = []int{*count}
	}
	for _, *count = range sizes {
		if err := w.timeBazel("packs", fmt.Sprint(*count, " declarations")); err != nil {
			return err
		}
	}
	*count = 0
	return w.timeBazel("textures", "1 GiB")
}

func (w workspace) timeBazel(name, size string) error {
	project, err := w.project(name, "current")
	checkout, _ := filepath.Abs(".")
	server := bazel.Workspace{Checkout: checkout, Dir: w.path("bazel"), OutputBase: w.path("bazel-base")}
	defer os.RemoveAll(server.Dir)
	defer server.Close()
	err = errors.Join(err, os.MkdirAll(server.Dir, 0o777), exec.Command("cp", "-R", filepath.Join(project, "assets"), w.path("bin", "copier"), server.Dir).Run())
	for file, text := range map[string]string{"copy.bzl": copyRule, "BUILD.bazel": benchTargets, "MODULE.bazel": bazel.Module(checkout, fmt.Sprintf("path = %q", w.path("bin", "packcook")))} {
		err = errors.Join(err, os.WriteFile(filepath.Join(server.Dir, file), []byte(text), 0o666))
	}
	if err != nil {
		return err
	}
	build := func(target string) (sample, error) {
		taken, err := measure(server.Command("build", target))
		return sample{wall: taken.wall}, err // the rest is only the client's
	}
	cold := func(target string) func() (sample, error) {
		return func() (sample, error) {
			if err := server.Command("clean").Run(); err != nil {
				return sample{}, err
			}
			settle()
			return build(target)
		}
	}
	rows := []row{
		{"A worker that only copies, cold", cold(":copy")},
		{"`pack`, cold", cold(":pack")},
		{"No change", func() (sample, error) { return build(":pack") }},
		{"One edit", func() (sample, error) {
			undo, err := edit(server.Dir)
			if err != nil {
				return sample{}, err
			}
			taken, err := build(":pack")
			undo()
			run, logErr := server.Run("build", ":pack") // the log takes time, so it is of the edit back
			if cooks, _ := run.Count("PackCook"); cooks != 1 || len(run.Spawns) != 2 {
				err = errors.Join(err, fmt.Errorf("one edit ran %d actions", len(run.Spawns)))
			}
			return taken, errors.Join(err, logErr)
		}},
	}
	for _, r := range rows[:2] { // warms the server
		if _, err := r.run(); err != nil {
			return err
		}
	}
	return w.timeRows(fmt.Sprintf("`bazel`: `%s`, %s", name, size), rows)
}
