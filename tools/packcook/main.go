// Command packcook cooks a ForgeaX game's assets into pack-index.json and Pack v2 files.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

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

// A command defines its flags, and returns the function that runs it once they are parsed.
type command struct {
	name, arguments string
	summary         string
	help            string // description and examples
	define          func(flags *pflag.FlagSet) func(ctx context.Context, out *printer, args []string) int
}

var commands = []command{
	buildCommand, serveCommand, importCommand, catalogCommand, lookupCommand, verifyCommand, diffCommand, gateCommand, reportCommand, archiveCommand,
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
	if args = append(preset, args...); len(args) == 0 {
		overview(os.Stderr)
		return exitUsage
	}
	name, args := args[0], args[1:]
	if name == "help" && len(args) > 0 {
		name, args = args[0], append(args[1:], "--help")
	}
	if name == "ddc" && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		name, args = name+" "+args[0], args[1:]
	} else if name == "ddc" && (slices.Contains(args, "--help") || slices.Contains(args, "-h")) {
		name = "help"
	}
	switch name {
	case "help", "--help", "-h":
		overview(os.Stdout)
		return exitOK
	case "--version":
		identity, _ := version.Identity()
		fmt.Println("packcook", cmp.Or(version.Release(), "development build "+identity))
		return exitOK
	case "--persistent_worker", "action": // how the Bazel rules call it
		return worker.Main(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	}
	out := &printer{stdout: os.Stdout, stderr: os.Stderr, json: slices.Contains(args, "--json") || slices.Contains(args, "--stdio")}
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == name })
	if name == "ddc" {
		return out.usage("packcook", errors.New("ddc needs one of status, inspect, repair and gc"))
	} else if i < 0 {
		return out.usage("packcook", fmt.Errorf("unknown command %q", name))
	}
	return commands[i].run(ctx, out, args)
}

func (c command) run(ctx context.Context, out *printer, args []string) int {
	out.command = "packcook " + c.name
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SortFlags, flags.Usage = false, func() {}
	execute := c.define(flags)
	json := flags.Bool("json", false, "print one JSON object, which always has ok and diagnostics")
	if err := flags.Parse(args); errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintf(out.stdout, "Usage: packcook %s [flags] %s\n\n%s\n\nFlags:\n%s", c.name, c.arguments, c.help, flags.FlagUsages())
		return exitOK
	} else if err != nil {
		return out.usage(out.command, err)
	}
	out.json = *json || flags.Changed("stdio")
	return execute(ctx, out, flags.Args())
}

func overview(w io.Writer) {
	fmt.Fprint(w, "packcook cooks a ForgeaX game's assets into pack-index.json and Pack v2 files.\n\nUsage: packcook COMMAND [flags]\n\nCommands:\n")
	for _, c := range commands {
		fmt.Fprintf(w, "  %-12s %s\n", c.name, c.summary)
	}
	fmt.Fprint(w, `
Examples:
  packcook build           cook assets/ into dist/
  packcook build --help    show a command's flags and examples
  packcook --version

Exit status: 0 success, 1 the content or a check failed, 2 bad usage, 130 interrupted.
`)
}
