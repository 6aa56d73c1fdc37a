package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

var serveArgs = []string{"serve", "--json", "--listen", "127.0.0.1:0", "--project-ddc-root", ".forgeax/ddc/v2", "--no-cache"}

// serve starts the command, and returns the URL of its Catalog.
func serve(t *testing.T, dir string, flags ...string) (*exec.Cmd, string) {
	command := exec.Command(packcook, slices.Concat(serveArgs, flags)...)
	command.Dir = dir
	return command, listen(t, command)
}

func listen(t *testing.T, command *exec.Cmd) string {
	printed := bufio.NewReader(Must(command.StdoutPipe()))
	Check(command.Start())
	t.Cleanup(func() { _, _ = command.Process.Kill(), command.Wait() })
	var listening Object
	Check(json.Unmarshal(Must(printed.ReadBytes('\n')), &listening))
	return fmt.Sprint(listening["url"], At(listening, "binding", "catalogUrl"))
}

func get(url string) string {
	response := Must(http.Get(url))
	defer response.Body.Close()
	return string(Must(io.ReadAll(response.Body)))
}

func TestServeAfterAKill(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	edit := func(round int) {
		files := Files{}
		for n := range 12 {
			if name := fmt.Sprintf("assets/%d.png", n); round == 0 || random.IntN(2) == 0 {
				files[name], files[name+".meta.json"] = PNG(16<<(n%5), round), Sidecar(n, "image", "texture", nil)
			}
		}
		files.Write(dir)
	}
	edit(0)
	for round := 1; round <= 30; round++ {
		// The kills fall in the start, in a cook and in a commit.
		command, url := serve(t, dir, "--base", "/game/")
		if round%3 > 0 {
			get(url)
			edit(round)
		}
		time.Sleep(time.Duration(random.IntN(40_000)) * time.Microsecond)
		_, _ = command.Process.Kill(), command.Wait()
		if round%2 == 0 {
			edit(round + 100)
		}
		command, url = serve(t, dir, "--base", "/game/")
		Run(t, dir, packcook, "gate", "--catalog", url, "--no-cache")
		if Check(command.Process.Signal(syscall.SIGTERM)); command.Wait() != nil {
			t.Fatalf("it should stop cleanly: %v", command.ProcessState)
		}
	}
	if status := Run(t, dir, packcook, "ddc", "status", "--project-ddc-root", ".forgeax/ddc/v2", "--build-cache-root", "none", "--verify"); strings.Contains(status, "failed") || strings.Contains(status, "blocked") {
		t.Error(status)
	}
}
