package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/driver/host"
	"github.com/packcook/packcook/pack"
)

// buildFlags are the options of every command that cooks.
// Each one that is given becomes an override of the project's own settings.
type buildFlags struct {
	project   string
	roots     []string
	overrides []func(*config.Config)
	stdio     bool
	// hostOptions is nil without --host, and host is nil until connect has found one.
	hostOptions *host.Options
	host        *host.Host
}

// A definer is an option of any type.
type definer interface {
	define(*buildFlags, *pflag.FlagSet)
}

// An option is a flag that stands for one field of a project's settings.
type option[T any] struct {
	name, usage string
	parse       func(string) (T, error)
	set         func(*config.Config, T)
}

func (o option[T]) define(f *buildFlags, flags *pflag.FlagSet) {
	add := flags.Func
	if _, isSwitch := any(o).(option[bool]); isSwitch {
		add = flags.BoolFunc
	}
	add(o.name, o.usage, func(text string) error {
		value, err := o.parse(text)
		f.overrides = append(f.overrides, func(c *config.Config) { o.set(c, value) })
		return err
	})
}

var targetOption = option[pack.Target]{
	name:  "target",
	usage: "the engine `ERA`: current (default) or studio-0.3",
	parse: pack.ParseTarget,
	set:   func(c *config.Config, target pack.Target) { c.Target = target },
}

var outOption = option[string]{
	name:  "out",
	usage: "the output `DIR` (default: dist in the project)",
	parse: parsePath,
	set:   func(c *config.Config, dir string) { c.Out = dir },
}

var keepOption = option[time.Duration]{
	name:  "keep",
	usage: "leave the files of a replaced index for this `TIME`, such as 24h or 7d, for players in mid-session",
	parse: config.ParseKeep,
	set:   func(c *config.Config, duration time.Duration) { c.Keep = duration },
}

var precompressOption = option[bool]{
	name:  "precompress",
	usage: "write .br and .gz copies beside the files that they shrink, for a web server to send",
	parse: strconv.ParseBool,
	set:   func(c *config.Config, precompress bool) { c.Precompress = precompress },
}

var profileOption = option[string]{
	name:  "profile",
	usage: "add the import settings of the profile `NAME`: web, mobile or one of packcook.json",
	parse: parseText,
	set:   func(c *config.Config, name string) { c.Profile = name },
}

var cacheRootOption = option[string]{
	name:  "build-cache-root",
	usage: "the build cache's `DIR` (default: packcook in the user's cache folder)",
	parse: parsePath,
	set:   func(c *config.Config, dir string) { c.BuildCacheRoot = dir },
}

// cookOptions are in the order in which --help lists them.
var cookOptions = []definer{
	targetOption,
	option[pack.LoaderFeatures]{
		name:  "loader-features",
		usage: "a `LIST` of the later formats that the game's SDK reads: index-tables, zstd, clip-samples; or none",
		parse: parseFeatures,
		set:   func(c *config.Config, features pack.LoaderFeatures) { c.LoaderFeatures = features },
	},
	option[string]{
		name:  "base",
		usage: "start every `URL` in the index with this (default: relative URLs)",
		parse: func(base string) (string, error) { return base, config.CheckBase(base) },
		set:   func(c *config.Config, base string) { c.Base = base },
	},
	profileOption,
	option[int]{
		name:  "jobs",
		usage: "cook `N` declarations at once (default: one for each core)",
		parse: parseCount,
		set:   func(c *config.Config, jobs int) { c.Jobs = jobs },
	},
	option[int64]{
		name:  "memory-budget",
		usage: "the `SIZE` that concurrent cooks may hold together (default 1GiB)",
		parse: config.ParseSize,
		set:   func(c *config.Config, size int64) { c.MemoryBudget = size },
	},
	cacheRootOption,
	option[int64]{
		name:  "build-cache-size",
		usage: "trim the build cache to this `SIZE` (default 10GB)",
		parse: config.ParseSize,
		set:   func(c *config.Config, size int64) { c.BuildCacheSize = size },
	},
	option[string]{
		name:  "js",
		usage: "the `EXECUTOR` of scripts: quickjs (default, embedded) or node",
		parse: parseExecutor,
		set: func(c *config.Config, executor string) {
			c.Runtime.UseNode = executor == "node"
			c.NamesExecutor = true
		},
	},
	option[time.Duration]{
		name:  "script-timeout",
		usage: "stop a script or a plugin after this `TIME` (default 2m)",
		parse: config.ParseDuration,
		set:   func(c *config.Config, limit time.Duration) { c.Runtime.ScriptTimeout = limit },
	},
	option[int64]{
		name:  "script-memory",
		usage: "stop a script at this `SIZE` (default 2GiB)",
		parse: config.ParseSize,
		set:   func(c *config.Config, size int64) { c.Runtime.ScriptMemory = size },
	},
	option[bool]{
		name:  "no-cache",
		usage: "cook everything, and neither read nor write any cache",
		parse: strconv.ParseBool,
		set:   func(c *config.Config, noCache bool) { c.NoCache = noCache },
	},
}

