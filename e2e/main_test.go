package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/packcook/packcook/internal/fixture"
)

var (
	checkout = Must(filepath.Abs(".."))
	packcook string
)

func TestMain(m *testing.M) {
	dir := Must(os.MkdirTemp("", "packcook-e2e-"))
	defer os.RemoveAll(dir)
	packcook = filepath.Join(dir, "packcook")
	if output, err := exec.Command("go", "build", "-o", packcook, "../tools/packcook").CombinedOutput(); err != nil {
		panic(string(output))
	}
	m.Run()
}

func attempt(dir, program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	return string(output), err
}

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	output, err := attempt(dir, program, args...)
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return output
}
