package server

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// An order is a frame from the host.
type order struct {
	Op             string   `json:"op"`
	Binding        Binding  `json:"binding"`
	Roots          []string `json:"roots"`
	ProjectDDCRoot string   `json:"projectDdcRoot"`
}

// Obey carries out a host's `rebind`, `drain` or `rebuild`. No route can do any of them.
// It does not wait for a cook, though the reply to the last two does.
func (s *Server) Obey(ctx context.Context, host *js.Host, frame *authored.Object) {
	var given order
	err := json.Unmarshal(authored.JSON(frame), &given)
	switch {
	case err != nil || given.Op == "drain" || given.Op == "rebuild":
	case given.Op == "rebind":
		err = s.Bind(given.Binding, given.Roots, given.ProjectDDCRoot)
	default:
		err = errors.New("the op " + given.Op)
	}
	current := s.session.Load()
	go func() {
		reply := object{"op": "reply", "id": frame.Get("id")}
		if err == nil && given.Op != "rebind" {
			reply["binding"], err = current.drain(ctx, &question{looks: given.Op == "rebuild"})
		}
		if err != nil {
			reply["error"] = orderFailure(err)
			delete(reply, "binding")
		}
		host.Tell(marshal(reply))
	}()
}

func orderFailure(err error) *pack.Diagnostic {
	if fault, worded := errors.AsType[*pack.Diagnostic](err); worded {
		return fault
	}
	if errors.Is(err, errClosed) {
		fault := pack.Fault(diag.StaleGeneration, "the binding", "to last until its Catalog had settled",
			"a later one, or a closed server", "use the latest binding")
		return fault.Saying("the binding was replaced, or the server closed, before its Catalog had settled")
	}
	return pack.Fault(diag.ConfigInvalid, "the host's order", "a rebind, a drain or a rebuild", err.Error(),
		"correct the host; docs/dev.md has the protocol")
}
