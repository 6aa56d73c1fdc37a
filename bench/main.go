// Command bench times packcook on generated projects and on real art, and prints the Markdown tables of
// docs/performance.md.
//
// A case that is named after a project times its cold, no-change and one-edit builds, with peak memory, beside the
// yardstick and beside any peer. The other cases time lists of rows. Every figure is a median, and a row fails unless
// the program printed what it should, so a broken command cannot look fast. Run it from the root of the checkout.
//
//	go run ./bench
//	go run ./bench --case art,basis --art kits/castle,kits/forest
//	go run ./bench --case packs --count 20000 --peer 'node peer.mjs {project} {out}'
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/pflag"
)

var (
	cases = pflag.StringSlice("case",
		[]string{"packs", "textures", "models", "scripts", "remote", "ddc", "release", "serve", "bazel", "interfaces"},
		"what to time; the cases art, basis and distant need --art")
	subjects = pflag.StringSlice("subject", []string{"sample", "many", "texture", "model", "pack", "chain"},
		"the projects of the interfaces case")
	targets  = pflag.StringSlice("target", []string{"current", "studio-0.3"}, "the targets to build for")
	count    = pflag.Int("count", 0, "how many declarations (default: the case's own)")
	seed     = pflag.Int("seed", 0, "varies the content")
	runs     = pflag.Int("runs", 5, "report the median of this many runs")
	peer     = pflag.String("peer", "", "a shell `COMMAND` that builds the studio-0.3 project {project} into {out}")
	peerRuns = pflag.Int("peer-runs", 1, "how many runs of --peer, which may take minutes")
	baseline = pflag.String("baseline", "", "another packcook `PROGRAM` to time beside this one, such as the last release")
	art      = pflag.StringSlice("art", nil, "the `FOLDERS` of real art for the cases art, basis and distant")
	keep     = pflag.String("dir", "",
		"keep the generated projects in `DIR`, and use them again (default: a temporary folder)")
)

func main() {
	pflag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	dir := *keep
	if dir == "" {
		temporary, err := os.MkdirTemp("", "packcook-bench-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(temporary)
		dir = temporary
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	w := workspace(dir)
	if err := w.compile(); err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores, %s; median wall time of %d runs\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), *runs)
	for _, name := range *cases {
		if err := w.runCase(name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (w workspace) runCase(name string) error {
	switch name {
	case "remote":
		return w.benchmarkRemote()
	case "art":
		return w.benchmarkArt()
	case "distant":
		return w.benchmarkDistant()
	case "ddc":
		return w.benchmarkDDC()
	case "release":
		return w.benchmarkRelease()
	case "bazel":
		return w.benchmarkBazel()
	case "basis":
		return w.benchmarkBasis()
	case "serve":
		return w.benchmarkServe()
	case "interfaces":
		return w.benchmarkInterfaces()
	default:
		return w.benchmarkBuilds(name)
	}
}
