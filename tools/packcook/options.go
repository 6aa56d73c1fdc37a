package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/driver/registry"
	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/internal/producer/plugin"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// buildFlags are the options of every command that cooks. Each one that is
// given becomes an override of the project's own settings.
type buildFlags struct {
	project   string
	roots     []string
	overrides []func(*config.Config)
	stdio     bool
}

// option defines a flag whose parsed value is stored in the field of a Config.
func option[T any](f *buildFlags, flags *pflag.FlagSet, name, usage string, parse func(string) (T, error), field func(*config.Config) *T) {
	flags.Func(name, usage, func(text string) error {
		value, err := parse(text)
		f.overrides = append(f.overrides, func(c *config.Config) { *field(c) = value })
		return err
	})
}

func defineProjectFlag(flags *pflag.FlagSet) *buildFlags {
	f := new(buildFlags)
	flags.StringVar(&f.project, "project", ".", "the project `DIR`, which holds packcook.json and the roots")
	return f
}

func defineCacheRootFlag(f *buildFlags, flags *pflag.FlagSet) {
	option(f, flags, "build-cache-root", "the build cache's `DIR` (default: packcook in the user's cache folder)", parsePath, func(c *config.Config) *string { return &c.BuildCacheRoot })
}

func defineBuildFlags(flags *pflag.FlagSet) *buildFlags {
	f := defineProjectFlag(flags)
	option(f, flags, "out", "the output `DIR` (default: dist in the project)", parsePath, func(c *config.Config) *string { return &c.Out })
	defineCookFlags(f, flags)
	return f
}

func defineCookFlags(f *buildFlags, flags *pflag.FlagSet) {
	flags.Func("root", "a `FOLDER` or file to scan, relative to the project; may be repeated (default: assets)", func(root string) error {
		f.roots = append(f.roots, root)
		return nil
	})
	option(f, flags, "target", "the engine `ERA`: current (default) or studio-0.3", pack.ParseTarget, func(c *config.Config) *pack.Target { return &c.Target })
	option(f, flags, "base", "start every `URL` in the index with this (default: relative URLs)",
		func(base string) (string, error) { return base, config.CheckBase(base) }, func(c *config.Config) *string { return &c.Base })
	option(f, flags, "jobs", "cook `N` declarations at once (default: one for each core)", parseCount, func(c *config.Config) *int { return &c.Jobs })
	option(f, flags, "memory-budget", "the `SIZE` that concurrent cooks may hold together (default 1GiB)", config.ParseSize, func(c *config.Config) *int64 { return &c.MemoryBudget })
	defineCacheRootFlag(f, flags)
	option(f, flags, "build-cache-size", "trim the build cache to this `SIZE` (default 10GB)", config.ParseSize, func(c *config.Config) *int64 { return &c.BuildCacheSize })
	// The URL is checked later, since an error here would repeat it, with any password.
	option(f, flags, "remote-cache", "share cooks through the Bazel HTTP cache at `URL`", func(url string) (string, error) { return url, nil }, func(c *config.Config) *string { return &c.RemoteCache })
	option(f, flags, "remote-upload", "also write to the remote cache", strconv.ParseBool, func(c *config.Config) *bool { return &c.RemoteUpload })
	option(f, flags, "remote-timeout", "do without the remote cache once it stalls for this `TIME` (default 5s)", config.ParseDuration, func(c *config.Config) *time.Duration { return &c.RemoteTimeout })
	option(f, flags, "js", "the `EXECUTOR` of scripts: quickjs (default, embedded) or node", parseExecutor, func(c *config.Config) *bool { return &c.Runtime.UseNode })
	option(f, flags, "script-timeout", "stop a script or a plugin after this `TIME` (default 2m)", config.ParseDuration, func(c *config.Config) *time.Duration { return &c.Runtime.ScriptTimeout })
	option(f, flags, "script-memory", "stop a script at this `SIZE` (default 2GiB)", config.ParseSize, func(c *config.Config) *int64 { return &c.Runtime.ScriptMemory })
	option(f, flags, "no-cache", "cook everything, and neither read nor write any cache", strconv.ParseBool, func(c *config.Config) *bool { return &c.NoCache })
	flags.Lookup("no-cache").NoOptDefVal, flags.Lookup("remote-upload").NoOptDefVal = "true", "true"
}

func defineStdioFlag(f *buildFlags, flags *pflag.FlagSet) {
	flags.BoolVar(&f.stdio, "stdio", false, "talk to the program that started this one, such as the Vite plugin; implies --json")
}

// connect lets any host offer importers and cookers. The context ends when it hangs up.
func (f *buildFlags) connect(ctx context.Context, out *printer, obey func(*authored.Object)) (context.Context, *js.Host) {
	if !f.stdio {
		return ctx, nil
	}
	host := js.NewHost(os.Stdin, out.stdout)
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		_ = host.Listen(obey) // whatever the cause, nobody is left to tell
	}()
	return ctx, host
}

func parsePath(name string) (string, error) {
	if name == "" {
		return "", errors.New("an empty path")
	}
	return filepath.Abs(name)
}

func parseExecutor(name string) (useNode bool, err error) {
	if name != "quickjs" && name != "node" {
		err = errors.New("use quickjs or node")
	}
	return name == "node", err
}

func parseCount(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 {
		return 0, errors.New("not a positive integer")
	}
	return count, nil
}

// options is settings with a target and the built-in producers.
func (f *buildFlags) options(roots []string) (config.Config, pack.Diagnostics) {
	settings, diagnostics := f.settings(roots)
	settings.Target, settings.Producers = cmp.Or(settings.Target, pack.Current), standard.Producers()
	return settings, diagnostics
}

// settings joins the flags, the project's settings and the command's own defaults.
func (f *buildFlags) settings(roots []string) (config.Config, pack.Diagnostics) {
	settings, diagnostics := config.Load(f.project)
	for _, override := range f.overrides {
		override(&settings)
	}
	if roots = append(roots, f.roots...); len(roots) > 0 {
		settings.Roots = roots
	}
	if settings.NoCache {
		settings.BuildCacheRoot, settings.RemoteCache = "", ""
	} else if dir, err := os.UserCacheDir(); err == nil && filepath.IsAbs(dir) {
		settings.BuildCacheRoot = cmp.Or(settings.BuildCacheRoot, filepath.Join(dir, "packcook"))
	}
	return settings, diagnostics
}

// withPlugins runs work with the project's producers, whose processes last until it returns.
func withPlugins[T any](ctx context.Context, settings config.Config, inline *js.Host, work func(context.Context, cook.Options) (T, error)) (result T, err error) {
	opened := registry.New(settings.Project, settings.Runtime, plugin.Hooks{Inline: inline})
	defer opened.Close()
	if err := opened.Start(ctx); err != nil {
		return result, err
	}
	settings.Producers, settings.Cookers = opened.Producers, opened.Cookers
	return work(ctx, settings.Options)
}
