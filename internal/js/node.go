package js

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// FindNode returns the Node program that a name starts, or for "" the one that `node` starts, with its version.
//
// A version manager installs `node` as a shim, which needs the user's environment to choose a Node. So FindNode asks
// the running program where it is, and that one can then be started with no environment at all.
func FindNode(name string) (path, identity string, err error) {
	name = cmp.Or(name, "node")
	printed, err := exec.Command(name, "--print", `process.version + " " + process.execPath`).Output()
	if err != nil {
		return name, "", fmt.Errorf("no Node.js: %w", err)
	}
	// A shim may print something of its own first.
	lines := strings.Split(strings.TrimSpace(string(printed)), "\n")
	version, path, _ := strings.Cut(lines[len(lines)-1], " ")
	return path, "node " + version, nil
}

// Node returns the command that runs one of this package's programs, with options for Node and arguments for itself.
func Node(node, program string, options []string, args ...string) *exec.Cmd {
	evaluate := []string{"--no-warnings", "--input-type=module", "--eval", program, "--"}
	return exec.Command(node, slices.Concat(options, evaluate, args)...)
}
