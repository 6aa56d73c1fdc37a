package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/packcook/packcook/internal/driver/worker/runfiles"
)

// bazelArguments returns the command line of a target of rules/private/tests.bzl, if this process is one.
func bazelArguments() ([]string, error) {
	name := os.Getenv("PACKCOOK_BAZEL_ARGUMENTS")
	if name == "" {
		return nil, nil
	}
	args, err := readBazelArguments(name)
	if err != nil {
		return nil, err
	}
	// Bazel's test runner names the places for a test's reports in the environment.
	if junit := os.Getenv("XML_OUTPUT_FILE"); junit != "" {
		args = append(args, "--junit", junit)
	}
	if outputs := os.Getenv("TEST_UNDECLARED_OUTPUTS_DIR"); outputs != "" {
		args = append(args, "--markdown", filepath.Join(outputs, "gate.md"))
	}
	if baseline := os.Getenv("PACKCOOK_BAZEL_BASELINE"); baseline != "" {
		args = append(args, "--write-baseline", filepath.Join(os.Getenv("BUILD_WORKSPACE_DIRECTORY"), baseline))
	}
	return args, nil
}

// readBazelArguments reads a runfile that has one argument to a line, where "runfile:" starts the name of another.
// The file's own folder is the project.
func readBazelArguments(name string) ([]string, error) {
	find, err := runfiles.Open(os.Args[0])
	if err != nil {
		return nil, err
	}
	file, err := find(name)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	args := strings.Split(string(text), "\n")
	for i, arg := range args {
		if other, isFile := strings.CutPrefix(arg, "runfile:"); isFile {
			if args[i], err = find(other); err != nil {
				return nil, err
			}
		}
	}
	return append(args, "--project", filepath.Dir(file)), nil
}
