package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"path"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page
	pageSources embed.FS
)

// A page is what page.html refers to.
type page struct {
	// Data is nil in the inspector, and Routes is "" in the report of a release.
	Data   *Data
	Routes string
	*program
}

// A program is the page's script and style.
type program struct {
	Style  template.CSS
	Script template.JS
	// ScriptHash lets the page's policy forbid every other script.
	ScriptHash string
}

func writePage(w io.Writer, data *Data, routes string) error {
	bundled, err := bundleOnce()
	if err != nil {
		return err
	}
	html := template.Must(template.New("page").Parse(pageTemplate))
	return html.Execute(w, page{Data: data, Routes: routes, program: bundled})
}

var bundleOnce = sync.OnceValues(func() (*program, error) {
	result := api.Build(api.BuildOptions{
		EntryPoints:      []string{"page/main.ts", "page/style/main.css"},
		Outdir:           "out",
		Bundle:           true,
		Format:           api.FormatIIFE,
		MinifyWhitespace: true,
		Plugins:          []api.Plugin{{Name: "embedded", Setup: readEmbedded}},
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("the page does not compile: %s", result.Errors[0].Text)
	}
	script, style := result.OutputFiles[0].Contents, result.OutputFiles[1].Contents
	hash := sha256.Sum256(script)
	return &program{
		Style:      template.CSS(style),
		Script:     template.JS(script),
		ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}, nil
})

// readEmbedded has esbuild take every file from pageSources.
func readEmbedded(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		name := path.Join(path.Dir(args.Importer), args.Path)
		if path.Ext(name) == "" {
			name += ".ts"
		}
		return api.OnResolveResult{Path: name, Namespace: "embedded"}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		text, err := pageSources.ReadFile(args.Path)
		loaders := map[string]api.Loader{".ts": api.LoaderTS, ".css": api.LoaderCSS}
		return api.OnLoadResult{Contents: new(string(text)), Loader: loaders[path.Ext(args.Path)]}, err
	})
}
