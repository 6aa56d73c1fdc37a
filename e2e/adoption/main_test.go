package adoption

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

const (
	module  = "github.com/packcook/packcook"
	version = "v0.7.0-rc.1"
	archive = "packcook-linux-amd64.tar.gz"
	tarball = "vite-plugin-packcook-0.7.0-rc.1.tgz"
	// programTarball is the npm package that has the program of the archive.
	programTarball = "packcook-linux-x64-0.7.0-rc.1.tgz"
)

// likeRelease is the environment in which Go reuses the packages that tools/release compiled.
var likeRelease = []string{"CGO_ENABLED=0", "GOAMD64=v1", "GOWORK=off", "GOFLAGS=-trimpath -buildvcs=false -modcacherw"}

// shared holds what several tests use.
var shared string

func TestMain(m *testing.M) {
	shared = Must(os.MkdirTemp("", "packcook-adoption-"))
	defer os.RemoveAll(shared)
	m.Run()
}

// start skips a test that cannot run here, and lets the others run side by side.
func start(t *testing.T) {
	if testing.Short() || os.Getenv("BAZEL_TEST") != "" {
		t.Skip("installs programs, and builds for other platforms")
	}
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("runs the release for linux-amd64")
	}
	t.Parallel()
}

// runIn is Run with more variables in the environment.
func runIn(t *testing.T, environment []string, dir string, command ...string) string {
	t.Helper()
	return Run(t, dir, "env", slices.Concat(environment, command)...)
}

// once returns a function that gives a shared folder, which the first test to ask for it fills.
func once(name string, fill func(t *testing.T, dir string)) func(*testing.T) string {
	var first sync.Once
	var filled bool
	return func(t *testing.T) string {
		t.Helper()
		dir := filepath.Join(shared, name)
		first.Do(func() {
			Check(os.Mkdir(dir, 0o777))
			fill(t, dir)
			filled = true
		})
		if !filled {
			t.Fatalf("another test failed to make the %s", name)
		}
		return dir
	}
}

// release holds what tools/release makes of the checkout, and unpacked has its programs.
var release = once("release", func(t *testing.T, dir string) {
	Run(t, shared, filepath.Join(Checkout(), "tools/release"), version, filepath.Base(dir), "linux-amd64", "linux-arm64")
})

var unpacked = once("unpacked", func(t *testing.T, dir string) {
	for _, processor := range []string{"amd64", "arm64"} {
		packed := filepath.Join(release(t), "packcook-linux-"+processor+".tar.gz")
		Run(t, dir, "tar", "-xf", packed, "--one-top-level="+processor)
	}
})

// A program is the start of a command line that runs packcook.
type program []string

func onAMD64(t *testing.T) program { return program{filepath.Join(unpacked(t), "amd64/packcook")} }

func onARM64(t *testing.T) program {
	emulator := filepath.Join(Installed(t, "qemu"), "qemu-aarch64-static")
	return program{emulator, filepath.Join(unpacked(t), "arm64/packcook")}
}

func (p program) run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	return runIn(t, nil, dir, slices.Concat(p, args)...)
}

// cook builds a project from nothing, and returns an output that loads.
func (p program) cook(t *testing.T, project string, flags ...string) Files {
	t.Helper()
	out := t.TempDir()
	p.run(t, project, append([]string{"build", "--no-cache", "--out", out}, flags...)...)
	if len(Load(t, out)) == 0 {
		t.Fatalf("%s has no assets", project)
	}
	return Read(out, false)
}

func (p program) wantVersion(t *testing.T) {
	t.Helper()
	if got := p.run(t, shared, "--version"); got != "packcook "+version+"\n" {
		t.Errorf("--version prints %q, want %s", got, version)
	}
}

// sample returns a project that holds the sample game, outside the checkout.
func sample(t *testing.T) string {
	dir := t.TempDir()
	Read(filepath.Join(Checkout(), "assets"), false).Write(filepath.Join(dir, "assets"))
	return dir
}

// ownGit keeps the user's settings out of git, and lets it reach nothing but files.
var ownGit = []string{"GIT_CONFIG_GLOBAL=", "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file"}

// repository is a new one, since the checkout's own may be shallow, or lack the edits under test.
var repository = once("repository", func(t *testing.T, dir string) {
	CopyCheckout(t, dir)
	const commit = "-c user.name=Test -c user.email=test@example.com commit --message Release"
	for _, args := range []string{"init", "add --all", commit, "tag " + version} {
		runIn(t, ownGit, dir, strings.Fields("git "+args)...)
	}
})
