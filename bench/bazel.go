package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/packcook/packcook/internal/testkit/bazel"
)

// copyRule is the yardstick: one action for each file, on a worker that does nothing but copy.
const copyRule = `def _impl(ctx):
    outputs = []
    for file in ctx.files.srcs:
        output = ctx.actions.declare_file("copy/" + file.short_path)
        args = ctx.actions.args().add(file).add(output)
        args.use_param_file("@%s", use_always = True).set_param_file_format("multiline")
        ctx.actions.run(
            executable = ctx.file.tool,
            arguments = [args],
            inputs = [file],
            outputs = [output],
            mnemonic = "Copy",
            execution_requirements = {
                "requires-worker-protocol": "proto",
                "supports-multiplex-sandboxing": "1",
                "supports-multiplex-workers": "1",
                "supports-workers": "1",
            },
        )
        outputs.append(output)
    return [DefaultInfo(files = depset(outputs))]

copy = rule(_impl, attrs = {"srcs": attr.label_list(allow_files = True), "tool": attr.label(allow_single_file = True)})
`

const benchTargets = `load("@rules_pack//rules:defs.bzl", "pack")
load(":copy.bzl", "copy")
SRCS = glob(["assets/**"])
READS = {name: ["assets/materials.pack.json"] for name in SRCS if name.endswith("tarnish.pack.ts")}
pack(name = "pack", srcs = SRCS, reads = READS)
copy(name = "copy", srcs = SRCS, tool = "copier")
`

// benchmarkBazel times a warm server with Bazel's default strategy, analysis included.
func (w workspace) benchmarkBazel() error {
	var columns []column
	for _, name := range []string{"packs", "many", "textures"} {
		c, err := w.bazelColumn(name)
		if err != nil {
			return err
		}
		columns = append(columns, c)
	}
	printColumns("`bazel`", columns)
	return nil
}

func (w workspace) bazelColumn(name string) (c column, err error) {
	project, err := w.project(name, "current")
	if err != nil {
		return c, err
	}
	server, err := w.newBazel(project)
	defer func() { err = errors.Join(err, server.close()) }()
	if err != nil {
		return c, err
	}
	c = column{title: "`" + name + "`", rows: []row{
		{name: "A worker that only copies, cold", run: server.cold(":copy")},
		server.coldRow(),
		{name: "`bazel build`, no change", run: server.build(":pack")},
		server.oneEditRow(),
	}}
	for _, warmUp := range c.rows[:2] {
		if _, err := warmUp.run(); err != nil {
			return c, err
		}
	}
	c.samples, err = w.sampleRows(c.rows)
	return c, err
}

// A bazelProject is a copy of a project with its own Bazel server.
type bazelProject struct{ bazel.Workspace }

// newBazel's result must be closed even after an error.
func (w workspace) newBazel(project string) (bazelProject, error) {
	checkout, err := filepath.Abs(".")
	p := bazelProject{Workspace: bazel.Workspace{
		Checkout:   checkout,
		Dir:        w.path("bazel"),
		OutputBase: w.path("bazel-base"),
	}}
	err = errors.Join(err, os.CopyFS(p.Dir, os.DirFS(project)))
	err = errors.Join(err, os.Link(w.path("bin", "copier"), filepath.Join(p.Dir, "copier")))
	_ = os.Remove(filepath.Join(p.Dir, "assets", "BUILD.bazel")) // Only the sample has one.
	files := map[string]string{
		"copy.bzl":     copyRule,
		"BUILD.bazel":  benchTargets,
		"MODULE.bazel": bazel.Module(checkout, fmt.Sprintf("path = %q", w.path("bin", "packcook"))),
	}
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(p.Dir, name), []byte(text), 0o666))
	}
	return p, err
}

func (p bazelProject) close() error { return errors.Join(p.Close(), os.RemoveAll(p.Dir)) }

// build reports only wall time, since the processor time and the memory would be those of Bazel's client.
func (p bazelProject) build(target string) trial {
	return func() (sample, error) {
		taken, err := measure(p.Command("build", target))
		return sample{wall: taken.wall}, err
	}
}

func (p bazelProject) cold(target string) trial {
	return func() (sample, error) {
		if err := p.Command("clean").Run(); err != nil {
			return sample{}, err
		}
		settle()
		return p.build(target)()
	}
}

func (p bazelProject) coldRow() row { return row{name: "`bazel build`, cold", run: p.cold(":pack")} }

func (p bazelProject) oneEditRow() row { return row{name: "`bazel build`, one edit", run: p.oneEdit} }

// oneEdit also checks that an edit costs one cook. The log takes time, so it is that of taking the edit back.
func (p bazelProject) oneEdit() (sample, error) {
	taken, err := afterEdit(p.Dir, p.build(":pack"))()
	if err != nil {
		return taken, err
	}
	run, err := p.Run("build", ":pack")
	if err != nil {
		return taken, err
	}
	const mostActions = 4 // The cook comes with a PackFinalize, a PackAssemble, and for a model a PackInventory.
	if cooks, _ := run.Count("PackCook"); cooks != 1 || len(run.Spawns) > mostActions {
		return taken, fmt.Errorf("one edit ran %d actions", len(run.Spawns))
	}
	return taken, nil
}
