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

const ddcRoot = ".forgeax/ddc/v2"

var serveArgs = []string{"serve", "--json", "--listen", "127.0.0.1:0", "--project-ddc-root", ddcRoot, "--no-cache"}

// serve starts the command, and returns the URL of its Catalog.
func serve(t *testing.T, dir string, flags ...string) (*exec.Cmd, string) {
	command := exec.Command(packcook, slices.Concat(serveArgs, flags)...)
	command.Dir = dir
	return command, listen(t, command)
}

// kill ends a command at once. It does nothing to one that has ended.
func kill(command *exec.Cmd) {
	_ = command.Process.Kill()
	_ = command.Wait()
}

// listen starts a serve command, which lasts no longer than the test, and returns the URL of its Catalog.
func listen(t *testing.T, command *exec.Cmd) string {
	printed := bufio.NewReader(Must(command.StdoutPipe()))
	Check(command.Start())
	t.Cleanup(func() { kill(command) })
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
	dir := t.TempDir()
	random := rand.New(rand.NewPCG(1, 1))
	edit := func(round int) {
		files := Files{}
		for n := range 12 {
			if round == 0 || random.IntN(2) == 0 {
				addTexture(files, fmt.Sprintf("assets/%d.png", n), n, PNG(16<<(n%5), round))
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
		kill(command)
		if round%2 == 0 {
			edit(round + 100)
		}
		command, url = serve(t, dir, "--base", "/game/")
		Run(t, dir, packcook, "gate", "--catalog", url, "--no-cache")
		Check(command.Process.Signal(syscall.SIGTERM))
		if command.Wait() != nil {
			t.Fatalf("it should stop cleanly: %v", command.ProcessState)
		}
	}
	status := Run(t, dir, packcook,
		"ddc", "status", "--project-ddc-root", ddcRoot, "--build-cache-root", "none", "--verify")
	if strings.Contains(status, "failed") || strings.Contains(status, "blocked") {
		t.Error(status)
	}
}
