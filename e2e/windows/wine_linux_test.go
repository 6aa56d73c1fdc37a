package windows

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/internal/testkit/wine"
)

func TestUnderWine(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("Wine runs programs for its own processor")
	}
	machine := wine.Start(t)
	program := filepath.Join(t.TempDir(), "packcook.exe")
	goForWindows := slices.Concat(machine.Environment, []string{
		"GOOS=windows", "CGO_ENABLED=0", "GOFLAGS=-trimpath -buildvcs=false",
		"PACKCOOK_EXE=Z:" + program, `PACKCOOK_OTHER_DRIVE=D:\`, "WINEPATH=Z:" + Installed(t, "windows-node"), "go",
	})
	run := func(args ...string) string { return Run(t, Checkout(), "env", slices.Concat(goForWindows, args)...) }
	run("build", "-ldflags=-s -w", "-o", program, "./tools/packcook")
	printed := run("test", "-v", "-vet=off", "-count=1", "-p=1", "-timeout=5m", "-exec", machine.Loader,
		"./e2e/windows", "./internal/sys/paths")
	t.Log(printed)
	if strings.Contains(strings.ToLower(printed), "skip") || strings.Contains(printed, "no test") {
		t.Error("some tests did not run")
	}
}
