package server

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/format/jsonout"
	"github.com/packcook/packcook/pack"
)

// A state is what a session has published. It never changes, so a request needs no lock to read it.
type state struct {
	// catalog is nil until a generation has been accepted.
	catalog *link.Snapshot
	// diagnostics have no host path. If one of them blocks, the catalog is that of an earlier generation.
	diagnostics pack.Diagnostics
	target      pack.Target
	// rebuilt says that the last pass's rebuilds were published, even if the rest of it was not.
	rebuilt bool
	// body returns the text of catalog.json. It is nil until the first pass has ended.
	body func() []byte
}

func (st *state) degraded() bool { return st.diagnostics.Blocked() }

func (st *state) authority() catalog.Authority {
	if st.degraded() {
		return catalog.Degraded
	}
	return catalog.Authoritative
}

func (st *state) diagnosticsJSON() jsontext.Value {
	return jsonout.Diagnostics(st.diagnostics, "catalog")
}

// row returns the row of a GUID as a URL spells it, or nil.
func (st *state) row(text string) *link.Row {
	if guid, ok := pack.ParseGUID(text); ok && st.catalog != nil {
		return st.catalog.Row(guid)
	}
	return nil
}

// bindingIn returns the session's binding with the status that it has in a state.
func (s *session) bindingIn(st *state) Binding {
	binding := s.binding
	binding.Status = "ready"
	if st.degraded() {
		binding.Status = "degraded"
	}
	binding.Authority = string(st.authority())
	binding.Diagnostics = st.diagnosticsJSON()
	return binding
}

// appendScope appends the members that a snapshot and a delta both start with.
func (s *session) appendScope(text []byte, st *state, diagnostics jsontext.Value) []byte {
	w := jsonout.Writer{Bytes: text}
	w.Member("scopeId").String(s.binding.ScopeID)
	w.Member("generation").Int(s.binding.Generation)
	w.Member("authority").Word(string(st.authority()))
	w.Member("diagnostics").Raw(string(diagnostics))
	return w.Bytes
}

type object = map[string]any

func marshal(value any) []byte {
	text, _ := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // Plain data cannot fail.
	return text
}
