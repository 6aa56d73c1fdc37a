package server

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/packcook/packcook/internal/driver/live"
	"github.com/packcook/packcook/pack"
)

// slowAfter is the age at which a cook is worth interrupting a pass for. A younger one will probably end soon.
const slowAfter = 50 * time.Millisecond

var errInterrupted = errors.New("the pass was interrupted")

// An outcome is what one pass gave.
type outcome struct {
	// proposal is nil if the pass could not run.
	proposal    *live.Proposal
	diagnostics pack.Diagnostics
	// rebuilds are the assets that the pass was asked to cook again.
	rebuilds []pack.GUID
}

// commit returns the proposal that is now current, or nil if the outcome has none that works.
func (o *outcome) commit() (*live.Proposal, error) {
	if o.proposal == nil {
		return nil, nil
	}
	if !o.diagnostics.Blocked() {
		if err := o.proposal.Commit(); err != nil {
			o.proposal.Discard()
			return nil, err
		}
		return o.proposal, nil
	}
	o.proposal.Discard()
	if len(o.rebuilds) == 0 {
		return nil, nil
	}
	// A rebuild of one asset goes through while another is broken.
	if only := o.proposal.Only(o.rebuilds); only != nil && only.Commit() == nil {
		return only, nil
	}
	return nil, nil
}

// cookAll makes whole passes until one is not interrupted, and holds its outcome.
// While a slow cook holds those up, it answers the questions about other assets with passes of their own.
func (l *loop) cookAll() {
	l.held = nil // The next pass discards it.
	hadChanges := false
	for l.held == nil {
		if focus := l.focus(); len(focus) > 0 {
			l.cookFocus(focus)
			continue
		}
		changed, began := l.changed, l.now
		l.changed = nil
		hadChanges = hadChanges || len(changed) > 0
		l.publisher.note(changed)
		demand := demandOf(l.questions)
		l.tellStage("inventory")
		l.held = l.supervise(nil, func(ctx context.Context) *outcome { return l.project.cook(ctx, changed, demand) })
		if l.held != nil {
			l.cooked = began
		} else {
			l.tellStage("cancelled")
		}
	}
	if hadChanges {
		l.settled = time.After(quiet)
	}
}

// focus returns the questions that need not wait for the slow cooks, because each is about one other asset.
func (l *loop) focus() (questions []*question) {
	backlog := l.project.backlog()
	accepted := l.state.Load()
	if !backlog.AnySlow || accepted.catalog == nil || accepted.degraded() || l.project.isReconfigured(l.changed) {
		return nil
	}
	for _, q := range l.questions {
		if q.about != (pack.GUID{}) && !backlog.Slow[q.about] && !q.needsWholePass {
			questions = append(questions, q)
		}
	}
	return questions
}

// cookFocus publishes just the assets that some questions are about, and answers those.
func (l *loop) cookFocus(focus []*question) {
	guids := make([]pack.GUID, len(focus))
	for i, q := range focus {
		guids[i] = q.about
	}
	demand := demandOf(focus)
	partial := l.supervise(focus, func(ctx context.Context) *outcome { return l.project.cookOnly(ctx, demand, guids) })
	if partial == nil {
		return
	}
	if accepted, _ := partial.commit(); accepted != nil {
		l.publisher.publishPart(accepted)
		l.answer(func(q *question) bool { return slices.Contains(focus, q) })
		return
	}
	for _, q := range focus {
		q.needsWholePass = true
	}
}

func demandOf(questions []*question) (demand live.Demand) {
	for _, q := range questions {
		demand.Import = append(demand.Import, q.demand.Import...)
		demand.Rebuild = append(demand.Rebuild, q.demand.Rebuild...)
	}
	return demand
}

// supervise runs a pass on another goroutine, and goes on looking at the files and answering questions meanwhile.
// focus has the questions that the pass is for, unless it is a whole one. It returns nil if it interrupted the pass.
func (l *loop) supervise(focus []*question, pass func(context.Context) *outcome) *outcome {
	ctx, interrupt := context.WithCancelCause(l.ctx)
	defer interrupt(nil)
	done := make(chan *outcome, 1)
	go func() { done <- pass(ctx) }()

	// Most passes end before the first probe, and a scan beside them would only slow them down.
	var asked <-chan struct{}
	if l.project.backlog().AnySlow {
		asked = l.wake
	}
	for began := l.now; ; asked = l.wake {
		select {
		case result := <-done:
			return result
		case <-asked:
		case <-time.After(l.project.watcher.Probe()):
		}
		l.look()
		l.answerPublished()
		if l.ctx.Err() == nil && l.shouldInterrupt(began, focus) {
			interrupt(errInterrupted)
			<-done
			return nil
		}
	}
}

// shouldInterrupt reports whether another pass would do better than the one that is running.
// That costs little, since the next pass takes up each running cook whose inputs are unchanged.
func (l *loop) shouldInterrupt(began epoch, running []*question) bool {
	backlog := l.project.backlog()
	if l.project.isReconfigured(l.changed) || backlog.AnySlow && l.edited > began {
		return true
	}
	wanted := l.focus()
	// Each new focus may start a cook for every job, beside those that go on. So it waits until there are few.
	hasRoom := len(wanted) == 0 || backlog.Count <= backlog.Jobs
	return hasRoom && !slices.Equal(wanted, running)
}
