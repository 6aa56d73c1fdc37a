package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

// An action is the work of a command whose flags are parsed. It returns the exit status.
type action = func(ctx context.Context, out *printer, args []string) int

// A command is one word of the command line, such as build.
type command struct {
	name string
	// arguments is how its usage line shows what follows the flags.
	arguments string
	summary   string
	// help is a description with examples.
	help string
	// define adds the command's flags, and returns an action that reads their values.
	define func(flags *pflag.FlagSet) action
}

func (c command) run(ctx context.Context, out *printer, args []string) int {
	out.command = "packcook " + c.name
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() {} // help and errors are printed below
	act := c.define(flags)
	asJSON := flags.Bool("json", false, "print one JSON object, which always has ok and diagnostics")

	err := flags.Parse(args)
	if errors.Is(err, pflag.ErrHelp) {
		const layout = "Usage: %s [flags] %s\n\n%s\n\nFlags:\n%s"
		return out.print(fmt.Sprintf(layout, out.command, c.arguments, c.help, flagTable(flags)))
	}
	if err != nil {
		return out.usage(out.command, inPlainWords(err, out.command))
	}
	out.json = *asJSON || flags.Changed("stdio")
	return act(ctx, out, flags.Args())
}

// flagTable lists the flags for --help. It blanks the values that the flag parser writes after some of the switches, so
// that all switches look alike and the columns stay in line.
func flagTable(flags *pflag.FlagSet) string {
	const values = "[=true|false]"
	return strings.ReplaceAll(flags.FlagUsages(), values, strings.Repeat(" ", len(values)))
}

// inPlainWords rewords an error of the flag parser as a sentence that names the flag first.
func inPlainWords(err error, command string) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		reason := invalid.Unwrap()
		if invalid.GetFlag().NoOptDefVal == "true" {
			reason = errors.New("it must be true or false")
		}
		return fmt.Errorf("--%s %q: %w", invalid.GetFlag().Name, invalid.GetValue(), reason)
	}
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return fmt.Errorf("--%s needs a value", bare.GetFlag().Name)
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if letters := unknown.GetSpecifiedShortnames(); letters != "" {
			return fmt.Errorf("%s has no flag -%s; its flags start with two dashes", command, letters)
		}
		return fmt.Errorf("%s has no flag --%s", command, unknown.GetSpecifiedName())
	}
	return err
}
