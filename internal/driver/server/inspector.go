package server

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/format/jsonout"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/release/report"
)

// serveInspector sends a page whose links are relative, so that it works behind any proxy.
func (s *session) serveInspector(w http.ResponseWriter, at string) *refusal {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("X-Frame-Options", "SAMEORIGIN")
	_ = report.WriteLive(w, strings.TrimPrefix(s.binding.path(), at)+"/") // the client is gone
	return nil
}

func (q request) inspect(route string) *refusal {
	st := q.state.Load()
	if st.body == nil {
		var refused *refusal
		if st, refused = q.await(q.ask(q.Context(), demand{})); refused != nil {
			return refused
		}
	}
	q.inspecting.Lock()
	text, mediaType := q.inspection(st, route)
	if q.inspecting.Unlock(); text == nil {
		return refuse(http.StatusNotFound, "runtime-scope-route-not-found", nil)
	}
	if q.w.Header().Set("Content-Type", mediaType); mediaType == "image/png" {
		q.w.Header().Set("Cache-Control", "private, max-age=3600") // its query changes with it
	}
	_, _ = q.w.Write(text) // the client is gone
	return nil
}

func (q request) inspection(st *state, route string) (content []byte, mediaType string) {
	if row := rowIn(st, strings.TrimPrefix(route, "thumbnail/")); row != nil {
		if r := q.release(st, []link.Row{*row}); len(r.Assets) == 1 && r.Load(q.Context()) == nil {
			return report.Thumbnail(r, r.Assets[0]), "image/png"
		}
	} else if route == "data.json" {
		return q.describe(st), "application/json"
	}
	return nil, ""
}

// release returns those of some rows that are current.
func (s *session) release(st *state, rows []link.Row) *release.Release {
	current := slices.DeleteFunc(slices.Clone(rows), func(row link.Row) bool { return row.Lifecycle != catalog.Current })
	r, _ := release.From(link.AppendRows(nil, current), shelf{st}) // they are our own
	return r
}

func (q request) describe(st *state) []byte {
	var rows []link.Row
	if st.catalog != nil {
		rows = st.catalog.Rows
	}
	r, diagnostics := q.release(st, rows), slices.Clone(st.diagnostics)
	_ = r.Load(q.Context()) // a body that is lost only lacks its size, until a request for it repairs it
	data := report.Describe(r)
	for i := range data.Assets {
		if asset := &data.Assets[i]; asset.Kind == kind.Texture {
			asset.Thumbnail = "inspector/thumbnail/" + asset.GUID + "?" + r.Assets[i].Digest
		}
	}
	for _, row := range rows {
		if row.Lifecycle != catalog.Current {
			data.Assets = append(data.Assets, report.Asset{GUID: row.GUID.String(), Kind: row.Kind, Name: row.DisplayName(), Path: row.Declaration.SourcePath, Lifecycle: string(row.Lifecycle)})
			diagnostics = append(diagnostics, row.Declaration.Live.Failure...)
		}
	}
	data.Target = st.target
	data.Server = object{"binding": q.bindingIn(st), "diagnostics": jsontext.Value(jsonout.Diagnostics(diagnostics.Sorted(), "")), "ddc": q.ddcStatus()}
	return marshal(data)
}

// ddcStatus leaves out the project's other scopes.
func (s *session) ddcStatus() ddc.Status {
	layout, _ := ddc.ResolveLayout(cmp.Or(s.buildCacheRoot, s.ddcRoot), s.ddcRoot) // both were checked
	status, _ := layout.Status(false)                                              // what it could not read is in its layers
	status.Layers = slices.DeleteFunc(status.Layers, func(layer ddc.Layer) bool {
		return layer.ScopeID != s.binding.ScopeID && (layer.Kind != "build" || s.buildCacheRoot == "")
	})
	return status.ForBrowser()
}
