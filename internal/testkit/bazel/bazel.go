// Package bazel drives the offline Bazel of ./bazelw, for the tests and the bench.
//
// It reads Bazel's execution log, so a caller can tell which of packcook's actions ran and which came from a cache.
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
	// Startup has further options for Bazel's server.
	Startup []string
}

// Module returns a MODULE.bazel that takes the rules from a checkout. prebuilt is the attributes of the tag that names
// the toolchain.
func Module(checkout, prebuilt string) string {
	return fmt.Sprintf(`bazel_dep(name = "rules_pack")
local_path_override(module_name = "rules_pack", path = %q)
use_extension("@rules_pack//rules:extensions.bzl", "packcook").prebuilt(%s)
`, checkout, prebuilt)
}

// Command returns a run of Bazel.
func (w Workspace) Command(args ...string) *exec.Cmd {
	startup := []string{"--output_base", w.OutputBase, "--max_idle_secs=600"}
	command := exec.Command(filepath.Join(w.Checkout, "bazelw"), slices.Concat(startup, w.Startup, args)...)
	command.Dir = w.Dir
	command.Env = append(os.Environ(), "USE_BAZEL_VERSION="+w.Version)
	return command
}

// Close stops the server and deletes the output base, which has read-only folders.
func (w Workspace) Close() error { return w.Command("clean", "--expunge").Run() }

// A Spawn is one of packcook's actions or a test, as the execution log has it.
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
	_ = os.Remove(log) // A command that fails early writes none, and must not find the last one's.
	logging := []string{verb, "--execution_log_json_file", log, "--noexecution_log_sort"}
	output, runErr := w.Command(slices.Concat(logging, args)...).CombinedOutput()
	spawns, logErr := readSpawns(log)
	return Run{Output: string(output), Spawns: spawns}, errors.Join(runErr, logErr)
}

// readSpawns returns the Spawns in an execution log. A log that is absent has none.
func readSpawns(log string) (spawns []Spawn, err error) {
	data, _ := os.ReadFile(log)
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var spawn Spawn
		if err := decoder.Decode(&spawn); err != nil {
			return spawns, err
		}
		if strings.HasPrefix(spawn.Mnemonic, "Pack") || spawn.Mnemonic == "TestRunner" {
			spawns = append(spawns, spawn)
		}
	}
	return spawns, nil
}

// Count returns how many actions of a mnemonic ran, and how many came from a cache.
func (r Run) Count(mnemonic string) (ran, hits int) {
	for _, spawn := range r.Spawns {
		if spawn.Mnemonic != mnemonic {
			continue
		}
		if spawn.CacheHit {
			hits++
		} else {
			ran++
		}
	}
	return ran, hits
}
