package server

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// Relay returns the Events of a server whose host wants them.
func Relay(host *js.Host) func(name string, data []byte) {
	return func(name string, data []byte) { host.Tell(fmt.Appendf(nil, `{"op":%q,"data":%s}`, name, data)) }
}

// Obey carries out a host's `rebind` or `drain`. No route can do either. It does not wait for a cook, though the reply to a drain does.
func (s *Server) Obey(ctx context.Context, host *js.Host, frame *authored.Object) {
	var order struct {
		Op             string   `json:"op"`
		Binding        Binding  `json:"binding"`
		Roots          []string `json:"roots"`
		ProjectDDCRoot string   `json:"projectDdcRoot"`
	}
	err := json.Unmarshal(authored.JSON(frame), &order)
	if err == nil && order.Op == "rebind" {
		err = s.Bind(order.Binding, order.Roots, order.ProjectDDCRoot)
	} else if err == nil && order.Op != "drain" {
		err = errors.New("the op " + order.Op)
	}
	current := s.session.Load()
	go func() {
		reply := object{"op": "reply", "id": frame.Get("id")}
		if err == nil && order.Op == "drain" {
			reply["binding"], err = current.drain(ctx)
		}
		if _, worded := errors.AsType[*pack.Diagnostic](err); errors.Is(err, errClosed) {
			err = pack.Fault(pack.CodeStaleGeneration, "the binding", "to last until its Catalog had settled", "a later one, or a closed server", "use the latest binding")
		} else if err != nil && !worded {
			err = pack.Fault(pack.CodeConfigInvalid, "the host's order", "a rebind or a drain", err.Error(), "correct the host; docs/dev.md has the protocol")
		}
		if err != nil {
			reply["error"] = pack.Diagnose(err)
			delete(reply, "binding")
		}
		host.Tell(marshal(reply))
	}()
}
