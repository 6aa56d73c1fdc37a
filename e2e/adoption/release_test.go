package adoption

import (
	"debug/buildinfo"
	"debug/elf"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func wantNames(t *testing.T, files Files, want ...string) {
	t.Helper()
	if got := slices.Sorted(maps.Keys(files)); !slices.Equal(got, want) {
		t.Errorf("there are %q, want %q", got, want)
	}
}

func TestReleaseArchive(t *testing.T) {
	start(t)
	wantNames(t, Read(release(t), true), "checksums.txt", archive,
		"packcook-linux-arm64-0.7.0-rc.1.tgz", "packcook-linux-arm64.tar.gz", programTarball, tarball)
	checked := Run(t, release(t), "sha256sum", "--check", "--strict", "checksums.txt")
	if strings.Count(checked, ": OK") != 5 {
		t.Errorf("the checksums should cover five files:\n%s", checked)
	}
	packcook := onAMD64(t)
	packcook.wantVersion(t)
	packcook.cook(t, sample(t))

	binary := Must(elf.Open(packcook[0]))
	defer binary.Close()
	if binary.Section(".interp") != nil {
		t.Error("the binary needs a dynamic loader")
	}
	files := Read(filepath.Dir(packcook[0]), true)
	info := Must(buildinfo.ReadFile(packcook[0]))
	wantNames(t, files, "LICENSE", "NOTICES", "packcook")
	// Two of these are licences of other code inside a module.
	notices := []string{info.GoVersion + "/LICENSE", "Fabrice Bellard", "/zstd/internal/xxhash/LICENSE"}
	for _, dependency := range info.Deps {
		notices = append(notices, dependency.Path+"@"+dependency.Version+"/")
	}
	for _, notice := range notices {
		if !strings.Contains(files["NOTICES"], notice) {
			t.Errorf("NOTICES lacks %s", notice)
		}
	}
	goFolders := strings.TrimSpace(Run(t, shared, "go", "env", "GOROOT", "GOMODCACHE"))
	for _, folder := range append(strings.Split(goFolders, "\n"), Checkout()) {
		if strings.Contains(files["NOTICES"], folder+"/") {
			t.Errorf("NOTICES names this machine's %s", folder)
		}
	}
}

// cooked returns how many declarations of the sample a build cache did not spare.
func (p program) cooked(t *testing.T, cache string) int {
	var result struct{ Cooked int }
	Check(json.Unmarshal([]byte(p.run(t, sample(t), "build", "--json", "--build-cache-root", cache)), &result))
	return result.Cooked
}

func TestReleaseFollowsOnlyItsSources(t *testing.T) {
	start(t)
	original := Read(release(t), true)
	clone := t.TempDir()
	runIn(t, ownGit, clone, "git", "clone", repository(t), ".")
	releaseClone := func() string {
		out := t.TempDir()
		elsewhere := []string{"TZ=Asia/Tokyo", "GOAMD64=v2", "GOFLAGS=-tags=noasm"}
		runIn(t, elsewhere, clone, "tools/release", version[1:], out, "linux-amd64")
		return out
	}
	again := Read(releaseClone(), true)
	for _, name := range []string{archive, programTarball, tarball} {
		if again[name] != original[name] {
			t.Errorf("from another folder, time and environment, %s has other bytes", name)
		}
	}

	cache := t.TempDir()
	all := onAMD64(t).cooked(t, cache)
	if cooked := onARM64(t).cooked(t, cache); all == 0 || cooked != 0 {
		t.Errorf("amd64 cooked %d and arm64 %d more; they should share a cache", all, cooked)
	}

	// Few packages depend on this embedded file, so little is compiled again.
	const page = "internal/release/report/page.html"
	Files{page: string(Must(os.ReadFile(filepath.Join(clone, page)))) + "\n"}.Write(clone)
	edited := releaseClone()
	Run(t, edited, "tar", "-xf", archive)
	if cooked := (program{filepath.Join(edited, "packcook")}).cooked(t, cache); cooked != all {
		t.Errorf("another program of the same version cooked %d, want all %d", cooked, all)
	}
}

func TestReleaseRefusesBadArguments(t *testing.T) {
	start(t)
	dir := t.TempDir()
	earlier := Files{"used/checksums.txt": "earlier"}
	earlier.Write(dir)
	for args, want := range map[string]string{
		"1.2.3":                 "usage:",
		"1.2 out":               "1.2 is not a version",
		"1.2.3 out plan9-amd64": "plan9-amd64 is not one of",
		"1.2.3 used":            "used is not empty",
	} {
		output, err := Attempt(dir, filepath.Join(Checkout(), "tools/release"), strings.Fields(args)...)
		if err == nil || !strings.Contains(output, want) {
			t.Errorf("tools/release %s should fail with %q: %v\n%s", args, want, err, output)
		}
	}
	Same(t, "after the refusals", Read(dir, true), earlier)
}
