package server

import (
	"net/http"
	"strings"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// importMode is the header that asks for a rebuild.
const importMode = "x-forgeax-import-mode"

// serveImport cooks an asset if it is not current, and answers with the rows of its body.
func (q request) serveImport(st *state, guid string, rebuild bool) *refusal {
	row := st.row(guid)
	switch {
	case guid == "" || strings.Contains(guid, "/"):
		q.w.WriteHeader(http.StatusNotFound)
		return nil
	case q.Method != http.MethodPost:
		q.w.Header().Set("Allow", http.MethodPost)
		return refuse(http.StatusMethodNotAllowed, "method-not-allowed", object{"hint": "POST to import an asset"})
	case row == nil:
		return refuse(http.StatusNotFound, "meta-not-found",
			object{"guid": guid, "hint": "declare the GUID under the roots; packcook import writes sidecars"})
	}
	st, fault, refused := q.makeCurrent(st, row, rebuild)
	switch {
	case refused != nil:
		return refused
	case fault != nil && row.Declaration.Scripted():
		return failure("source-package-failed", fault, object{"guid": guid})
	case fault != nil:
		return failure("import-failed", fault, object{"guid": guid})
	}
	// The rows of one body are enough, and those of a large declaration would be megabytes.
	siblings := st.catalog.Siblings(st.catalog.Row(row.GUID))
	sendJSON(q.w, http.StatusOK, link.AppendRows(nil, siblings))
	return nil
}

// servePending cooks the declaration of a body that a row named before it was cooked, and answers with that body.
func (q request) servePending(st *state, file string) *refusal {
	row := st.pendingRow(file)
	if row == nil {
		return q.noBody()
	}
	st, fault, refused := q.makeCurrent(st, row, false)
	if refused != nil {
		return refused
	}
	if fault != nil {
		return failure("pack-cook-failed", fault, object{"url": q.URL.Path})
	}
	url := st.catalog.Row(row.GUID).PackageURL()
	return q.serveFile(st, strings.TrimPrefix(url, q.binding.assetBase()))
}

// pendingRow returns the row whose body a pending name stands for, or nil.
func (st *state) pendingRow(file string) *link.Row {
	if name, ok := st.nameOf(file); ok {
		return st.catalog.Pending(name)
	}
	return nil
}

// makeCurrent returns a state in which a row is current, or else the fault that prevents that.
func (q request) makeCurrent(
	st *state, row *link.Row, rebuild bool,
) (_ *state, fault *pack.Diagnostic, refused *refusal) {
	if rebuild {
		st, refused = q.accepted(q.rebuilding(q.Context(), row.GUID))
	} else if row.Lifecycle != catalog.Current {
		st, refused = q.accepted(q.importing(q.Context(), row.GUID))
	}
	if refused != nil {
		return nil, nil, refused
	}
	switch now := st.catalog.Row(row.GUID); {
	case now == nil:
		fault = pack.Fault(diag.ImportIncomplete, "GUID "+row.GUID.String(), "an asset from its producer", "none",
			"restore its declaration").Saying("no declaration has the asset %s any more", row.GUID)
	case st.degraded() && (now.Lifecycle == catalog.Missing || rebuild && !st.rebuilt):
		fault = st.diagnostics.FirstBlocking()
	default:
		fault = now.Declaration.Live.Failure.FirstBlocking()
	}
	return st, fault, nil
}

// failure refuses a request because of a producer's fault.
func failure(code string, fault *pack.Diagnostic, members object) *refusal {
	reason := fault.Place() + fault.Message
	members["code"] = fault.Code
	members["expected"] = fault.Expected
	members["hint"] = fault.Hint
	members["reason"] = reason
	members["detail"] = object{"stage": "produce", "subject": fault.File, "reason": reason}
	return refuse(http.StatusUnprocessableEntity, code, members)
}
