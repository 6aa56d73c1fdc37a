// Package js holds packcook's own JavaScript, and talks to the processes that run it.
//
// The programs are kept as TypeScript: src/script runs a .pack.ts file, and src/plugin serves a project's plugin.
// Each is compiled when it is first needed, so a project with no scripts and no plugins pays nothing for them.
//
// Every process speaks the frames of docs/plugins.md. A Pool starts such processes and keeps them, and a Host is the
// process that started packcook.
package js

import (
	"embed"
	"path"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/packcook/packcook/vite/protocol"
)

//go:embed src
var sources embed.FS

// These functions return the programs, each of which is compiled on first use.
var (
	// Harness runs a bundled script, given a host.
	Harness = compileOnce("script/harness", api.FormatIIFE)
	// QuickJSHost is the harness's host in the embedded executor.
	QuickJSHost = compileOnce("script/quickjs", api.FormatIIFE)
	// Runner is the Node executor.
	Runner = compileOnce("script/runner", api.FormatESModule)
	// Bridge serves a plugin module under Node.
	Bridge = compileOnce("plugin/bridge", api.FormatESModule)
	// ImportHooks is a module that the bridge gives to Node's loader.
	ImportHooks = compileOnce("plugin/hooks", api.FormatESModule)
)

// compileOnce returns a function that bundles the module with this name under src.
func compileOnce(name string, format api.Format) func() string {
	// Node prints the line of a crash, so its programs have short lines. The others stay on line 1, where a script's
	// bundle has only its banner: QuickJS gives all code one file name, and nothing else tells their frames apart.
	lineLimit := 0
	if format == api.FormatESModule {
		lineLimit = 200
	}
	return sync.OnceValue(func() string {
		result := api.Build(api.BuildOptions{
			EntryPoints:      []string{"./" + name},
			Bundle:           true,
			Format:           format,
			Platform:         api.PlatformNode,
			MinifyWhitespace: true,
			// The bridge would otherwise be too long for a command line on Windows.
			MinifyIdentifiers: strings.HasPrefix(name, "plugin/"),
			LineLimit:         lineLimit,
			TsconfigRaw:       "{}",
			Plugins:           []api.Plugin{{Name: "embedded", Setup: readEmbedded}},
		})
		if len(result.Errors) > 0 {
			panic(result.Errors[0].Text)
		}
		return string(result.OutputFiles[0].Contents)
	})
}

// readEmbedded has esbuild take every relative import from the files that are embedded in the program.
func readEmbedded(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: `^\.`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		name := path.Join(path.Dir(args.Importer), args.Path)
		return api.OnResolveResult{Path: name, Namespace: "embedded"}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		text, err := readModule(args.Path)
		return api.OnLoadResult{Contents: new(string(text)), Loader: api.LoaderTS}, err
	})
}

// readModule returns the module at a path relative to src. It may be one that the npm package shares.
func readModule(name string) ([]byte, error) {
	if shared, ok := strings.CutPrefix(name, "../../../vite/protocol/"); ok {
		return protocol.Sources.ReadFile(shared)
	}
	return sources.ReadFile("src/" + name + ".ts")
}
