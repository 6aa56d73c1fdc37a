package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/pack"
)

// An inquiry is one run of a command that reads a release.
type inquiry struct {
	*release.Release
	// baseline is nil if none was given.
	baseline *release.Release

	ctx      context.Context
	out      *printer
	args     []string
	settings config.Config
	// hasProject says that the release is known to be of the project: it is its output, or --project was given.
	hasProject bool
}

// An answer is the work of such a command. It returns the exit status, or an error that is still to be printed.
type answer func(*inquiry) (int, error)

// needs are what such a command takes besides the release.
type needs struct{ sources, baseline bool }

// releaseFlags are those that every such command has.
type releaseFlags struct {
	*buildFlags
	set               *pflag.FlagSet
	catalog, baseline string
}

// releaseCommand completes a command with the flags that name releases, and opens those before it asks for the answer.
func releaseCommand(c command, takes needs, define func(*pflag.FlagSet) answer) command {
	c.define = func(flags *pflag.FlagSet) action {
		f := &releaseFlags{set: flags}
		flags.StringVar(&f.catalog, "catalog", "",
			"the release: an output `DIR`, its index, an archive or a URL (default: the project's output)")
		if takes.baseline {
			flags.StringVar(&f.baseline, "baseline", "", "an earlier release, its index alone, or a baseline `FILE`")
		}
		work := define(flags)
		f.buildFlags = defineProjectFlag(flags)
		if takes.sources {
			defineCookFlags(f.buildFlags, flags)
		} else {
			profileOption.define(f.buildFlags, flags) // A profile may have an output of its own.
		}
		return func(ctx context.Context, out *printer, args []string) int {
			if c.arguments == "" && len(args) > 0 {
				problem := fmt.Errorf("%s takes no argument such as %q; name a release with --catalog", c.name, args[0])
				return out.usage(out.command, problem)
			}
			status, err := f.ask(&inquiry{ctx: ctx, out: out, args: args}, work)
			if err != nil {
				return out.fail(err)
			}
			return status
		}
	}
	return c
}

func (f *releaseFlags) ask(q *inquiry, work answer) (int, error) {
	// An unset variable of a CI script must not turn a check off.
	for _, name := range []string{"catalog", "baseline"} {
		if f.set.Changed(name) && f.set.Lookup(name).Value.String() == "" {
			return 0, usageError("--" + name + " must not be empty")
		}
	}
	settings, diagnostics := f.settings(nil)
	if diagnostics.Blocked() {
		return q.out.reject(diagnostics), nil
	}
	q.settings = settings
	q.hasProject = f.catalog == "" || f.set.Changed("project")

	headroom.Store(releaseHeadroom)
	location := cmp.Or(f.catalog, settings.Out, filepath.Join(settings.Project, "dist"))
	var err error
	if q.Release, q.baseline, err = release.OpenWithBaseline(q.ctx, location, f.baseline); err != nil {
		return 0, err
	}
	defer q.Close()
	defer q.baseline.Close()
	return work(q)
}

func defineNoSourceFlag(flags *pflag.FlagSet) *bool {
	return flags.Bool("no-source", false, "do not compare the release with the project's sources")
}

// startProject readies the project to be compared with the release. Call stop after use, unless there is an error.
func (q *inquiry) startProject() (project release.Project, stop func(), err error) {
	options, stop, err := startPlugins(q.ctx, q.settings, nil)
	return release.Project{Options: options, Build: rowsOf(cook.Build), Survey: rowsOf(cook.Survey)}, stop, err
}

// rowsOf narrows the result of a driver to what a release is compared with.
func rowsOf(run func(context.Context, cook.Options) (*cook.Result, error)) release.Driver {
	return func(ctx context.Context, options cook.Options) (catalog.Result, error) {
		result, err := run(ctx, options)
		if err != nil {
			return catalog.Result{}, err
		}
		return result.Result, nil
	}
}

// save writes a file that the user named, and words a failure of the disk as a diagnostic.
// If that file is the standard output, the command's own result goes to the standard error, so as not to spoil it.
func (q *inquiry) save(name string, write func(io.Writer) error) error {
	if disk.LeadsTo(name, q.out.stdout) {
		q.out.stdout = q.out.stderr
	}
	err := disk.Save(name, write)
	_, worded := errors.AsType[*pack.Diagnostic](err)
	if err == nil || worded || errors.Is(err, context.Canceled) {
		return err
	}
	return unwritten(name, err)
}

// saveIfNamed does nothing if the name is "".
func (q *inquiry) saveIfNamed(name string, content func() ([]byte, error)) error {
	if name == "" {
		return nil
	}
	return q.save(name, func(w io.Writer) error {
		data, err := content()
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	})
}
