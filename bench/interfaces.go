package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// benchmarkInterfaces times every way of calling packcook, on a small project and on five that are ten times the usual
// size.
func (w workspace) benchmarkInterfaces() error {
	vite, err := w.findVite()
	if err != nil {
		return err
	}
	var columns []column
	for _, name := range *subjects {
		c, err := w.interfaceColumn(name, vite)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		columns = append(columns, c)
	}
	printColumns("`interfaces`", columns)
	return nil
}

// A viteRunner returns a run of Vite's build or serve on a project, with its files in a folder of the scratch folder.
type viteRunner func(project, command, folder string) *exec.Cmd

func (w workspace) findVite() (viteRunner, error) {
	programs, err := installed("programs")
	if err != nil {
		return nil, err
	}
	packages, err := installed("packages")
	if err != nil {
		return nil, err
	}
	node := filepath.Join(programs, "node")
	vite := filepath.Join(packages, "node_modules/vite")
	return func(project, command, folder string) *exec.Cmd {
		root := w.scratch(folder)
		_ = os.MkdirAll(root, 0o777) // Without it, Vite fails and says so.
		return exec.Command(node, "bench/vite.mjs", vite, command, w.path("bin", "packcook"), project, root)
	}, nil
}

func (w workspace) interfaceColumn(name string, vite viteRunner) (c column, err error) {
	project, err := w.project(name, "current")
	if err != nil {
		return c, err
	}
	server, err := w.newBazel(project)
	defer func() { err = errors.Join(err, server.close()) }()
	if err != nil {
		return c, err
	}
	if _, err := server.coldRow().run(); err != nil { // This starts Bazel's server.
		return c, err
	}
	c = column{title: "`" + name + "`", rows: w.commandRows(project)}
	c.rows = append(c.rows, w.hostRows(project, vite)...)
	c.rows = append(c.rows, server.coldRow(), server.oneEditRow())
	c.samples, err = w.sampleRows(c.rows)
	return c, err
}

// commandRows are the commands that end by themselves. Each works on what those before it have left.
func (w workspace) commandRows(project string) []row {
	out := w.scratch("out")
	baseline := w.scratch("baseline.json")
	cache := "--build-cache-root=" + w.scratch("cache")
	command := func(text string, args ...string) trial { return w.onProject(project, text, args...) }
	build := func(text string) trial { return command(text, "build", "--out", out, cache) }
	lookup := func() (sample, error) {
		guid, err := firstGUID(out)
		if err != nil {
			return sample{}, err
		}
		return command("asset", "lookup", guid, "--catalog", out, cache)()
	}
	return []row{
		{name: "`import`", run: command("sidecar", "import", filepath.Join(project, "assets"))},
		{name: "`build`, cold", run: build(" 0 cached")},
		{name: "`build`, no change", run: build("(0 cooked")},
		{name: "`verify`", run: command("Verified", "verify", "--catalog", out, cache)},
		{name: "`lookup`", run: lookup},
		{name: "`catalog`", run: command("assets/", "catalog", cache)},
		{name: "`gate`", run: command("passed", "gate", "--catalog", out, "--write-baseline", baseline, cache)},
		{name: "`report`", run: command("Wrote", "report", "--catalog", out, "--out", w.scratch("report.html"))},
		{name: "`archive`", run: command("Wrote", "archive", "--catalog", out, "--out", w.scratch("pack.tar.zst"))},
		{name: "`build`, one edit", run: afterEdit(project, build("Built"))},
		{name: "`diff`", run: command(" changed", "diff", "--catalog", out, "--baseline", baseline)},
	}
}

// firstGUID reads only the start of an index, so that this process stays small.
func firstGUID(out string) (guid string, err error) {
	index, err := os.Open(filepath.Join(out, "pack-index.json"))
	if err != nil {
		return "", err
	}
	defer index.Close()
	_, err = fmt.Fscanf(index, `[{"guid":%q`, &guid)
	return guid, err
}

// hostRows are the Go API, the dev server and Vite.
func (w workspace) hostRows(project string, vite viteRunner) []row {
	host := func() (sample, error) {
		return measure(w.command("host", project, w.scratch("api", "out"), w.scratch("api", "cache")))
	}
	serve := func(flags ...string) func() *exec.Cmd { return w.serveCommand(project, "dev", flags...) }
	viteBuild := func() (sample, error) { return measure(vite(project, "build", "vite")) }
	viteServe := func() *exec.Cmd { return vite(project, "serve", "vite-dev") }
	return []row{
		{name: "`cook.Build`, cold", run: host},
		{name: "`serve`, first Catalog, cold", run: serving(serve(), firstCatalog)},
		{name: "`serve`, save to delta", run: serving(serve("--no-cache"), saveToDelta(project))},
		{name: "`vite build`, cold", run: viteBuild},
		{name: "`vite build`, no change", run: viteBuild},
		{name: "`vite`, first Catalog, cold", run: serving(viteServe, firstCatalog)},
	}
}
