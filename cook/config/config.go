// Package config reads a project's own settings: packcook.json, and the
// engine's forgeax.assets in package.json.
package config

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// The files that hold settings.
const (
	File        = "packcook.json"
	PackageFile = "package.json"
)

// A Config is a project's settings. Whatever it does not set is zero.
type Config struct {
	Options
	Runtime standard.Options
	NoCache bool
}

// Load reads the settings of the project in dir. Out and BuildCacheRoot come back absolute.
func Load(dir string) (Config, pack.Diagnostics) {
	files := map[string]func() ([]byte, error){}
	for _, name := range []string{File, PackageFile} {
		if data, err := readFile(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			files[name] = func() ([]byte, error) { return data, err }
		}
	}
	config, diagnostics := Parse(files)
	if config.Project = dir; files[File] == nil {
		diagnostics = append(diagnostics, misspelled(dir)...)
	}
	for _, name := range []*string{&config.Out, &config.BuildCacheRoot} {
		if *name != "" && !filepath.IsAbs(*name) {
			*name, _ = filepath.Abs(filepath.Join(dir, strings.ReplaceAll(*name, `\`, "/")))
		}
	}
	return config, diagnostics
}

func readFile(name string) ([]byte, error) {
	if info, err := os.Stat(name); err == nil && info.Size() > jsondoc.MaxBytes {
		return nil, source.TooLarge(info.Size(), jsondoc.MaxBytes)
	}
	return os.ReadFile(name)
}

// misspelled finds a File that Windows and macOS would read, and this system would pass over.
func misspelled(dir string) pack.Diagnostics {
	entries, _ := os.ReadDir(dir) // the build reports a project that cannot be read
	for _, entry := range entries {
		if entry.Name() != File && strings.EqualFold(entry.Name(), File) {
			return pack.Diagnostics{pack.Fault(pack.CodeConfigInvalid, "the file's name", File, entry.Name(), "rename it: letter case matters on some systems")}.In(entry.Name())
		}
	}
	return nil
}

// Parse reads settings from whichever of File and PackageFile are among files.
func Parse(files map[string]func() ([]byte, error)) (config Config, diagnostics pack.Diagnostics) {
	tree := source.Declared(files, nil, nil)
	read := func(name string, parse func(*pack.Checker, jsondoc.Value)) {
		if files[name] == nil {
			return
		}
		c := pack.Checker{Code: pack.CodeConfigInvalid, Hint: "correct the setting; docs/commands.md lists them"}
		if file, err := tree.Load(name); err != nil {
			c.Add(pack.Diagnose(err), pack.Position{})
		} else if root, ok := c.Parse(file.Data); ok {
			parse(&c, root)
		}
		diagnostics = append(diagnostics, c.Diagnostics.In(name)...)
	}
	read(PackageFile, config.parsePackage)
	read(File, config.parse)
	return config, diagnostics
}

func (config *Config) parsePackage(c *pack.Checker, root jsondoc.Value) {
	assets := root.Get("forgeax").Get("assets")
	if roots := assets.Get("roots"); roots.Exists() {
		config.Roots = texts(c, roots)
	}
	if paths := assets.Get("paths"); paths.Exists() && c.Object(paths) {
		config.Aliases = map[string]string{}
		for alias, folder := range paths.Members() {
			config.Aliases[alias] = c.Text(folder)
		}
	}
}

func (config *Config) parse(c *pack.Checker, root jsondoc.Value) {
	c.Closed(root, "roots", "out", "target", "base", "externalGuids", "jobs", "memoryBudget", "buildCacheRoot", "buildCacheSize", "noCache",
		"js", "scriptTimeout", "scriptMemory", "plugins", "remoteCache", "remoteUpload", "remoteTimeout")
	for name, v := range root.Members() {
		switch name {
		case "roots":
			config.Roots = texts(c, v)
		case "out":
			config.Out = c.Text(v)
		case "target":
			config.Target = pack.Target(c.OneOf(v, string(pack.Current), string(pack.Studio)))
		case "base":
			config.Base = v.Text()
			c.Need(v.Type() == jsondoc.String && CheckBase(config.Base) == nil, v, "a URL prefix with no query, fragment, backslash or white space")
		case "externalGuids":
			c.Array(v)
			for _, item := range v.Items() {
				guid, _ := c.GUID(item)
				config.ExternalGUIDs = append(config.ExternalGUIDs, guid)
			}
		case "jobs":
			config.Jobs, _ = c.Integer(v, 1, pack.Unbounded)
		case "memoryBudget":
			config.MemoryBudget = size(c, v)
		case "buildCacheRoot":
			config.BuildCacheRoot = c.Text(v)
		case "buildCacheSize":
			config.BuildCacheSize = size(c, v)
		case "js":
			config.Runtime.UseNode = c.OneOf(v, "quickjs", "node") == "node"
		case "scriptTimeout":
			config.Runtime.ScriptTimeout = duration(c, v)
		case "remoteCache":
			config.RemoteCache = c.Text(v)
		case "remoteUpload":
			config.RemoteUpload = c.Bool(v) && v.True()
		case "remoteTimeout":
			config.RemoteTimeout = duration(c, v)
		case "scriptMemory":
			config.Runtime.ScriptMemory = size(c, v)
		case "plugins":
			if c.Array(v) && v.Len() > 0 {
				config.Runtime.Plugins = texts(c, v)
			}
		case "noCache":
			config.NoCache = c.Bool(v) && v.True()
		}
	}
}

func texts(c *pack.Checker, list jsondoc.Value) []string {
	var items []string
	c.Filled(list)
	for _, item := range list.Items() {
		items = append(items, c.Text(item))
	}
	return items
}

func size(c *pack.Checker, v jsondoc.Value) int64 {
	bytes, err := ParseSize(strings.Trim(v.JSON(), `"`))
	c.Need(err == nil, v, `a size such as "10GB" or "512MiB"`)
	return bytes
}

func duration(c *pack.Checker, v jsondoc.Value) time.Duration {
	parsed, err := ParseDuration(v.Text())
	c.Need(err == nil, v, `a time such as "30s" or "5m"`)
	return parsed
}

// ParseSize reads a positive number of bytes, with an optional unit such as MB or GiB.
func ParseSize(text string) (int64, error) {
	bytes, err := humanize.ParseBytes(text)
	// The library would drop a comma, and so read a decimal "1,5GB" as 15.
	if err != nil || bytes == 0 || bytes > math.MaxInt64 || strings.Contains(text, ",") {
		return 0, errors.New("not a size such as 10GB or 512MiB")
	}
	return int64(bytes), nil
}

// ParseDuration reads a positive time with its unit.
func ParseDuration(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		return 0, errors.New("not a time such as 30s or 5m")
	}
	return duration, nil
}

// CheckBase refuses a base that would not stay the start of a URL's path.
func CheckBase(base string) error {
	if strings.ContainsAny(base, `?#\`) || strings.ContainsFunc(base, unicode.IsSpace) {
		return errors.New("a base may have no query, fragment, backslash or white space")
	}
	return nil
}
