package plugin

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/internal/sys/probe"
	"github.com/packcook/packcook/pack/authored"
)

// hosted is the runner of the importers and cookers that a host was given. They serve many requests at once.
//
// A host cannot be started again when a file changes that it has read. Its results then depend on that file as it is
// now, so that the next edit cooks them again. But it may still hold the old content, so no cache gets them any more.
type hosted struct {
	host *js.Host

	mu sync.Mutex
	knowledge
	// outdated says that a file has changed since the host read it.
	outdated bool
	// taints has, by the name of a part, the first thing that it did which cannot be recorded.
	taints map[string]string
}

func (*hosted) close() {} // A host outlives its plugins.

func (h *hosted) describe(ctx context.Context) (reply, error) {
	last, err := h.host.Ask(ctx, authored.NewObject("op", "describe"), func(*authored.Object) (*authored.Object, error) {
		return nil, errors.New("the host made a call while it described itself")
	})
	return reply{Object: last}, err
}

func (h *hosted) work(ctx context.Context, t task) (reply, error) {
	h.mu.Lock()
	receivedBefore := h.received
	h.mu.Unlock()
	t.request.Set("remembered", float64(receivedBefore))
	last, err := h.host.Ask(ctx, t.request, t.answer)
	if err != nil {
		return reply{}, err
	}
	learned := reportOf(last)

	h.mu.Lock()
	defer h.mu.Unlock()
	if view := t.job.View(); view != nil {
		// The answers to other requests may have brought the first of these findings meanwhile.
		repeated := min(h.received-receivedBefore, len(learned.remembered))
		h.catchUp(view, learned.remembered[repeated:])
		h.charge(t.job, learned.own)
	}
	if h.outdated || h.doubt != nil {
		t.job.DoNotShare()
	}
	if h.taints == nil {
		h.taints = map[string]string{}
	}
	name := t.part.name()
	h.taints[name] = cmp.Or(h.taints[name], learned.unrecorded)
	t.cannotRecord(h.taints[name])
	return reply{Object: last}, nil
}

// catchUp makes the knowledge that of a view, and adds some findings to it.
func (h *hosted) catchUp(view *probe.View, findings []probe.Finding) {
	if !h.holdsIn(view) {
		h.outdated = true
		h.relearn(view)
	}
	h.remember(view, findings)
}

// relearn gives each question that is in memory the answer that it has in a view.
func (h *hosted) relearn(view *probe.View) {
	var findings []probe.Finding
	for question, seen := range h.seen {
		if seen.remembered {
			findings = append(findings, probe.Finding{Question: question})
		}
	}
	h.knowledge = knowledge{received: h.received - len(findings), checked: view}
	h.remember(view, findings)
}