func defineProjectFlag(flags *pflag.FlagSet) *buildFlags {
	f := new(buildFlags)
	flags.StringVar(&f.project, "project", ".", "the project `DIR`, which holds packcook.json and the roots")
	return f
}

func defineCacheRootFlag(f *buildFlags, flags *pflag.FlagSet) { cacheRootOption.define(f, flags) }

func defineCookFlags(f *buildFlags, flags *pflag.FlagSet) {
	const usage = "a `FOLDER` or file to scan, relative to the project; may be repeated (default: assets)"
	flags.StringArrayVar(&f.roots, "root", nil, usage)
	for _, o := range slices.Concat(cookOptions, remoteOptions) {
		o.define(f, flags)
	}
}

func parsePath(name string) (string, error) {
	if name == "" {
		return "", errors.New("a path must not be empty")
	}
	return filepath.Abs(name)
}

func parseFeatures(list string) (pack.LoaderFeatures, error) {
	if list == "none" {
		return 0, nil
	}
	return pack.ParseLoaderFeatures(strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })...)
}

func parseExecutor(name string) (string, error) {
	if name != "quickjs" && name != "node" {
		return "", errors.New("it must be quickjs or node")
	}
	return name, nil
}

func parseCount(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 {
		return 0, errors.New("it must be a whole number of at least 1")
	}
	return count, nil
}

// options returns the settings, with a target and the built-in producers.
func (f *buildFlags) options(roots []string) (config.Config, pack.Diagnostics) {
	settings, diagnostics := f.settings(roots)
	settings.Target = cmp.Or(settings.Target, pack.Current)
	settings.Producers = standard.Producers()
	return settings, diagnostics
}

// settings joins the flags, the project's settings and the command's own defaults.
func (f *buildFlags) settings(roots []string) (config.Config, pack.Diagnostics) {
	settings, diagnostics := config.Load(f.project)
	ownOut := settings.Out
	settings.Out = ""
	for _, override := range f.overrides {
		override(&settings)
	}
	settings.Out = cmp.Or(settings.Out, settings.Profiles[settings.Profile].Out, ownOut)
	if given := slices.Concat(roots, f.roots); len(given) > 0 {
		settings.Roots = given
	}
	if f.host != nil {
		f.host.Adapt(&settings)
	} else {
		settings.BuildCacheRoot = cmp.Or(settings.BuildCacheRoot, defaultCacheRoot())
	}
	if settings.NoCache {
		settings.BuildCacheRoot = ""
		settings.RemoteCache = ""
	}
	return settings, diagnostics
}

// defaultCacheRoot returns "" for a user who has no cache folder.
func defaultCacheRoot() string {
	dir, err := os.UserCacheDir()
	if err != nil || !filepath.IsAbs(dir) {
		return ""
	}
	return filepath.Join(dir, "packcook")
}
