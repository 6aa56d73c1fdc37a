package windows

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/packcook/packcook/internal/driver/server/watch"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// A server is a running serve command.
type server struct{ url, catalogPath string }

func (g game) serve(roots ...string) server {
	args := strings.Fields("serve --json --listen 127.0.0.1:0 --project-ddc-root .forgeax/ddc/v2 --build-cache-root")
	command := exec.Command(packcook, slices.Concat(args, []string{g.cache}, roots)...)
	command.Dir = g.dir
	printed := bufio.NewReader(Must(command.StdoutPipe()))
	Check(command.Start())
	g.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	listening := decode(Must(printed.ReadString('\n')))
	go func() { _, _ = io.Copy(io.Discard, printed) }()
	s := server{url: listening["url"].(string), catalogPath: At(listening, "binding", "catalogUrl").(string)}
	s.get(s.catalogPath) // It waits for the first pass.
	return s
}

func (s server) get(path string) string {
	response := Must(http.Get(s.url + path))
	defer response.Body.Close()
	return string(Must(io.ReadAll(response.Body)))
}

// want checks that the body of an asset has a text.
func (s server) want(t *testing.T, n int, text string) {
	t.Helper()
	catalog := s.get(s.catalogPath)
	for _, row := range decode(catalog)["entries"].([]any) {
		if At(row, "guid") == GUID(n) && strings.Contains(s.get(At(row, "packageUrl").(string)), text) {
			return
		}
	}
	t.Errorf("asset %d does not have %q: %s", n, text, catalog)
}

func prop(n int, text string) string { return Pack(Asset(n, "prop", Object{"text": text})) }

// These are two ways in which editors save, once the new content is in a temporary file. Neither tries again.
func renameOver(temporary, name string) error { return os.Rename(temporary, name) }

func renameAside(temporary, name string) error {
	if err := os.Rename(name, temporary+".old~"); err != nil {
		return err
	}
	if err := os.Rename(temporary, name); err != nil {
		return err
	}
	return os.Remove(temporary + ".old~")
}

func TestSavesByRenameWhileServing(t *testing.T) {
	g := newGame(t, Files{"assets/a.pack.json": prop(1, "first")})
	s := g.serve()
	name := g.name("assets/a.pack.json")
	save := func(text string, replace func(temporary, name string) error) {
		temporary := name + "." + text + "~"
		Check(os.WriteFile(temporary, []byte(prop(1, text)), 0o666))
		Check(replace(temporary, name))
	}
	// These come while the last one is being read.
	for i := range 300 {
		save(fmt.Sprint("aside", i), renameAside)
		time.Sleep(time.Duration(i%8) * time.Millisecond)
	}
	s.want(t, 1, "aside299")
	for i := range 10 {
		save(fmt.Sprint("over", i), renameOver)
		s.want(t, 1, fmt.Sprint("over", i))
	}
}

// Any handle makes this way of saving fail, so the watcher must have none.
func TestScansDenyNoSave(t *testing.T) {
	g := newGame(t, Files{"a.png": ""})
	watcher := watch.New(g.dir, true)
	defer watcher.Close()
	watcher.Cover([]string{g.dir}, func(string) bool { return false })
	saved := make(chan error)
	go func() {
		var err error
		for i := 0; i < 300 && err == nil; i++ {
			Files{"a.png~": fmt.Sprint(i)}.Write(g.dir)
			err = renameOver(g.name("a.png~"), g.name("a.png"))
		}
		saved <- err
	}()
	for {
		select {
		case err := <-saved:
			Check(err)
			return
		default:
			watcher.Scan()
		}
	}
}

func TestWindowsReportsASaveDeepInARoot(t *testing.T) {
	g := newGame(t, Files{"assets/a.png": ""})
	watcher := watch.New(g.dir, true)
	defer watcher.Close()
	watcher.Cover([]string{g.name("assets")}, func(string) bool { return false })
	hintComes := func(within time.Duration) bool {
		select {
		case <-watcher.Hints:
			return true
		case <-time.After(within):
			return false
		}
	}
	// The folder is a new one, since Wine reports on no other below a root.
	Files{"assets/props/b.png": ""}.Write(g.dir)
	if !hintComes(time.Minute) {
		t.Fatal("no hint came for a new folder")
	}
	for hintComes(200 * time.Millisecond) {
		t.Log("that had one more hint")
	}
	Files{"assets/props/b.png": "edited"}.Write(g.dir)
	if !hintComes(time.Minute) {
		t.Error("no hint came for a save in it")
	}
}

func TestServingARootOnAnotherDrive(t *testing.T) {
	g := newGame(t, Files{"assets/a.pack.json": prop(1, "first")})
	other := library(t)
	s := g.serve("assets", other)
	Check(os.WriteFile(filepath.Join(other, "p.pack.json"), []byte(prop(4, "edited")), 0o666))
	s.want(t, 4, "edited")
}
