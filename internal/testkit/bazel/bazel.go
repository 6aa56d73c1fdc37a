// Package bazel drives the offline Bazel of ./bazelw, for the tests and the bench.
package bazel

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Workspace is a folder with its own Bazel server.
type Workspace struct {
	// Checkout is packcook's own, which has the launcher.
	Checkout        string
	Dir, OutputBase string
	// Version is Bazel's, if it is not the pinned one.
	Version string
	Startup []string
}

// Module returns a MODULE.bazel that takes the rules from a checkout, and the toolchain from the attributes of a prebuilt tag.
func Module(checkout, prebuilt string) string {
	return fmt.Sprintf(`bazel_dep(name = "rules_pack")
local_path_override(module_name = "rules_pack", path = %q)
use_extension("@rules_pack//rules:extensions.bzl", "packcook").prebuilt(%s)
`, checkout, prebuilt)
}

// Command returns a run of Bazel.
func (w Workspace) Command(args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(w.Checkout, "bazelw"), slices.Concat([]string{"--output_base", w.OutputBase, "--max_idle_secs=600"}, w.Startup, args)...)
	command.Dir, command.Env = w.Dir, append(os.Environ(), "USE_BAZEL_VERSION="+w.Version)
	return command
}

// Close stops the server and deletes the output base, which has read-only folders.
func (w Workspace) Close() error { return w.Command("clean", "--expunge").Run() }

// A Spawn is one of packcook's actions, as the execution log has it.
type Spawn struct {
	Mnemonic, Runner     string
	CacheHit             bool
	CommandArgs          []string
	EnvironmentVariables []struct{ Name, Value string }
	Inputs               []struct{ Path string }
	ListedOutputs        []string
}

// A Run is what one command printed and did.
type Run struct {
	Output string
	Spawns []Spawn
}

// Run runs build, test or run with an execution log.
func (w Workspace) Run(verb string, args ...string) (Run, error) {
	log := filepath.Join(w.OutputBase, "execution.json")
	_ = os.Remove(log) // a command that fails early writes none
	output, err := w.Command(append([]string{verb, "--execution_log_json_file", log, "--noexecution_log_sort"}, args...)...).CombinedOutput()
	run := Run{Output: string(output)}
	data, _ := os.ReadFile(log)
	for spawns := json.NewDecoder(bytes.NewReader(data)); spawns.More(); {
		var spawn Spawn
		if fault := spawns.Decode(&spawn); fault != nil {
			return run, errors.Join(err, fault)
		} else if strings.HasPrefix(spawn.Mnemonic, "Pack") {
			run.Spawns = append(run.Spawns, spawn)
		}
	}
	return run, err
}

// Count returns how many actions of a mnemonic ran, and how many came from a cache.
func (r Run) Count(mnemonic string) (ran, hits int) {
	for _, spawn := range r.Spawns {
		if spawn.Mnemonic == mnemonic && spawn.CacheHit {
			hits++
		} else if spawn.Mnemonic == mnemonic {
			ran++
		}
	}
	return ran, hits
}
