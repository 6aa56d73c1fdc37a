package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"packcook": main}) }

// TestScripts runs each script in a folder that has the sample game as assets/.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("XDG_CACHE_HOME", filepath.Join(env.WorkDir, "cache"))
			Read("../../assets", false).Write(filepath.Join(env.WorkDir, "assets"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// status N ARGS...: runs packcook and expects that exit status.
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				status := 0
				if exit, failed := ts.Exec("packcook", args[1:]...).(*exec.ExitError); failed { //nolint:errorlint // Exec does not wrap
					status = exit.ExitCode()
				}
				if strconv.Itoa(status) != args[0] {
					ts.Fatalf("exit status %d", status)
				}
			},
		},
	})
}

// generation writes a project in which every texture depends on the seed.
func generation(dir string, seed int) {
	files := Files{}
	for n := range 24 {
		name := fmt.Sprintf("assets/%d.png", n)
		files[name], files[name+".meta.json"] = PNG(16<<(n%5), seed), Sidecar(n, "image", "texture", nil)
	}
	files.Write(dir)
}

func buildIn(dir string, shell string, args ...string) *exec.Cmd {
	command := exec.Command("sh", append([]string{"-c", shell + `exec packcook build --build-cache-root cache "$@"`, "sh"}, args...)...)
	command.Dir = dir
	return command
}

// recovers expects the output to load as one whole generation, and the next build to need no cleaning.
func recovers(t *testing.T, dir, previousIndex string) {
	t.Helper()
	out := filepath.Join(dir, "dist")
	Load(t, out)
	index := Read(out, false)["pack-index.json"]
	if output, err := buildIn(dir, "").CombinedOutput(); err != nil || strings.Contains(string(output), "warning") {
		t.Fatalf("the next build: %v\n%s", err, output)
	}
	Check(os.RemoveAll(filepath.Join(dir, "cold")))
	Check(buildIn(dir, "", "--no-cache", "--out", "cold").Run())
	want := Read(filepath.Join(dir, "cold"), true)
	Same(t, "the next build", Read(out, true), want)
	if index != previousIndex && index != want["pack-index.json"] {
		t.Fatal("the index was of neither generation")
	}
}

// Promise 5.
func TestKillAndInterrupt(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	generation(dir, 0)
	Check(buildIn(dir, "").Run())
	stopped := map[syscall.Signal]int{}
	for round := 1; round <= 16 || len(stopped) < 2 && round < 200; round++ {
		before := Read(filepath.Join(dir, "dist"), true)
		generation(dir, round)
		signal, command := []syscall.Signal{syscall.SIGKILL, syscall.SIGINT}[round%2], buildIn(dir, "")
		Check(command.Start())
		// The ledger grows as files go in, so its size picks a moment of the build.
		size := int64(len(before[".packcook.ledger"]))
		for stopAt := size + 1 + random.Int64N(size-1); Must(os.Stat(filepath.Join(dir, "dist/.packcook.ledger"))).Size() < stopAt &&
			Must(os.Stat(filepath.Join(dir, "dist/pack-index.json"))).ModTime().Before(Must(os.Stat(filepath.Join(dir, "assets/0.png"))).ModTime()); {
			time.Sleep(50 * time.Microsecond)
		}
		_ = command.Process.Signal(signal)
		if command.Wait() != nil {
			stopped[signal]++
		}
		if command.ProcessState.ExitCode() == exitInterrupted {
			Same(t, "after an interrupt", Read(filepath.Join(dir, "dist"), true), before)
		}
		recovers(t, dir, before["pack-index.json"])
	}
	if len(stopped) < 2 {
		t.Errorf("too few builds were stopped in time: %v", stopped)
	}
}

// Promises 5 and 6. A limit on file size fails writes as a full disk does, and needs no privilege.
func TestFullDisk(t *testing.T) {
	dir := t.TempDir()
	generation(dir, 0)
	Check(buildIn(dir, "").Run())
	failed, warned := 0, 0
	for seed, blocks := range []int{0, 1, 8, 20, 100, 300, 512, 513} { // of 512 bytes; the largest texture is 512
		before := Read(filepath.Join(dir, "dist"), true)
		generation(dir, seed+1)
		output, err := buildIn(dir, fmt.Sprintf("ulimit -f %d; ", blocks)).CombinedOutput()
		if err != nil && !strings.Contains(string(output), "file too large [output-write-failed]") {
			t.Fatalf("%d blocks: %v\n%s", blocks, err, output)
		}
		if err != nil {
			failed++
		} else {
			warned += strings.Count(string(output), "build-cache-degraded")
		}
		recovers(t, dir, before["pack-index.json"])
	}
	if failed != 6 || warned < 1 || warned > 2 {
		t.Errorf("%d builds failed, and the rest gave %d warnings", failed, warned)
	}
}
