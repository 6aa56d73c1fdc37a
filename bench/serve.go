package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"
)

var devPeers = pflag.StringArray("dev-peer", nil, "for the serve case, `NAME=COMMAND`: a shell command that serves the studio-0.3 project {project}, keeps its files in {out},\n"+
	"and prints what packcook serve --json does; may be repeated")

// A devServer is a running one.
type devServer struct {
	*exec.Cmd
	started      time.Time
	url, catalog string
}

func startServer(command *exec.Cmd) (*devServer, error) {
	s := &devServer{Cmd: command, started: time.Now()}
	printed, err := command.StdoutPipe()
	if err = cmp.Or(err, command.Start()); err != nil {
		return nil, err
	}
	var listening struct {
		URL     string `json:"url"`
		Binding struct {
			CatalogURL string `json:"catalogUrl"`
		} `json:"binding"`
	}
	line, err := bufio.NewReader(printed).ReadBytes('\n')
	if err = cmp.Or(err, json.Unmarshal(line, &listening)); err != nil {
		return nil, errors.Join(err, command.Process.Kill(), command.Wait())
	}
	s.url, s.catalog = listening.URL, listening.Binding.CatalogURL
	return s, nil
}

// fetch reads an answer, and decodes it into any value.
func (s *devServer) fetch(path string, value any) error {
	response, err := http.Get(s.url + path)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", path, response.Status)
	} else if value != nil {
		return json.UnmarshalRead(response.Body, value)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

// serving times work on a new server, and gives the server's peak.
func serving(command func() *exec.Cmd, work func(*devServer) (time.Duration, error)) func() (sample, error) {
	return func() (sample, error) {
		s, err := startServer(command())
		if err != nil {
			return sample{}, err
		}
		taken, err := work(s)
		_, _ = s.Process.Signal(os.Interrupt), s.Wait() // a peer may end with any status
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
		events, times := bufio.NewReader(response.Body), []time.Duration{}
		timed := func(save func()) {
			err = cmp.Or(err, s.fetch(s.catalog, nil))
			settle()
			start := time.Now()
			save()
			for line := ""; line != "event: delta\n" && err == nil; {
				line, err = events.ReadString('\n')
			}
			times = append(times, time.Since(start))
		}
		for began := time.Now(); len(times) < 16 && (len(times) == 0 || time.Since(began) < 5*time.Second) && err == nil; {
			undo := func() {}
			timed(func() { undo, err = edit(project) })
			timed(undo)
		}
		slices.Sort(times)
		return times[len(times)/2], err
	}
}

// downloadAll reads every body and artifact, six at a time as a browser does.
func downloadAll(s *devServer) (time.Duration, error) {
	var snapshot struct {
		Entries []struct {
			URL string `json:"packageUrl"`
		} `json:"entries"`
	}
	if err := s.fetch(s.catalog, &snapshot); err != nil {
		return 0, err
	}
	start, downloads := time.Now(), new(errgroup.Group)
	downloads.SetLimit(6)
	for _, row := range snapshot.Entries {
		downloads.Go(func() error {
			var body struct {
				Assets []struct {
					Artifacts map[string]struct {
						Path string `json:"path"`
					} `json:"artifacts"`
				} `json:"assets"`
			}
			err := s.fetch(row.URL, &body)
			for _, asset := range body.Assets {
				for _, artifact := range asset.Artifacts {
					err = cmp.Or(err, s.fetch(path.Dir(row.URL)+"/"+artifact.Path, nil))
				}
			}
			return err
		})
	}
	err := downloads.Wait()
	return time.Since(start), err
}

func (w workspace) serveCommand(project, root string, flags ...string) func() *exec.Cmd {
	return func() *exec.Cmd {
		return exec.Command(w.path("bin", "packcook"), append([]string{"serve", "--json", "--listen", "127.0.0.1:0", "--project", project,
			"--project-ddc-root", w.path("scratch", root, "ddc"), "--build-cache-root", w.path("scratch", root, "cache")}, flags...)...)
	}
}

func (w workspace) benchmarkServe() error {
	http.DefaultTransport.(*http.Transport).MaxIdleConnsPerHost = 6
	for _, name := range []string{"packs", "textures"} {
		project, err := w.project(name, "current")
		old, oldErr := w.project(name, "studio-0.3")
		if err = cmp.Or(err, oldErr); err != nil {
			return err
		}
		command := func(root string, flags ...string) func() *exec.Cmd { return w.serveCommand(project, root, flags...) }
		rows := []row{
			{"First Catalog, cold", serving(command("eager"), firstCatalog)},
			{"First Catalog, after a restart", serving(command("eager"), firstCatalog)},
			{"Download everything", serving(command("eager"), downloadAll)},
			{"Save to delta", serving(command("eager", "--no-cache"), saveToDelta(project))},
		}
		if name == "textures" {
			rows = append(rows, row{"First Catalog, cold, on demand", serving(command("lazy", "--readiness", "on-demand"), firstCatalog)},
				row{"Download everything, cold, on demand", serving(command("lazy", "--readiness", "on-demand"), downloadAll)})
		}
		for _, peer := range *devPeers {
			if title, script, _ := strings.Cut(peer, "="); name == "packs" {
				rows = append(rows, row{title + ": first Catalog, cold", serving(func() *exec.Cmd {
					(&contender{project: old}).clean(w.path("scratch", "peer"))
					return shell("exec "+script, old, w.path("scratch", "peer"))
				}, firstCatalog)})
			}
		}
		if err := w.timeRows("`serve`: `"+name+"`", rows); err != nil {
			return err
		}
	}
	return nil
}
