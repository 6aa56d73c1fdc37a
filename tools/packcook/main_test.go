package main

import (
	"errors"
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
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
	})
}

// expectStatus is the script command `status N ARGS...`, which runs packcook and expects that exit status.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if exit, failed := errors.AsType[*exec.ExitError](ts.Exec("packcook", args[1:]...)); failed {
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d", status)
	}
}

// generation writes a project in which every texture depends on the seed.
func generation(dir string, seed int) {
	files := Files{}
	for n := range 24 {
		name := fmt.Sprintf("assets/%d.png", n)
		files[name] = PNG(16<<(n%5), seed)
		files[name+".meta.json"] = Sidecar(n, "image", "texture", nil)
	}
	files.Write(dir)
}

// buildIn returns a build that starts after some shell commands.
func buildIn(dir string, shell string, args ...string) *exec.Cmd {
	script := shell + `exec packcook build --build-cache-root cache "$@"`
	command := exec.Command("sh", append([]string{"-c", script, "sh"}, args...)...)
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

// awaitLedger returns at one moment of a running build: once the ledger, which grows as files go in, has some size.
// It also returns if the build has finished first.
func awaitLedger(dir string, size int64) {
	stat := func(name string) os.FileInfo { return Must(os.Stat(filepath.Join(dir, name))) }
	for stat("dist/.packcook.ledger").Size() < size {
		if !stat("dist/pack-index.json").ModTime().Before(stat("assets/0.png").ModTime()) {
			return
		}
		time.Sleep(50 * time.Microsecond)
	}
}

// Publication is all or nothing, at whatever moment a build is stopped.
func TestKillAndInterrupt(t *testing.T) {
	dir := t.TempDir()
	random := rand.New(rand.NewPCG(1, 1))
	generation(dir, 0)
	Check(buildIn(dir, "").Run())
	stopped := map[syscall.Signal]int{}
	for round := 1; round <= 16 || len(stopped) < 2 && round < 200; round++ {
		before := Read(filepath.Join(dir, "dist"), true)
		generation(dir, round)
		signal := []syscall.Signal{syscall.SIGKILL, syscall.SIGINT}[round%2]
		command := buildIn(dir, "")
		Check(command.Start())
		ledgerSize := int64(len(before[".packcook.ledger"]))
		awaitLedger(dir, ledgerSize+1+random.Int64N(ledgerSize-1))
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

// A full disk loses no generation and damages no cache.
// A limit on file size fails writes as a full disk does, and needs no privilege.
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
