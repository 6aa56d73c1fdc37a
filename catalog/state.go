package catalog

import "github.com/packcook/packcook/internal/format/jsonout"

// A state is what decides the operations that an editor may offer for a row.
type state struct {
	imported  bool // It comes from a sidecar.
	cooked    bool // It does not ship as authored.
	lifecycle Lifecycle
}

// operationsJSON holds the operations of every state as JSON. They are a quarter of each row, and there are few states.
var operationsJSON = func() map[state]string {
	all := map[state]string{}
	for _, lifecycle := range []Lifecycle{Current, Missing, Failed} {
		for _, imported := range []bool{false, true} {
			for _, cooked := range []bool{false, true} {
				s := state{imported: imported, cooked: cooked, lifecycle: lifecycle}
				all[s] = s.operations()
			}
		}
	}
	return all
}()

func (s state) operations() string {
	var w jsonout.Writer
	operation := func(name string, enabled bool) {
		w.Member(name).BeginObject()
		w.Member("operation").Word(name)
		w.Member("enabled").Bool(enabled)
		w.EndObject()
	}
	ready := s.lifecycle == Current
	w.BeginObject()
	operation("preview", s.cooked && ready)
	operation("save", !s.cooked && ready)
	operation("rebuild", s.cooked)
	operation("sourceOverride", s.imported && ready)
	operation("instanceOverride", s.imported && ready)
	operation("promote", s.imported && ready)
	w.EndObject()
	return string(w.Bytes)
}

// writeAxes writes the state in the engine's words.
func (s state) writeAxes(w *jsonout.Writer) {
	subject := "internal-asset"
	if s.imported {
		subject = "imported-output"
	}
	execution := "direct"
	if s.cooked {
		execution = "cooked"
	}
	w.Member("subject").Word(subject)
	w.Member("execution").Word(execution)
	w.Member("lifecycle").Word(string(s.lifecycle))
}

// writeState writes the members that an editor reads. The engine wants the axes both in the row and in its projection.
func (e *Entry) writeState(w *jsonout.Writer, shared *tables) {
	e.state().writeAxes(w)
	shared.writeProjection(w, e)
}

func (e *Entry) state() state {
	return state{imported: e.Source.Imported(), cooked: e.Cooked, lifecycle: e.Lifecycle}
}

func (e *Entry) writeProjection(w *jsonout.Writer) {
	s := e.state()
	w.BeginObject()
	s.writeAxes(w)
	w.Member("operations").Raw(operationsJSON[s])
	if e.LastKnownGood != "" {
		w.Member("lastKnownGood").BeginObject()
		w.Member("packageUrl").String(e.Source.URL(e.LastKnownGood))
		w.EndObject()
	}
	w.EndObject()
}
