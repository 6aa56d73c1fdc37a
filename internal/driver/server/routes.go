package server

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// lookupRoute starts the route of one row.
const lookupRoute = "asset/__pack/lookup/"

// A request is one for a route of the present binding.
type request struct {
	*http.Request
	*session
	server *Server
	w      http.ResponseWriter
}

// route finds the session that a request is for.
func (s *Server) route(w http.ResponseWriter, r *http.Request) *refusal {
	path := r.URL.EscapedPath()
	if rest, based := strings.CutPrefix(path, strings.TrimRight(s.Base, "/")+"/"); based {
		path = "/" + rest
	}
	current := s.session.Load()
	rest, isScoped := strings.CutPrefix(path, scopesPath)
	isInspector := path == "/" || path == "/__pack/"
	switch {
	case isGlobalRoute(path):
		return refuse(http.StatusNotFound, "global-runtime-scope-route-disabled", nil)
	case !isScoped && !isInspector:
		return refuse(http.StatusNotFound, "not-found", nil)
	case s.closed.Load():
		return closedRefusal()
	case current == nil:
		return refuse(http.StatusNotFound, "runtime-scope-unbound", nil)
	case isInspector:
		return current.serveInspector(w, path)
	}
	escapedID, rest, _ := strings.Cut(rest, "/")
	generationText, route, _ := strings.Cut(rest, "/")
	scopeID, _ := url.PathUnescape(escapedID) // A bad escape matches no scope.
	generation, err := strconv.ParseInt(generationText, 10, 64)
	switch {
	case scopeID != current.binding.ScopeID:
		return refuse(http.StatusNotFound, "runtime-scope-not-found", object{"scopeId": scopeID})
	case err != nil:
		return noRoute()
	case generation != current.binding.Generation:
		return expired(scopeID, generation, current)
	}
	return request{Request: r, session: current, server: s, w: w}.serve(route)
}

// isGlobalRoute reports whether a path is one that the engine had before its routes had scopes.
func isGlobalRoute(path string) bool {
	starts := func(prefix string) bool { return strings.HasPrefix(path, prefix) }
	return path == "/"+pack.IndexFile || path == "/__pack/index" ||
		slices.ContainsFunc([]string{"/__pack/lookup/", "/__import/", "/__forgeax-ddc/"}, starts)
}

// serve answers a route of the binding.
func (q request) serve(route string) *refusal {
	if route == "events" {
		return q.feed.serve(q.w, q.Request)
	}
	if rest, ok := strings.CutPrefix(route, "inspector/"); ok {
		return q.inspect(rest)
	}
	file, isAsset := strings.CutPrefix(route, "asset/")
	// A published file is named by its content, so no write can outdate the answer.
	if st := q.state.Load(); isAsset && st.publishes(file) {
		return q.serveFile(st, file)
	}
	st, refused := q.accepted(q.freshFor(q.Context(), q.state.Load().subjectOf(route)))
	guid, isImport := strings.CutPrefix(route, "import/")
	rebuild := isImport && q.Header.Get(importMode) == "rebuild"
	switch {
	case refused != nil:
		return refused
	case route == "catalog.json":
		sendJSON(q.w, http.StatusOK, st.body())
		return nil
	case isAsset && st.publishes(file):
		return q.serveFile(st, file)
	case st.degraded() && !rebuild:
		return fenced(st)
	case isImport:
		return q.serveImport(st, guid, rebuild)
	case strings.HasPrefix(route, lookupRoute):
		return q.serveRow(st, strings.TrimPrefix(route, lookupRoute))
	case isAsset:
		return q.servePending(st, file)
	}
	return noRoute()
}

// subjectOf returns the known asset that a route is about, or else the zero GUID.
func (st *state) subjectOf(route string) pack.GUID {
	row := st.pendingRow(strings.TrimPrefix(route, "asset/"))
	for _, prefix := range []string{"import/", lookupRoute} {
		if guid, ok := strings.CutPrefix(route, prefix); ok {
			row = st.row(guid)
		}
	}
	if row == nil {
		return pack.GUID{}
	}
	return row.GUID
}

func (q request) serveRow(st *state, guid string) *refusal {
	row := st.row(guid)
	if row == nil {
		return refuse(http.StatusNotFound, "not-found", object{"guid": guid})
	}
	sendJSON(q.w, http.StatusOK, row.JSON)
	return nil
}

// await checks, after a wait for the loop, that the binding still stands.
func (q request) await(st *state, err error) (*state, *refusal) {
	current := q.server.session.Load()
	switch {
	case current != q.session:
		return nil, expired(q.binding.ScopeID, q.binding.Generation, current)
	case errors.Is(err, errClosed):
		return nil, closedRefusal()
	case err != nil:
		return nil, refuse(http.StatusServiceUnavailable, "watch-failed",
			object{"expected": "a look at the files", "hint": "try again"})
	}
	return st, nil
}

// accepted is await for a route that needs a catalog.
func (q request) accepted(st *state, err error) (*state, *refusal) {
	st, refused := q.await(st, err)
	if refused != nil || st.catalog != nil {
		return st, refused
	}
	fault := st.diagnostics.FirstBlocking()
	stage := "scan"
	if fault.Code == diag.CommitFailed {
		stage = "commit"
	}
	return nil, refuse(http.StatusInternalServerError, stage+"-failed", object{
		"expected":    fault.Expected,
		"hint":        fault.Hint,
		"detail":      object{"stage": stage, "subject": fault.File},
		"diagnostics": st.diagnosticsJSON(),
	})
}

func noRoute() *refusal { return refuse(http.StatusNotFound, "runtime-scope-route-not-found", nil) }

func closedRefusal() *refusal {
	return refuse(http.StatusGone, "pack-session-closed",
		object{"expected": "an open dev server", "hint": "start it again, and reload the page"})
}

func expired(scopeID string, generation int64, current *session) *refusal {
	return refuse(http.StatusGone, "runtime-scope-generation-expired",
		object{"scopeId": scopeID, "generation": generation, "currentGeneration": current.binding.Generation})
}

// fenced refuses new work while the catalog is degraded.
func fenced(st *state) *refusal {
	return refuse(http.StatusConflict, "runtime-scope-catalog-degraded", object{"diagnostics": st.diagnosticsJSON()})
}
