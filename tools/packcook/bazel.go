package main

import (
	"os"
	"path/filepath"
	"strings"
)

// bazelArguments returns the command line of a target of rules/private/tests.bzl, if this process is one.
func bazelArguments() ([]string, error) {
	name := os.Getenv("PACKCOOK_BAZEL_ARGUMENTS")
	if name == "" {
		return nil, nil
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	args := strings.Split(string(text), "\n")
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
