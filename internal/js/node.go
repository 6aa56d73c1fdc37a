package js

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// NodeVersion returns the version of the Node that a name starts in a folder. It takes a tenth of the time that running
// any JavaScript does. An empty name stands for `node`, and an empty folder for the working directory.
func NodeVersion(name, dir string) (string, error) {
	command := exec.Command(cmp.Or(name, "node"), "--version")
	command.Dir = dir
	return lastLine(command)
}

// FindNode returns a program that starts the same Node as a name does, but with no environment at all. version is what
// NodeVersion said of the name. If there is no Node, the result fails to start.
//
// A version manager installs `node` as a shim, which needs the user's environment to choose a Node. So unless the name
// does as well without that, FindNode asks the running program where it is.
func FindNode(name, version string) string {
	name = cmp.Or(name, "node")
	bare := exec.Command(name, "--version")
	bare.Env = []string{}
	if bareVersion, _ := lastLine(bare); bareVersion == version {
		return name
	}
	path, _ := lastLine(exec.Command(name, "--print", "process.execPath"))
	return cmp.Or(path, name)
}

// lastLine runs Node. A shim may print something of its own first.
func lastLine(command *exec.Cmd) (string, error) {
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("no Node.js: %w", err)
	}
	text := strings.TrimSpace(string(printed))
	return text[strings.LastIndexByte(text, '\n')+1:], nil
}

// Node returns the command that runs one of this package's programs, with options for Node and arguments for itself.
func Node(node, program string, options []string, args ...string) *exec.Cmd {
	evaluate := []string{"--no-warnings", "--input-type=module", "--eval", program, "--"}
	return exec.Command(node, slices.Concat(options, evaluate, args)...)
}
