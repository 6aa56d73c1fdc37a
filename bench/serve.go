package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"
)

var devPeers = pflag.StringArray("dev-peer", nil,
	"for the serve case, `NAME=COMMAND`: a shell command that serves the studio-0.3 project {project},\n"+
		"keeps its files in {out}, and prints what packcook serve --json does; may be repeated")

// browserConnections is how many requests a browser has under way to one server.
const browserConnections = 6

// A devServer is a running process that has said where it listens.
type devServer struct {
	*exec.Cmd
	started      time.Time
	url, catalog string
}

func startServer(command *exec.Cmd) (*devServer, error) {
	s := &devServer{Cmd: command, started: time.Now()}
	printed, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	var listening struct {
		URL     string `json:"url"`
		Binding struct {
			CatalogURL string `json:"catalogUrl"`
		} `json:"binding"`
	}
	line, err := bufio.NewReader(printed).ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &listening)
	}
	if err != nil {
		return nil, errors.Join(err, command.Process.Kill(), command.Wait())
	}
	s.url = listening.URL
	s.catalog = listening.Binding.CatalogURL
	return s, nil
}

// fetch reads an answer, and decodes it into value unless that is nil.
func (s *devServer) fetch(path string, value any) error {
	response, err := http.Get(s.url + path)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", path, response.Status)
	}
	if value != nil {
		return json.UnmarshalRead(response.Body, value)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

// serving times work on a new server, and gives the server's peak.
func serving(command func() *exec.Cmd, work func(*devServer) (time.Duration, error)) trial {
	return func() (sample, error) {
		s, err := startServer(command())
		if err != nil {
			return sample{}, err
		}
		taken, err := work(s)
		_ = s.Process.Signal(os.Interrupt)
		_ = s.Wait() // A peer may end with any status.
		return sample{wall: taken, peakBytes: peakBytes(s.ProcessState)}, err
	}
}

func firstCatalog(s *devServer) (time.Duration, error) {
	err := s.fetch(s.catalog, nil)
	return time.Since(s.started), err
}

// saveToDelta returns the median of some saves, from the start of each write to its event.
func saveToDelta(project string) func(*devServer) (time.Duration, error) {
	return func(s *devServer) (time.Duration, error) {
		response, err := http.Get(s.url + path.Dir(s.catalog) + "/events")
		if err != nil {
			return 0, err
		}
		defer response.Body.Close()
		events := bufio.NewReader(response.Body)
		var samples []sample
		for began := time.Now(); len(samples) < 16 && time.Since(began) < 5*time.Second; {
			pair, err := s.editAndUndo(project, events)
			if err != nil {
				return 0, err
			}
			samples = append(samples, pair...)
		}
		return median(samples, wall), nil
	}
}

// editAndUndo times two saves, which leave the project as it was.
func (s *devServer) editAndUndo(project string, events *bufio.Reader) ([]sample, error) {
	var undo func()
	edited, editErr := s.timeSave(events, func() (err error) {
		undo, err = edit(project)
		return err
	})
	if editErr != nil {
		return nil, editErr
	}
	undone, err := s.timeSave(events, func() error {
		undo()
		return nil
	})
	return []sample{edited, undone}, err
}

func (s *devServer) timeSave(events *bufio.Reader, save func() error) (sample, error) {
	if err := s.fetch(s.catalog, nil); err != nil { // This waits until the server is idle.
		return sample{}, err
	}
	settle()
	start := time.Now()
	err := save()
	for line := ""; err == nil && line != "event: delta\n"; {
		line, err = events.ReadString('\n')
	}
	return sample{wall: time.Since(start)}, err
}

// downloadAll reads every body and artifact as a browser does.
func downloadAll(s *devServer) (time.Duration, error) {
	var snapshot struct {
		Entries []struct {
			URL string `json:"packageUrl"`
		} `json:"entries"`
	}
	if err := s.fetch(s.catalog, &snapshot); err != nil {
		return 0, err
	}
	start := time.Now()
	var downloads errgroup.Group
	downloads.SetLimit(browserConnections)
	for _, row := range snapshot.Entries {
		downloads.Go(func() error { return s.download(row.URL) })
	}
	err := downloads.Wait()
	return time.Since(start), err
}

// download reads a body and its artifacts.
func (s *devServer) download(bodyURL string) error {
	var body struct {
		Assets []struct {
			Artifacts map[string]struct {
				Path string `json:"path"`
			} `json:"artifacts"`
		} `json:"assets"`
	}
	if err := s.fetch(bodyURL, &body); err != nil {
		return err
	}
	for _, asset := range body.Assets {
		for _, artifact := range asset.Artifacts {
			if err := s.fetch(path.Dir(bodyURL)+"/"+artifact.Path, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// serveCommand keeps the server's DDC and cache in a folder of the scratch folder.
func (w workspace) serveCommand(project, folder string, flags ...string) func() *exec.Cmd {
	args := append([]string{
		"serve", "--json", "--listen", "127.0.0.1:0", "--project", project,
		"--project-ddc-root", w.scratch(folder, "ddc"), "--build-cache-root", w.scratch(folder, "cache"),
	}, flags...)
	return func() *exec.Cmd { return w.command("packcook", args...) }
}

func (w workspace) benchmarkServe() error {
	http.DefaultTransport.(*http.Transport).MaxIdleConnsPerHost = browserConnections
	for _, name := range []string{"packs", "textures"} {
		rows, err := w.serveRows(name)
		if err != nil {
			return err
		}
		if err := w.timeRows("`serve`: `"+name+"`", rows); err != nil {
			return err
		}
	}
	return nil
}

func (w workspace) serveRows(name string) ([]row, error) {
	project, err := w.project(name, "current")
	if err != nil {
		return nil, err
	}
	eager := w.serveCommand(project, "eager")
	uncached := w.serveCommand(project, "eager", "--no-cache")
	rows := []row{
		{name: "First Catalog, cold", run: serving(eager, firstCatalog)},
		{name: "First Catalog, after a restart", run: serving(eager, firstCatalog)},
		{name: "Download everything", run: serving(eager, downloadAll)},
		{name: "Save to delta", run: serving(uncached, saveToDelta(project))},
	}
	if name == "textures" {
		lazy := w.serveCommand(project, "lazy", "--readiness", "on-demand")
		return append(rows,
			row{name: "First Catalog, cold, on demand", run: serving(lazy, firstCatalog)},
			row{name: "Download everything, cold, on demand", run: serving(lazy, downloadAll)},
		), nil
	}
	peers, err := w.devPeerRows(name)
	return append(rows, peers...), err
}

func (w workspace) devPeerRows(name string) (rows []row, err error) {
	project, err := w.project(name, "studio-0.3")
	if err != nil {
		return nil, err
	}
	for _, peer := range *devPeers {
		title, script, _ := strings.Cut(peer, "=")
		command := func() *exec.Cmd {
			clean(project, w.scratch("peer"))
			return shell("exec "+script, project, w.scratch("peer"))
		}
		rows = append(rows, row{name: title + ": first Catalog, cold", run: serving(command, firstCatalog)})
	}
	return rows, nil
}
