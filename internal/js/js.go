// Package js holds packcook's own JavaScript, and talks to the processes that
// run it. Nothing here does any work until a script or a plugin needs it.
package js

import (
	"embed"
	"path"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/packcook/packcook/vite/protocol"
)

//go:embed src/*.ts
var sources embed.FS

// The programs, each compiled on first use.
var (
	// Harness runs a bundled script, given a host.
	Harness = compile("harness", api.FormatIIFE)
	// QuickJSHost is the harness's host in the embedded executor.
	QuickJSHost = compile("quickjs", api.FormatIIFE)
	// Runner is the Node executor.
	Runner = compile("runner", api.FormatESModule)
	// Bridge serves a plugin module under Node.
	Bridge = compile("bridge", api.FormatESModule)
)

func compile(name string, format api.Format) func() string {
	embedded := api.Plugin{Name: "embedded", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `^\.`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: path.Base(args.Path), Namespace: "embedded"}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			files, name := sources, "src/"+args.Path+".ts"
			if path.Ext(args.Path) == ".js" {
				files, name = protocol.Sources, args.Path
			}
			text, err := files.ReadFile(name)
			return api.OnLoadResult{Contents: new(string(text)), Loader: api.LoaderTS}, err
		})
	}}
	// Node prints the line of a crash, so its programs have short ones. The others stay on line 1, where a
	// bundle has only its banner: QuickJS gives all code one file name, and nothing else tells their frames apart.
	lineLimit := map[api.Format]int{api.FormatESModule: 200}[format]
	return sync.OnceValue(func() string {
		result := api.Build(api.BuildOptions{
			EntryPoints: []string{"./" + name}, Bundle: true, Format: format, Platform: api.PlatformNode,
			MinifyWhitespace: true, LineLimit: lineLimit, TsconfigRaw: "{}", Plugins: []api.Plugin{embedded},
		})
		if len(result.Errors) > 0 {
			panic(result.Errors[0].Text)
		}
		return string(result.OutputFiles[0].Contents)
	})
}
