package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// installed returns the folder that tools/install prints.
func installed(name string) (string, error) {
	folder, err := exec.Command("tools/install", name).Output()
	if err != nil {
		return "", fmt.Errorf("installing %s, which works only from the root of the checkout: %w", name, err)
	}
	return strings.TrimSpace(string(folder)), nil
}

// benchmarkInterfaces times every way of calling packcook, on a small project and on five that are ten times the usual size.
func (w workspace) benchmarkInterfaces() error {
	programs, err := installed("programs")
	packages, packagesErr := installed("packages")
	if err = cmp.Or(err, packagesErr); err != nil {
		return err
	}
	vite := func(project, command, scratch string) *exec.Cmd {
		_ = os.MkdirAll(w.path("scratch", scratch), 0o777) // Vite would fail
		return exec.Command(filepath.Join(programs, "node"), "bench/vite.mjs", filepath.Join(packages, "node_modules/vite"), command, w.path("bin", "packcook"), project, w.path("scratch", scratch))
	}
	var columns []column
	for _, name := range *subjects {
		project, err := w.project(name, "current")
		if err != nil {
			return err
		}
		server, bazelRows, err := w.bazelRows(project)
		c := column{title: "`" + name + "`", rows: append(w.interfaceRows(project, vite), bazelRows[1], bazelRows[3])}
		if err == nil {
			_, err = bazelRows[1].run() // starts the server
		}
		if err == nil {
			c.samples, err = w.sampleRows(c.rows)
		}
		if err = errors.Join(err, closeBazel(server)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		columns = append(columns, c)
	}
	printColumns("`interfaces`", columns)
	return nil
}

func (w workspace) interfaceRows(project string, vite func(project, command, scratch string) *exec.Cmd) []row {
	out, baseline, cache := w.path("scratch", "out"), w.path("scratch", "baseline.json"), "--build-cache-root="+w.path("scratch", "cache")
	command := func(text string, args ...string) func() (sample, error) {
		return w.expecting(text, append(args, "--project", project)...)
	}
	build := func(text string) func() (sample, error) { return command(text, "build", "--out", out, cache) }
	serve := func(flags ...string) func() *exec.Cmd { return w.serveCommand(project, "dev", flags...) }
	viteBuild := func() (sample, error) { return measure(vite(project, "build", "vite")) }
	return []row{
		{"`import`", command("sidecar", "import", filepath.Join(project, "assets"))},
		{"`build`, cold", build(" 0 cached")},
		{"`build`, no change", build("(0 cooked")},
		{"`verify`", command("Verified", "verify", "--catalog", out, cache)},
		{"`lookup`", func() (sample, error) {
			index, err := os.Open(filepath.Join(out, "pack-index.json"))
			if err != nil {
				return sample{}, err
			}
			defer index.Close()
			var guid string
			_, _ = fmt.Fscanf(index, `[{"guid":%q`, &guid) // without one, the command fails
			return command("asset", "lookup", guid, "--catalog", out, cache)()
		}},
		{"`catalog`", command("assets/", "catalog", cache)},
		{"`gate`", command("passed", "gate", "--catalog", out, "--write-baseline", baseline, cache)},
		{"`report`", command("Wrote", "report", "--catalog", out, "--out", w.path("scratch", "report.html"))},
		{"`archive`", command("Wrote", "archive", "--catalog", out, "--out", w.path("scratch", "pack.tar.zst"))},
		{"`build`, one edit", func() (sample, error) {
			undo, err := edit(project)
			if err != nil {
				return sample{}, err
			}
			defer undo()
			settle()
			return build("Built")()
		}},
		{"`diff`", command(" changed", "diff", "--catalog", out, "--baseline", baseline)},
		{"`cook.Build`, cold", func() (sample, error) {
			return measure(exec.Command(w.path("bin", "host"), project, w.path("scratch", "api", "out"), w.path("scratch", "api", "cache")))
		}},
		{"`serve`, first Catalog, cold", serving(serve(), firstCatalog)},
		{"`serve`, save to delta", serving(serve("--no-cache"), saveToDelta(project))},
		{"`vite build`, cold", viteBuild},
		{"`vite build`, no change", viteBuild},
		{"`vite`, first Catalog, cold", serving(func() *exec.Cmd { return vite(project, "serve", "vite-dev") }, firstCatalog)},
	}
}
