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
	_ = report.WriteLive(w, strings.TrimPrefix(s.binding.path(), at)+"/") // An error means that the client is gone.
	return nil
}

// inspect answers the page's own requests. It shows the state as it is, and waits only for the first.
func (q request) inspect(route string) *refusal {
	st := q.state.Load()
	if st.body == nil {
		var refused *refusal
		if st, refused = q.await(q.fresh(q.Context())); refused != nil {
			return refused
		}
	}
	content, mediaType := q.inspection(st, route)
	if content == nil {
		return noRoute()
	}
	q.w.Header().Set("Content-Type", mediaType)
	if mediaType == "image/png" {
		q.w.Header().Set("Cache-Control", "private, max-age=3600") // A thumbnail's query changes with it.
	}
	_, _ = q.w.Write(content) // An error means that the client is gone.
	return nil
}

// inspection returns nil if there is no such route.
func (q request) inspection(st *state, route string) (content []byte, mediaType string) {
	q.inspecting.Lock()
	defer q.inspecting.Unlock()
	if route == "data.json" {
		return q.describe(st), "application/json"
	}
	row := st.row(strings.TrimPrefix(route, "thumbnail/"))
	if row == nil {
		return nil, ""
	}
	shown := st.release([]link.Row{*row})
	if len(shown.Assets) != 1 || shown.Load(q.Context()) != nil {
		return nil, ""
	}
	return report.Thumbnail(shown, shown.Assets[0]), "image/png"
}

// release returns those of some rows that are current, in the form that the report reads.
func (st *state) release(rows []link.Row) *release.Release {
	current := slices.DeleteFunc(slices.Clone(rows), func(row link.Row) bool { return row.Lifecycle != catalog.Current })
	shown, _ := release.From(link.AppendRows(nil, current), shelf{state: st}) // The rows are our own.
	return shown
}

// describe returns the data of the page.
func (q request) describe(st *state) []byte {
	var rows []link.Row
	if st.catalog != nil {
		rows = st.catalog.Rows
	}
	shown := st.release(rows)
	_ = shown.Load(q.Context()) // A lost body only lacks its size, until a request for it repairs it.
	data := report.Describe(shown)
	for i := range data.Assets {
		if asset := &data.Assets[i]; asset.Kind == kind.Texture {
			asset.Thumbnail = "inspector/thumbnail/" + asset.GUID + "?" + shown.Assets[i].Digest
		}
	}
	diagnostics := slices.Clone(st.diagnostics)
	for _, row := range rows {
		if row.Lifecycle == catalog.Current {
			continue
		}
		data.Assets = append(data.Assets, report.Asset{
			GUID:      row.GUID.String(),
			Kind:      row.Kind,
			Name:      row.DisplayName(),
			Path:      row.Declaration.SourcePath,
			Lifecycle: string(row.Lifecycle),
		})
		diagnostics = append(diagnostics, row.Declaration.Live.Failure...)
	}
	data.Target = st.target
	data.Server = object{
		"binding":     q.bindingIn(st),
		"diagnostics": jsontext.Value(jsonout.Diagnostics(diagnostics.Sorted(), "")),
		"ddc":         q.ddcStatus(),
	}
	return marshal(data)
}

// ddcStatus leaves out the project's other scopes.
func (s *session) ddcStatus() ddc.Status {
	layout, _ := ddc.ResolveLayout(cmp.Or(s.buildCacheRoot, s.ddcRoot), s.ddcRoot) // Both were checked.
	status, _ := layout.Status(false)                                              // Its layers have any error.
	status.Layers = slices.DeleteFunc(status.Layers, func(layer ddc.Layer) bool {
		return layer.ScopeID != s.binding.ScopeID && (layer.Kind != "build" || s.buildCacheRoot == "")
	})
	return status.ForBrowser()
}
