package server

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/pack"
)

const importMode = "x-forgeax-import-mode"

// A request is one for a route of the present binding.
type request struct {
	*http.Request
	*session
	server *Server
	w      http.ResponseWriter
}

func (s *Server) route(w http.ResponseWriter, r *http.Request) *refusal {
	path := r.URL.EscapedPath()
	if rest, based := strings.CutPrefix(path, strings.TrimRight(s.Base, "/")+"/"); based {
		path = "/" + rest
	}
	current := s.session.Load()
	rest, scoped := strings.CutPrefix(path, scopesPath)
	switch inspector := path == "/" || path == "/__pack/"; {
	case path == "/"+pack.IndexFile, path == "/__pack/index",
		strings.HasPrefix(path, "/__pack/lookup/"), strings.HasPrefix(path, "/__import/"), strings.HasPrefix(path, "/__forgeax-ddc/"):
		return refuse(http.StatusNotFound, "global-runtime-scope-route-disabled", nil)
	case !scoped && !inspector:
		return refuse(http.StatusNotFound, "not-found", nil)
	case s.closed.Load():
		return closedRefusal()
	case current == nil:
		return refuse(http.StatusNotFound, "runtime-scope-unbound", nil)
	case inspector:
		return current.serveInspector(w, path)
	}
	parts := append(strings.SplitN(rest, "/", 3), "", "")
	scopeID, _ := url.PathUnescape(parts[0])
	generation, err := strconv.ParseInt(parts[1], 10, 64)
	switch {
	case scopeID != current.binding.ScopeID:
		return refuse(http.StatusNotFound, "runtime-scope-not-found", object{"scopeId": scopeID})
	case err != nil:
		return refuse(http.StatusNotFound, "runtime-scope-route-not-found", nil)
	case generation != current.binding.Generation:
		return expired(scopeID, generation, current)
	}
	return request{r, current, s, w}.serve(parts[2])
}

func closedRefusal() *refusal {
	return refuse(http.StatusGone, "pack-session-closed", object{"expected": "an open dev server", "hint": "start it again, and reload the page"})
}

func expired(scopeID string, generation int64, current *session) *refusal {
	return refuse(http.StatusGone, "runtime-scope-generation-expired", object{"scopeId": scopeID, "generation": generation, "currentGeneration": current.binding.Generation})
}

// await passes the gates that follow a wait for the loop.
func (q request) await(st *state, err error) (*state, *refusal) {
	if current := q.server.session.Load(); current != q.session {
		return nil, expired(q.binding.ScopeID, q.binding.Generation, current)
	} else if errors.Is(err, errClosed) {
		return nil, closedRefusal()
	} else if err != nil {
		return nil, refuse(http.StatusServiceUnavailable, "watch-failed", object{"expected": "a look at the files", "hint": "try again"})
	}
	return st, nil
}

// accepted is await for a route that needs a Catalog.
func (q request) accepted(st *state, err error) (*state, *refusal) {
	st, refused := q.await(st, err)
	if refused != nil || st.catalog != nil {
		return st, refused
	}
	fault, stage := st.diagnostics.FirstBlocking(), "scan"
	if fault.Code == pack.CodeCommitFailed {
		stage = "commit"
	}
	return nil, refuse(http.StatusInternalServerError, stage+"-failed", object{
		"expected": fault.Expected, "hint": fault.Hint, "detail": object{"stage": stage, "subject": fault.File}, "diagnostics": st.diagnosticsJSON(),
	})
}

