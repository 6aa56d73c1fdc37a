package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/internal/testkit/nginx"
)

func TestASecondCheckoutCooksNoTexture(t *testing.T) {
	url, stop, err := nginx.Start(filepath.Join(Installed(t, "nginx"), "nginx"), t.TempDir())
	Check(err)
	defer stop()
	first, second := t.TempDir(), t.TempDir()
	Run(t, Checkout(), "go", "run", "./bench/gen", "-case", "textures", "-n", "6", first)
	Read(first, true).Write(second)
	build := func(dir, want string, flags ...string) Files {
		args := append([]string{"build", "--build-cache-root", "cache", "--remote-cache", url}, flags...)
		args = append(args, "--remote-timeout", "10m") // On a busy machine, cooks must still not outrun the server.
		output := Run(t, dir, packcook, args...)
		if !strings.Contains(output, want) || strings.Contains(output, "warning") {
			t.Fatalf("want %q, got %s", want, output)
		}
		return Read(filepath.Join(dir, "dist"), true)
	}
	cooked := build(first, "(6 cooked, 0 cached)", "--remote-upload")
	Same(t, "the two checkouts", build(second, "(0 cooked, 0 cached, 6 remote)"), cooked)
}
