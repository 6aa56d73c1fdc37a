package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The scenarios are the kinds of build that are timed.
const (
	cold = iota
	noChange
	oneEdit
	scenarios
)

// A contender is one program on one project.
type contender struct {
	name    string
	project string
	// command returns what to run for a scenario, with all its files under scratch, or nil to skip it.
	command func(scenario int, scratch string) *exec.Cmd
	samples [scenarios][]sample
}

// A field is the contenders on one project.
type field struct {
	yardstick *contender
	packcook  []*contender
	// peer may be nil.
	peer *contender
}

func (f field) all() []*contender {
	all := append([]*contender{f.yardstick}, f.packcook...)
	if f.peer != nil {
		all = append(all, f.peer)
	}
	return all
}

func (w workspace) field(name string) (f field, err error) {
	oldProject, err := w.project(name, "studio-0.3")
	if err != nil {
		return f, err
	}
	f.yardstick = w.yardstick(oldProject)
	if *peer != "" && name != "scripts" { // The 0.3 engine has no scripts.
		command := func(_ int, scratch string) *exec.Cmd { return shell(*peer, oldProject, filepath.Join(scratch, "out")) }
		f.peer = &contender{name: "peer", project: oldProject, command: command}
	}
	for _, target := range *targets {
		project, err := w.project(name, target)
		if err != nil {
			return f, err
		}
		f.packcook = append(f.packcook, w.packcook(project, target))
	}
	if _, err := exec.LookPath("node"); err == nil && name == "scripts" {
		f.packcook = append(f.packcook, w.packcook(oldProject, "current", "--js", "node"))
	}
	return f, nil
}

// shell gives the two paths to a script as arguments, so that they need no quoting.
func shell(script, project, out string) *exec.Cmd {
	script = strings.NewReplacer("{project}", `"$1"`, "{out}", `"$2"`).Replace(script)
	return exec.Command("sh", "-c", script, "sh", project, out)
}

func (w workspace) yardstick(project string) *contender {
	command := func(scenario int, scratch string) *exec.Cmd {
		mode, applies := map[int]string{cold: "cold", noChange: "noop"}[scenario]
		if !applies {
			return nil
		}
		return w.command("yardstick", mode, filepath.Join(project, "assets"), filepath.Join(scratch, "out"))
	}
	return &contender{name: "yardstick", project: project, command: command}
}

func (w workspace) packcook(project, target string, flags ...string) *contender {
	command := func(_ int, scratch string) *exec.Cmd {
		args := []string{
			"build", "--project", project, "--target", target,
			"--out", filepath.Join(scratch, "out"), "--build-cache-root", filepath.Join(scratch, "cache"),
		}
		return w.command("packcook", append(args, flags...)...)
	}
	name := strings.Join(append([]string{"packcook", target}, flags...), " ")
	return &contender{name: name, project: project, command: command}
}

// benchmarkBuilds interleaves the contenders, so that a busy spell falls on all of them.
func (w workspace) benchmarkBuilds(name string) error {
	f, err := w.field(name)
	if err != nil {
		return err
	}
	for range *runs {
		for _, c := range f.all() {
			if err := c.run(w.scratch()); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
	}
	f.print(name)
	return nil
}

// run takes one sample of each scenario.
func (c *contender) run(scratch string) error {
	if err := os.MkdirAll(scratch, 0o777); err != nil {
		return err
	}
	defer clean(c.project, scratch)
	for scenario := range scenarios {
		command := c.command(scenario, scratch)
		if command == nil {
			continue
		}
		build := trial(func() (sample, error) { return measure(command) })
		if scenario == oneEdit {
			build = afterEdit(c.project, build)
		} else {
			settle()
		}
		taken, err := build()
		if err != nil {
			return err
		}
		c.samples[scenario] = append(c.samples[scenario], taken)
	}
	return nil
}

// clean removes the scratch folder, and whatever a peer left in the project, such as a cache that would warm its next
// cold run.
func clean(project, scratch string) {
	os.RemoveAll(scratch)
	entries, _ := os.ReadDir(project)
	for _, entry := range entries {
		if entry.Name() != "assets" {
			os.RemoveAll(filepath.Join(project, entry.Name()))
		}
	}
}
