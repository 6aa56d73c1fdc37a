package config

// This file reads forge.json, which describes a game of the SDK.

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A library is an npm package of assets that a game mounts.
type library struct {
	specifier string
	// folder holds its declarations, and is relative to the project.
	folder string
}

// parseForge reads the asset roots and the libraries of a forge.json, and ignores the rest of it.
func (config *Config) parseForge(c *pack.Checker, root jsondoc.Value) {
	if roots := root.Get("assetRoots"); roots.Exists() && c.Array(roots) && roots.Len() > 0 {
		config.Roots = readTexts(c, roots)
	}
	if libraries := root.Get("assetLibraries"); libraries.Exists() && c.Array(libraries) {
		for _, specifier := range libraries.Items() {
			if c.Text(specifier) != "" {
				config.libraries = append(config.libraries, specifier)
			}
		}
	}
}

// mountLibraries adds the folder of each library to the roots, and has its rows named as the SDK names them.
func (config *Config) mountLibraries(dir string) pack.Diagnostics {
	if len(config.libraries) == 0 {
		return nil
	}
	project, err := source.Open(dir, nil, nil, new(source.Index))
	if err != nil {
		return nil // The build reports a project that cannot be opened.
	}
	if len(config.Roots) == 0 {
		config.Roots = []string{DefaultRoot}
	}
	c := newChecker()
	var mounted []library
	for _, specifier := range config.libraries {
		folder := findLibrary(c, project, specifier)
		config.Roots = append(config.Roots, folder)
		mounted = append(mounted, library{specifier: specifier.Text(), folder: folder})
	}
	config.Host.SourcePaths = func(paths []string) ([]string, error) { return nameByLibrary(mounted, paths), nil }
	return c.Diagnostics.In(ForgeFile)
}

// findLibrary returns the folder of a library's declarations. For one that is not installed, it returns where the
// package would be. That fails only a build which uses these roots, and not one whose host has found the library.
func findLibrary(c *pack.Checker, project *source.Project, specifier jsondoc.Value) string {
	name, installed, found := project.SDKPackage(specifier.Text())
	if !found {
		return path.Join("node_modules", name)
	}
	// A manifest that cannot be read names no folder, which is reported.
	text, _ := disk.ReadFile(project.Name(path.Join(installed, PackageFile)))
	manifest, _ := jsondoc.Parse(text)
	assetRoot := manifest.Get("forgeax").Get("library").Get("assetRoot").Text()
	if !filepath.IsLocal(assetRoot) {
		const expected = "a package whose package.json names a folder of its own in forgeax.library.assetRoot"
		c.Fail(specifier, expected, "remove it, since it is no asset library")
	}
	return path.Join(installed, assetRoot)
}

// nameByLibrary puts the files of each library under its specifier, wherever it is installed.
func nameByLibrary(libraries []library, paths []string) []string {
	names := make([]string, len(paths))
	for i, at := range paths {
		names[i] = at
		for _, mounted := range libraries {
			if inside, ok := strings.CutPrefix(at, mounted.folder+"/"); ok {
				names[i] = mounted.specifier + "/" + inside
			}
		}
	}
	return names
}