func (q request) serve(route string) *refusal {
	file, isAsset := strings.CutPrefix(route, "asset/")
	if route == "events" {
		return q.feed.serve(q.w, q.Request)
	} else if rest, ok := strings.CutPrefix(route, "inspector/"); ok {
		return q.inspect(rest)
	} else if st := q.state.Load(); isAsset && st.catalog != nil && published(st, file) {
		return q.serveFile(st, file) // it is named by its content, so no write can outdate the answer
	}
	st, refused := q.accepted(q.ask(q.Context(), demand{}))
	guid, isImport := strings.CutPrefix(route, "import/")
	rebuild := isImport && q.Header.Get(importMode) == "rebuild"
	switch {
	case refused != nil:
		return refused
	case route == "catalog.json":
		sendJSON(q.w, http.StatusOK, st.body())
		return nil
	case isAsset && published(st, file):
		return q.serveFile(st, file)
	case st.degraded() && !rebuild:
		return fenced(st)
	case isImport:
		return q.serveImport(st, guid, rebuild)
	case isAsset:
		return q.serveUnpublished(st, file)
	}
	return refuse(http.StatusNotFound, "runtime-scope-route-not-found", nil)
}

func fenced(st *state) *refusal {
	return refuse(http.StatusConflict, "runtime-scope-catalog-degraded", object{"diagnostics": st.diagnosticsJSON()})
}

func rowIn(st *state, text string) *link.Row {
	if guid, ok := pack.ParseGUID(text); ok && st.catalog != nil {
		return st.catalog.Row(guid)
	}
	return nil
}

func (q request) serveImport(st *state, guid string, rebuild bool) *refusal {
	row := rowIn(st, guid)
	switch {
	case guid == "" || strings.Contains(guid, "/"):
		q.w.WriteHeader(http.StatusNotFound)
		return nil
	case q.Method != http.MethodPost:
		q.w.Header().Set("Allow", http.MethodPost)
		return refuse(http.StatusMethodNotAllowed, "method-not-allowed", object{"hint": "POST to import an asset"})
	case row == nil:
		return refuse(http.StatusNotFound, "meta-not-found", object{"guid": guid, "hint": "declare the GUID under the roots; packcook import writes sidecars"})
	}
	st, fault, refused := q.cooked(st, row, rebuild)
	switch {
	case refused != nil:
		return refused
	case fault != nil && row.Declaration.Scripted():
		return failure("source-package-failed", fault, object{"guid": guid})
	case fault != nil:
		return failure("import-failed", fault, object{"guid": guid})
	}
	// The rows of one body are enough, and those of a large declaration would be megabytes.
	rows, url := st.catalog.RowsOf(st.catalog.Row(row.GUID).Declaration.Folder), st.catalog.Row(row.GUID).PackageURL()
	var siblings []link.Row
	for first := 0; first < len(rows) && siblings == nil; first += cooked.MaxBodyAssets {
		if rows[first].PackageURL() == url {
			siblings = rows[first:min(len(rows), first+cooked.MaxBodyAssets)]
		}
	}
	sendJSON(q.w, http.StatusOK, link.AppendRows(nil, siblings))
	return nil
}

// cooked returns a state in which a row is current, or else the fault that prevents it.
func (q request) cooked(st *state, row *link.Row, rebuild bool) (_ *state, fault *pack.Diagnostic, refused *refusal) {
	if guids := []pack.GUID{row.GUID}; rebuild {
		st, refused = q.accepted(q.ask(q.Context(), demand{Rebuild: guids}))
	} else if row.Lifecycle != catalog.Current {
		st, refused = q.accepted(q.ask(q.Context(), demand{Import: guids}))
	}
	if refused != nil {
		return nil, nil, refused
	}
	switch now := st.catalog.Row(row.GUID); {
	case now == nil:
		fault = pack.Fault(pack.CodeImportIncomplete, "GUID "+row.GUID.String(), "an asset from its producer", "none", "restore its declaration")
	case st.degraded() && (now.Lifecycle == catalog.Missing || rebuild && !st.rebuilt):
		fault = st.diagnostics.FirstBlocking()
	default:
		fault = now.Declaration.Live.Failure.FirstBlocking()
	}
	return st, fault, nil
}

func failure(code string, fault *pack.Diagnostic, members object) *refusal {
	reason := fault.Place() + fault.Message
	members["code"], members["expected"], members["hint"], members["reason"] = fault.Code, fault.Expected, fault.Hint, reason
	members["detail"] = object{"stage": "produce", "subject": fault.File, "reason": reason}
	return refuse(http.StatusUnprocessableEntity, code, members)
}
