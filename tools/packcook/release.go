package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/pack"
)

// An inquiry is the work of a command that reads a release.
type inquiry struct {
	*release.Release
	ctx      context.Context
	out      *printer
	args     []string
	settings config.Config
	baseline *release.Release // nil if none was given
	// hasProject says that the release is known to be of the project.
	hasProject bool
}

// What a command that reads a release may also need.
const (
	withSources = 1 << iota
	withBaseline
)

// releaseCommand opens what the flags name. An error of the command's is printed as a diagnostic.
func releaseCommand(c command, needs int, define func(*pflag.FlagSet) func(*inquiry) (int, error)) command {
	c.define = func(flags *pflag.FlagSet) func(context.Context, *printer, []string) int {
		var baseline string
		catalog := flags.String("catalog", "", "the release: an output `DIR`, its index, an archive or a URL (default: the project's output)")
		if needs&withBaseline != 0 {
			flags.StringVar(&baseline, "baseline", "", "an earlier release, its index alone, or a baseline `FILE`")
		}
		run, shared := define(flags), defineProjectFlag(flags)
		if needs&withSources != 0 {
			defineCookFlags(shared, flags)
		}
		return func(ctx context.Context, out *printer, args []string) int {
			if c.arguments == "" && len(args) > 0 {
				return out.usage(out.command, errors.New("the unexpected argument "+args[0]+"; name a release with --catalog"))
			} else if flags.Changed("baseline") && baseline == "" || flags.Changed("catalog") && *catalog == "" {
				return out.usage(out.command, errors.New("an empty path"))
			}
			settings, diagnostics := shared.settings(nil)
			if diagnostics.Blocked() {
				return out.reject(diagnostics)
			}
			q := &inquiry{ctx: ctx, out: out, args: args, settings: settings, hasProject: *catalog == "" || flags.Changed("project")}
			status, err := q.open(cmp.Or(*catalog, settings.Out, filepath.Join(settings.Project, "dist")), baseline, run)
			if err != nil {
				return out.fail(err)
			}
			return status
		}
	}
	return c
}

func (q *inquiry) open(catalog, baseline string, run func(*inquiry) (int, error)) (status int, err error) {
	headroom.Store(releaseHeadroom)
	opened := make(chan error)
	go func() {
		var err error
		if baseline != "" {
			q.baseline, err = release.Open(q.ctx, baseline)
		}
		opened <- err
	}()
	q.Release, err = release.Open(q.ctx, catalog)
	err = cmp.Or(err, <-opened)
	for _, r := range []*release.Release{q.Release, q.baseline} {
		if r != nil {
			defer r.Close()
		}
	}
	if err == nil {
		err = q.RefuseBaseline()
	}
	if err != nil {
		return 0, err
	}
	return run(q)
}

func (q *inquiry) usage(problem string) (int, error) {
	return q.out.usage(q.out.command, errors.New(problem)), nil
}

// writeFile replaces a file only once all of the new one is there. It writes through a link or a device, such as /dev/stdout.
func writeFile(name string, write func(io.Writer) error) error {
	info, err := os.Lstat(name)
	through := err == nil && !info.Mode().IsRegular()
	var file *os.File
	if through {
		file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o666)
	} else if err = os.MkdirAll(filepath.Dir(name), 0o777); err == nil {
		file, err = os.Create(name + ".partial")
		defer os.Remove(name + ".partial")
	}
	if err == nil {
		if err = errors.Join(write(file), file.Close()); err == nil && !through {
			err = os.Rename(file.Name(), name)
		}
	}
	if _, worded := errors.AsType[*pack.Diagnostic](err); err == nil || worded || errors.Is(err, context.Canceled) {
		return err
	}
	return pack.Fault(pack.CodeOutputFailed, name, "a writable file with free space", err.Error(), "correct the path or the permissions, or free some space")
}

// writeBytes does nothing if there is no name.
func writeBytes(name string, data func() []byte) error {
	if name == "" {
		return nil
	}
	return writeFile(name, func(w io.Writer) error {
		_, err := w.Write(data())
		return err
	})
}
