package config

import (
	"strings"
	"time"

	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Parse reads settings from whichever of File, ForgeFile and PackageFile are among files, where each function
// returns its file's content. If several have a setting, that of the first in this order holds.
func Parse(files map[string]func() ([]byte, error)) (Config, pack.Diagnostics) {
	var config Config
	var diagnostics pack.Diagnostics
	tree := source.Declared(files, nil, nil)
	if files[PackageFile] != nil {
		diagnostics = parseFile(tree, PackageFile, config.parsePackage)
	}
	if files[ForgeFile] != nil {
		diagnostics = append(diagnostics, parseFile(tree, ForgeFile, config.parseForge)...)
	}
	if files[File] != nil {
		diagnostics = append(diagnostics, parseFile(tree, File, config.parseOwn)...)
	}
	return config, diagnostics
}

func newChecker() *pack.Checker {
	return &pack.Checker{Code: diag.ConfigInvalid, Hint: "correct the setting; docs/commands.md lists them"}
}

// parseFile hands the JSON of one file to parse, and returns the faults of that file.
func parseFile(tree *source.Tree, name string, parse func(*pack.Checker, jsondoc.Value)) pack.Diagnostics {
	c := newChecker()
	file, err := tree.Load(name)
	if err != nil {
		c.Add(pack.Diagnose(err), pack.Position{})
		return c.Diagnostics.In(name)
	}
	if root, ok := c.Parse(file.Data); ok {
		parse(c, root)
	}
	return c.Diagnostics.In(name)
}

// parsePackage reads the engine's settings from a package.json, and ignores the rest of it.
func (config *Config) parsePackage(c *pack.Checker, root jsondoc.Value) {
	assets := root.Get("forgeax").Get("assets")
	if roots := assets.Get("roots"); roots.Exists() {
		config.Roots = readTexts(c, roots)
	}
	if paths := assets.Get("paths"); paths.Exists() && c.Object(paths) {
		config.Aliases = map[string]string{}
		for alias, folder := range paths.Members() {
			config.Aliases[alias] = c.Text(folder)
		}
	}
}

// parseOwn reads a packcook.json, in which a name that is not a setting is a fault.
func (config *Config) parseOwn(c *pack.Checker, root jsondoc.Value) {
	c.Closed(root,
		"roots", "out", "target", "loaderFeatures", "base", "externalGuids", "jobs", "memoryBudget",
		"rules", "profiles", "profile", "keep", "precompress",
		"buildCacheRoot", "buildCacheSize", "noCache",
		"js", "scriptTimeout", "scriptMemory", "plugins",
		"remoteCache", "remoteUpload", "remoteTimeout", "remoteHeaders", "credentialHelper",
		"tlsCertificate", "tlsClientCertificate", "tlsClientKey")
	for name, value := range root.Members() {
		config.set(c, name, value)
	}
	config.RemoteAccess = readRemoteAccess(c, root)
}

func (config *Config) set(c *pack.Checker, name string, value jsondoc.Value) {
	switch name {
	case "roots":
		config.Roots = readTexts(c, value)
	case "out":
		config.Out = c.Text(value)
	case "target":
		config.Target = pack.Target(c.OneOf(value, string(pack.Current), string(pack.Studio)))
	case "loaderFeatures":
		config.LoaderFeatures = readFeatures(c, value)
	case "base":
		config.Base = readBase(c, value)
	case "keep":
		config.Keep = readKeep(c, value)
	case "precompress":
		config.Precompress = c.Bool(value) && value.True()
	case "externalGuids":
		config.ExternalGUIDs = readGUIDs(c, value)
	case "jobs":
		config.Jobs, _ = c.Integer(value, 1, pack.Unbounded)
	case "memoryBudget":
		config.MemoryBudget = readSize(c, value)

	case "rules":
		config.Rules = readRules(c, value)
	case "profiles":
		config.Profiles = readProfiles(c, value)
	case "profile":
		config.Profile = c.Text(value)

	case "buildCacheRoot":
		config.BuildCacheRoot = c.Text(value)
	case "buildCacheSize":
		config.BuildCacheSize = readSize(c, value)
	case "noCache":
		config.NoCache = c.Bool(value) && value.True()

	case "js":
		config.Runtime.UseNode = c.OneOf(value, "quickjs", "node") == "node"
		config.NamesExecutor = true
	case "scriptTimeout":
		config.Runtime.ScriptTimeout = readDuration(c, value)
	case "scriptMemory":
		config.Runtime.ScriptMemory = readSize(c, value)
	case "plugins":
		if c.Array(value) && value.Len() > 0 {
			config.Runtime.Plugins = readTexts(c, value)
		}

	case "remoteCache":
		config.RemoteCache = c.Text(value)
		config.RemoteFromProject = true
	case "remoteUpload":
		config.RemoteUpload = c.Bool(value) && value.True()
	case "remoteTimeout":
		config.RemoteTimeout = readDuration(c, value)
	}
}

// readTexts reads a list of at least one string.
func readTexts(c *pack.Checker, list jsondoc.Value) []string {
	c.Filled(list)
	var texts []string
	for _, item := range list.Items() {
		texts = append(texts, c.Text(item))
	}
	return texts
}

func readGUIDs(c *pack.Checker, list jsondoc.Value) []pack.GUID {
	c.Array(list)
	var guids []pack.GUID
	for _, item := range list.Items() {
		guid, _ := c.GUID(item)
		guids = append(guids, guid)
	}
	return guids
}

func readFeatures(c *pack.Checker, list jsondoc.Value) (features pack.LoaderFeatures) {
	c.Array(list)
	known := (^pack.LoaderFeatures(0)).Names()
	for _, item := range list.Items() {
		feature, _ := pack.ParseLoaderFeatures(c.OneOf(item, known...)) // OneOf reports any other name.
		features |= feature
	}
	return features
}

func readBase(c *pack.Checker, value jsondoc.Value) string {
	valid := value.Type() == jsondoc.String && CheckBase(value.Text()) == nil
	c.Need(valid, value, "a URL prefix with no query, fragment, backslash or white space")
	return value.Text()
}

// readSize takes a number of bytes, or a string with a unit.
func readSize(c *pack.Checker, value jsondoc.Value) int64 {
	bytes, err := ParseSize(strings.Trim(value.JSON(), `"`))
	c.Need(err == nil, value, `a size such as "10GB" or "512MiB"`)
	return bytes
}

func readDuration(c *pack.Checker, value jsondoc.Value) time.Duration {
	duration, err := ParseDuration(value.Text())
	c.Need(err == nil, value, `a time such as "30s" or "5m"`)
	return duration
}

func readKeep(c *pack.Checker, value jsondoc.Value) time.Duration {
	duration, err := ParseKeep(value.Text())
	c.Need(err == nil, value, `a time such as "24h" or "7d"`)
	return duration
}
