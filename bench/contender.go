package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The kinds of build that are timed.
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

func (w workspace) contenders(name string) (yardstick, rival *contender, packcook []*contender, err error) {
	project, err := w.project(name, "studio-0.3")
	if err != nil {
		return nil, nil, nil, err
	}
	yardstick = &contender{name: "yardstick", project: project, command: func(scenario int, scratch string) *exec.Cmd {
		if scenario == oneEdit {
			return nil
		}
		return exec.Command(w.path("bin", "yardstick"), [...]string{"cold", "noop"}[scenario], filepath.Join(project, "assets"), filepath.Join(scratch, "out"))
	}}
	if *peer != "" && name != "scripts" { // the 0.3 engine has none
		rival = &contender{name: "peer", project: project, command: func(_ int, scratch string) *exec.Cmd {
			return shell(*peer, project, filepath.Join(scratch, "out"))
		}}
	}
	for _, target := range *targets {
		project, err := w.project(name, target)
		if err != nil {
			return nil, nil, nil, err
		}
		packcook = append(packcook, w.packcook(project, target))
	}
	if _, err := exec.LookPath("node"); err == nil && name == "scripts" {
		packcook = append(packcook, w.packcook(project, "current", "--js", "node"))
	}
	return yardstick, rival, packcook, nil
}

func shell(script, project, out string) *exec.Cmd {
	return exec.Command("sh", "-c", strings.NewReplacer("{project}", `"$1"`, "{out}", `"$2"`).Replace(script), "sh", project, out)
}

func (w workspace) packcook(project, target string, flags ...string) *contender {
	return &contender{name: strings.Join(append([]string{"packcook", target}, flags...), " "), project: project, command: func(_ int, scratch string) *exec.Cmd {
		return exec.Command(w.path("bin", "packcook"), append([]string{"build", "--project", project, "--target", target,
			"--out", filepath.Join(scratch, "out"), "--build-cache-root", filepath.Join(scratch, "cache")}, flags...)...)
	}}
}

// benchmark interleaves the contenders, so that a busy spell falls on all of them.
func (w workspace) benchmark(name string) error {
	yardstick, rival, packcook, err := w.contenders(name)
	if err != nil {
		return err
	}
	all := append([]*contender{yardstick}, packcook...)
	if rival != nil {
		all = append(all, rival)
	}
	for range *runs {
		for _, c := range all {
			if err := c.run(w.path("scratch")); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
	}
	report(name, all, yardstick, rival)
	return nil
}

func (c *contender) run(scratch string) error {
	if err := os.MkdirAll(scratch, 0o777); err != nil {
		return err
	}
	defer c.clean(scratch)
	for scenario := range scenarios {
		command := c.command(scenario, scratch)
		if command == nil {
			continue
		}
		if scenario == oneEdit {
			undo, err := edit(c.project)
			if err != nil {
				return err
			}
			defer undo()
		}
		settle()
		taken, err := measure(command)
		if err != nil {
			return err
		}
		c.samples[scenario] = append(c.samples[scenario], taken)
	}
	return nil
}

// clean also removes whatever a peer left in the project, such as a cache that would warm its next cold run.
func (c *contender) clean(scratch string) {
	os.RemoveAll(scratch)
	entries, _ := os.ReadDir(c.project)
	for _, entry := range entries {
		if entry.Name() != "assets" {
			os.RemoveAll(filepath.Join(c.project, entry.Name()))
		}
	}
}
