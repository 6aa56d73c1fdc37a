package server

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/driver/server/inspector"
	"github.com/packcook/packcook/internal/release/report"
)

// serveInspector sends a page whose links are relative, so that it works behind any proxy.
func (s *session) serveInspector(w http.ResponseWriter, at string) *refusal {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("X-Frame-Options", "SAMEORIGIN")
	routes := strings.TrimPrefix(s.binding.path(), at) + "/inspector/"
	_ = report.WriteLive(w, routes) // An error means that the client is gone.
	return nil
}

// inspect answers the page's own requests. It shows the state as it is, and waits only for the first.
func (q request) inspect(route string) *refusal {
	if route == "caches.json" {
		sendJSON(q.w, http.StatusOK, marshal(q.ddcStatus()))
		return nil
	}
	st := q.state.Load()
	switch {
	case st.body == nil && q.URL.Query().Has(inspector.Since):
		// A page that polls must not hold one of the browser's few connections through a long first cook.
		q.w.WriteHeader(http.StatusNoContent)
		return nil
	case st.body == nil:
		var refused *refusal
		if st, refused = q.await(q.fresh(q.Context())); refused != nil {
			return refused
		}
	}
	if !q.inspector.Serve(q.w, q.Request, route, q.inspected(st)) {
		return noRoute()
	}
	return nil
}

func (s *session) inspected(st *state) *inspector.State {
	return &inspector.State{
		Identity:    st,
		Catalog:     st.catalog,
		Files:       shelf{state: st},
		Target:      st.target,
		Diagnostics: st.diagnostics,
		Server:      object{"binding": s.bindingIn(st)},
		ForBrowser:  s.forBrowser,
		Project: func() config.Options {
			settings, _ := s.options.Settings(s.roots) // The loop reports any fault.
			return settings.Options
		},
	}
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
