package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/packcook/packcook/internal/testkit/bazel"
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
pack(name = "pack", srcs = SRCS, reads = {name: ["assets/materials.pack.json"] for name in SRCS if name.endswith("tarnish.pack.ts")})
copy(name = "copy", srcs = SRCS, tool = "copier")
`

// benchmarkBazel times a warm server with Bazel's default strategy, analysis included.
func (w workspace) benchmarkBazel() error {
	var columns []column
	for _, name := range []string{"packs", "many", "textures"} {
		project, err := w.project(name, "current")
		if err != nil {
			return err
		}
		server, rows, err := w.bazelRows(project)
		for i := 0; i < 2 && err == nil; i++ { // warms the server
			_, err = rows[i].run()
		}
		c := column{title: "`" + name + "`", rows: rows}
		if err == nil {
			c.samples, err = w.sampleRows(rows)
		}
		if err = errors.Join(err, closeBazel(server)); err != nil {
			return err
		}
		columns = append(columns, c)
	}
	printColumns("`bazel`", columns)
	return nil
}

func closeBazel(server bazel.Workspace) error {
	return errors.Join(server.Close(), os.RemoveAll(server.Dir))
}

// bazelRows makes a workspace of a copy of a project.
func (w workspace) bazelRows(project string) (bazel.Workspace, []row, error) {
	checkout, _ := filepath.Abs(".")
	server := bazel.Workspace{Checkout: checkout, Dir: w.path("bazel"), OutputBase: w.path("bazel-base")}
	err := errors.Join(os.CopyFS(server.Dir, os.DirFS(project)), os.Link(w.path("bin", "copier"), filepath.Join(server.Dir, "copier")))
	_ = os.Remove(filepath.Join(server.Dir, "assets", "BUILD.bazel")) // only the sample has one
	for file, text := range map[string]string{"copy.bzl": copyRule, "BUILD.bazel": benchTargets, "MODULE.bazel": bazel.Module(checkout, fmt.Sprintf("path = %q", w.path("bin", "packcook")))} {
		err = errors.Join(err, os.WriteFile(filepath.Join(server.Dir, file), []byte(text), 0o666))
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
		{"`bazel build`, cold", cold(":pack")},
		{"`bazel build`, no change", func() (sample, error) { return build(":pack") }},
		{"`bazel build`, one edit", func() (sample, error) {
			undo, err := edit(server.Dir)
			if err != nil {
				return sample{}, err
			}
			taken, err := build(":pack")
			undo()
			run, logErr := server.Run("build", ":pack")                               // the log takes time, so it is of the edit back
			if cooks, _ := run.Count("PackCook"); cooks != 1 || len(run.Spawns) > 4 { // with a PackFinalize, a PackAssemble, and for a model a PackInventory
				err = errors.Join(err, fmt.Errorf("one edit ran %d actions", len(run.Spawns)))
			}
			return taken, errors.Join(err, logErr)
		}},
	}
	return server, rows, err
}
