// Command bench times cold, no-change and one-edit builds of generated
// projects, with peak memory, beside the yardstick and beside any peer.
//
//	go run ./bench
//	go run ./bench --case packs --count 20000 --peer 'node peer.mjs {project} {out}'
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"github.com/spf13/pflag"
)

var (
	cases    = pflag.StringSlice("case", []string{"packs", "textures", "models", "scripts", "remote", "ddc", "release", "serve", "bazel", "interfaces"}, "what to time")
	subjects = pflag.StringSlice("subject", []string{"sample", "many", "texture", "model", "pack", "chain"}, "the projects of the interfaces case")
	targets  = pflag.StringSlice("target", []string{"current", "studio-0.3"}, "the targets to build for")
	count    = pflag.Int("count", 0, "how many declarations (default: the case's own)")
	seed     = pflag.Int("seed", 0, "varies the content")
	runs     = pflag.Int("runs", 5, "report the median of this many runs")
	peer     = pflag.String("peer", "", "a shell `COMMAND` that builds the studio-0.3 project {project} into {out}")
	keep     = pflag.String("dir", "", "keep the generated projects in `DIR`, and use them again (default: a temporary folder)")
)

func main() {
	pflag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// A workspace holds the programs, the projects and the outputs.
type workspace string

func (w workspace) path(names ...string) string {
	return filepath.Join(append([]string{string(w)}, names...)...)
}

func run() (err error) {
	dir := *keep
	if dir == "" {
		if dir, err = os.MkdirTemp("", "packcook-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	w := workspace(dir)
	const module = "github.com/packcook/packcook/"
	if _, err := measure(exec.Command("go", "build", "-o", w.path("bin")+"/", module+"tools/packcook", module+"bench/gen", module+"bench/yardstick", module+"bench/copier", module+"bench/host")); err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores, %s; median wall time of %d runs\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), *runs)
	for _, name := range *cases {
		benchmark := map[string]func() error{
			"remote": w.benchmarkRemote, "ddc": w.benchmarkDDC, "release": w.benchmarkRelease, "bazel": w.benchmarkBazel, "basis": w.benchmarkBasis, "serve": w.benchmarkServe,
			"interfaces": w.benchmarkInterfaces,
		}[name]
		if benchmark == nil {
			benchmark = func() error { return w.benchmark(name) }
		}
		if err := benchmark(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// project generates a case once. Only scenes differ between the targets.
func (w workspace) project(name, target string) (string, error) {
	keyed := slices.Contains([]string{"packs", "many", "pack"}, name) && target == "current"
	dir := w.path(fmt.Sprintf("%s-%d-%d-%t", name, *count, *seed, keyed))
	if _, err := os.Stat(dir); !errors.Is(err, os.ErrNotExist) {
		return dir, err
	} else if name == "sample" {
		return dir, os.CopyFS(filepath.Join(dir, "assets"), os.DirFS("assets"))
	}
	_, err := measure(exec.Command(w.path("bin", "gen"), "-case", name, "-n", strconv.Itoa(*count), "-seed", strconv.Itoa(*seed), "-keyed="+strconv.FormatBool(keyed), dir+".partial"))
	if err != nil {
		return "", err
	}
	return dir, os.Rename(dir+".partial", dir)
}
