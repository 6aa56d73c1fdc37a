// Package config describes a build, and reads that description from a project.
//
// Options are what cook.Build takes, and Runtime is what standard.Open takes. Load fills both from the project's
// packcook.json, and from the engine's own settings in its package.json and forge.json. The package links no
// producer, so a host that brings only its own pays for no other.
package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// These files of a project hold its settings.
const (
	File        = "packcook.json"
	PackageFile = "package.json"
	ForgeFile   = "forge.json"
)

// A Config is a project's settings. Whatever the project does not set is zero.
type Config struct {
	Options
	Runtime Runtime
	// NoCache asks that no cache be read or written.
	NoCache bool

	// libraries are the specifiers in forge.json, which Load has yet to find.
	libraries []jsondoc.Value
	// NamesExecutor says that the project has chosen Runtime.UseNode, so that a host's own default does not apply.
	NamesExecutor bool
}

// A Runtime chooses what runs a project's JavaScript, and names its plugins.
// The zero Runtime runs scripts in the embedded executor, and has no plugins.
type Runtime struct {
	// UseNode runs scripts under Node in place of the embedded executor.
	UseNode bool
	// Node is the program to run, if it is not the `node` on the PATH.
	Node string
	// ScriptTimeout bounds one script, or one request to a plugin.
	ScriptTimeout time.Duration
	// ScriptMemory bounds one script, in bytes.
	ScriptMemory int64
	// Plugins are files, relative to the project. Their importers replace built-in ones of the same name.
	Plugins []string
}

// Load reads the settings of the project in dir. Folders, and the files of RemoteAccess, come back absolute.
// The roots include the asset libraries of forge.json.
func Load(dir string) (Config, pack.Diagnostics) {
	files := map[string]func() ([]byte, error){}
	for _, name := range []string{File, PackageFile, ForgeFile} {
		data, err := readFile(filepath.Join(dir, name))
		if !errors.Is(err, fs.ErrNotExist) {
			files[name] = func() ([]byte, error) { return data, err }
		}
	}
	config, diagnostics := Parse(files)
	if files[File] == nil {
		diagnostics = append(diagnostics, findMisspelled(dir)...)
	}
	diagnostics = append(diagnostics, config.mountLibraries(dir)...)
	config.Project = dir
	config.Out = absolute(dir, config.Out)
	for name, profile := range config.Profiles {
		profile.Out = absolute(dir, profile.Out)
		config.Profiles[name] = profile
	}
	config.BuildCacheRoot = absolute(dir, config.BuildCacheRoot)
	for i := range config.RemoteAccess {
		config.RemoteAccess[i].resolve(dir)
	}
	return config, diagnostics
}

func readFile(name string) ([]byte, error) {
	if info, err := os.Stat(name); err == nil && info.Size() > jsondoc.MaxBytes {
		return nil, source.TooLarge(info.Size(), jsondoc.MaxBytes)
	}
	return disk.ReadFile(name)
}

// absolute resolves a folder that a setting names. A setting that is absent stays empty.
func absolute(project, folder string) string {
	if folder == "" || filepath.IsAbs(folder) {
		return folder
	}
	// This fails only if the working directory is gone, and the build then reports that.
	name, _ := filepath.Abs(filepath.Join(project, strings.ReplaceAll(folder, `\`, "/")))
	return name
}

// findMisspelled reports a File in other letter case. Windows and macOS would read it, and this system would not.
func findMisspelled(dir string) pack.Diagnostics {
	entries, _ := os.ReadDir(dir) // The build reports a project that cannot be read.
	for _, entry := range entries {
		name := entry.Name()
		if name == File || !strings.EqualFold(name, File) {
			continue
		}
		const hint = "rename it: letter case matters on some systems"
		fault := pack.Fault(diag.ConfigInvalid, "the file's name", File, name, hint).
			Saying("the settings must be in a file named %s, not %s", File, name)
		return pack.Diagnostics{fault}.In(name)
	}
	return nil
}
