package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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
	// trials has nil for a scenario that does not apply. Each keeps all its files in the scratch folder.
	trials [scenarios]trial
	// rounds is how many samples to take of each scenario.
	rounds int
	// mayFail says that it is another tool, which may refuse some art. Its row then says so.
	mayFail bool
	// rivals are those that this one's times are given as ratios to.
	rivals []*contender
	// weighed says to measure the output on the wire, which gives wireBytes.
	weighed   bool
	wireBytes int64
	samples   [scenarios][]sample
}

// running is a trial of a command.
func running(command func() *exec.Cmd) trial {
	return func() (sample, error) { return measure(command()) }
}

// rebuilding returns a contender that runs the same command in every scenario.
func rebuilding(name, project string, command func() *exec.Cmd) *contender {
	build := running(command)
	trials := [scenarios]trial{cold: build, noChange: build, oneEdit: afterEdit(project, build)}
	return &contender{name: name, project: project, trials: trials, rounds: *runs}
}

// shell gives the two paths to a script as arguments, so that they need no quoting.
func shell(script, project, out string) *exec.Cmd {
	script = strings.NewReplacer("{project}", `"$1"`, "{out}", `"$2"`).Replace(script)
	return exec.Command("sh", "-c", script, "sh", project, out)
}

func (w workspace) yardstick(project string) *contender {
	run := func(mode string) trial {
		assets := filepath.Join(project, "assets")
		return running(func() *exec.Cmd { return w.command("yardstick", mode, assets, w.scratch("out")) })
	}
	trials := [scenarios]trial{cold: run("cold"), noChange: run("noop")}
	return &contender{name: "yardstick", project: project, trials: trials, rounds: *runs}
}

func (w workspace) peer(project string) *contender {
	c := rebuilding("peer", project, func() *exec.Cmd { return shell(*peer, project, w.scratch("out")) })
	c.rounds = *peerRuns
	c.mayFail = true
	return c
}

// building returns a contender for a build of packcook, be it this checkout's or another.
func (w workspace) building(name, program, project, target string, flags ...string) *contender {
	args := []string{
		"build", "--project", project, "--target", target,
		"--out", w.scratch("out"), "--build-cache-root", w.scratch("cache"),
	}
	name = strings.Join(slices.Concat([]string{name, target}, flags), " ")
	return rebuilding(name, project, func() *exec.Cmd { return exec.Command(program, slices.Concat(args, flags)...) })
}

// packcook returns this checkout's contender, and after it that of --baseline, if there is one.
func (w workspace) packcook(project, target string, rivals []*contender, flags ...string) []*contender {
	ours := w.building("packcook", w.path("bin", "packcook"), project, target, flags...)
	ours.rivals = rivals
	if *baseline == "" {
		return []*contender{ours}
	}
	return []*contender{ours, w.building("baseline", *baseline, project, target, flags...)}
}

// benchmarkBuilds times a generated project.
func (w workspace) benchmarkBuilds(name string) error {
	oldProject, err := w.project(name, "studio-0.3")
	if err != nil {
		return err
	}
	rivals := []*contender{w.yardstick(oldProject)}
	if *peer != "" && name != "scripts" { // The 0.3 engine has no scripts.
		rivals = append(rivals, w.peer(oldProject))
	}
	var ours []*contender
	for _, target := range *targets {
		project, err := w.project(name, target)
		if err != nil {
			return err
		}
		ours = append(ours, w.packcook(project, target, rivals)...)
	}
	if _, err := exec.LookPath("node"); err == nil && name == "scripts" {
		ours = append(ours, w.packcook(oldProject, "current", nil, "--js", "node")...)
	}
	return w.race(name, slices.Concat(ours, rivals))
}

// race interleaves the contenders, so that a busy spell falls on all of them, and prints their table.
func (w workspace) race(name string, contenders []*contender) error {
	for round := range max(*runs, *peerRuns) {
		for _, c := range contenders {
			if round >= c.rounds {
				continue
			}
			err := w.runRound(c)
			if err != nil && !c.mayFail {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			if err != nil {
				fmt.Fprintf(os.Stderr, "bench: %s cannot build %s: %v\n", c.name, name, err)
				c.rounds = 0
			}
		}
	}
	printContenders(name, contenders)
	return nil
}

// runRound takes one sample of each scenario.
func (w workspace) runRound(c *contender) error {
	if err := os.MkdirAll(w.scratch(), 0o777); err != nil {
		return err
	}
	defer clean(c.project, w.scratch())
	for scenario, run := range c.trials {
		if run == nil {
			continue
		}
		settle()
		taken, err := run()
		if err == nil && c.weighed && c.wireBytes == 0 {
			c.wireBytes, err = weigh(w.scratch("out"))
		}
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
