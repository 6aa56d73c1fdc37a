// Command packcook cooks a ForgeaX game's assets into pack-index.json and Pack v2 files.
//
// It is a front end. Each command parses its flags, makes one call to the package that does the work, and prints the
// result: as text for a person, or with --json as one object that always has ok and diagnostics.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/packcook/packcook/internal/driver/worker"
	"github.com/packcook/packcook/internal/sys/version"
)

// The exit statuses.
const (
	exitOK          = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

var commands = []command{
	buildCommand, serveCommand, importCommand, migrateCommand, catalogCommand,
	lookupCommand, verifyCommand, diffCommand, gateCommand, reportCommand, archiveCommand,
	statusCommand, inspectCommand, repairCommand, gcCommand,
}

func main() {
	headroom.Store(buildHeadroom)
	paceCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt then kills at once
	os.Exit(run(ctx, os.Args[1:]))
}

func run(ctx context.Context, args []string) int {
	preset, err := bazelArguments()
	if err != nil {
		fmt.Fprintln(os.Stderr, "packcook:", err)
		return exitUsage
	}
	args = append(preset, args...)
	if len(args) == 0 {
		fmt.Fprint(os.Stderr, overview())
		return exitUsage
	}
	name, args := splitCommand(args)
	// Whether to print JSON must be known before the flags are parsed, since parsing them may fail.
	asJSON := slices.Contains(args, "--json") || slices.Contains(args, "--stdio")
	out := &printer{stdout: os.Stdout, stderr: os.Stderr, json: asJSON}
	switch name {
	case "help", "--help", "-h":
		return out.print(overview())
	case "--version":
		identity, _ := version.Identity()
		return out.print("packcook " + cmp.Or(version.Release(), "development build "+identity) + "\n")
	case "--persistent_worker", "action": // how the Bazel rules call it
		return worker.Main(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	case "ddc":
		return out.usage("packcook", errors.New("ddc needs one of status, inspect, repair and gc"))
	}
	for _, c := range commands {
		if c.name == name {
			return c.run(ctx, out, args)
		}
	}
	return out.usage("packcook", fmt.Errorf("there is no command %q", name))
}

// splitCommand parts the name of a command, which for the DDC's has two words, from its arguments.
func splitCommand(words []string) (name string, args []string) {
	if words[0] == "help" && len(words) > 1 {
		words = append(words[1:], "--help")
	}
	switch {
	case words[0] != "ddc" || len(words) == 1:
	case !strings.HasPrefix(words[1], "-"):
		return "ddc " + words[1], words[2:]
	case slices.Contains(words, "--help") || slices.Contains(words, "-h"):
		return "help", nil
	}
	return words[0], words[1:]
}

const overviewLayout = `packcook cooks a ForgeaX game's assets into pack-index.json and Pack v2 files.

Usage: packcook COMMAND [flags]

Commands:
%s
Examples:
  packcook build           cook assets/ into dist/
  packcook build --help    show a command's flags and examples
  packcook --version

Exit status: 0 success, 1 the content or a check failed, 2 bad usage, 130 interrupted.
`

func overview() string {
	var list strings.Builder
	for _, c := range commands {
		fmt.Fprintf(&list, "  %-12s %s\n", c.name, c.summary)
	}
	return fmt.Sprintf(overviewLayout, list.String())
}
