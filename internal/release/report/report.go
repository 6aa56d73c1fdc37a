// Package report writes the HTML page that shows what a release holds and where its bytes go.
//
// The page is one file that needs no network: its style, its script, its data and its thumbnails are all inside it.
// The dev server's inspector is the same page, which then fetches its data from the server as the project changes.
package report

import (
	"context"
	_ "embed"
	"html/template"
	"io"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/packcook/packcook/internal/release"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
	//go:embed page.ts
	pageScript string
)

// A page is what page.html refers to.
type page struct {
	Data Data
	// Scope is the URL of the dev server's routes, or "" in the report of a release.
	Scope  string
	Style  template.CSS
	Script template.JS
}

// Write writes the page of a release. With a diff, the page also shows what changed since the baseline.
func Write(ctx context.Context, w io.Writer, r *release.Release, diff *release.Diff) error {
	if err := r.Load(ctx); err != nil {
		return err
	}
	weight, err := r.Weigh(ctx)
	if err != nil {
		return err
	}
	data := Describe(r)
	data.addWeight(r, weight)
	if err := addThumbnails(ctx, r, data.Assets); err != nil {
		return err
	}
	if diff != nil {
		data.addChanges(diff)
	}
	return writePage(w, data, "")
}

// WriteLive writes a page that follows the dev server's routes under the URL scope.
func WriteLive(w io.Writer, scope string) error {
	return writePage(w, Data{Assets: []Asset{}}, scope)
}

func writePage(w io.Writer, data Data, scope string) error {
	script := api.Transform(pageScript, api.TransformOptions{Loader: api.LoaderTS, Format: api.FormatIIFE})
	html := template.Must(template.New("page").Parse(pageTemplate))
	return html.Execute(w, page{
		Data:   data,
		Scope:  scope,
		Style:  template.CSS(pageStyle),
		Script: template.JS(script.Code),
	})
}
