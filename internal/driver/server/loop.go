package server

import (
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"time"

	"github.com/packcook/packcook/internal/driver/server/watch"
)

// quiet ends a batch of writes. Editors save in steps, so until then a missing or broken file may be only half saved.
const quiet = 150 * time.Millisecond

// An epoch numbers the reasons for a pass. It rises with each change of the files, and with each demand for a cook.
// A pass meets every reason up to the epoch in which it began.
type epoch int

// A loop is the goroutine of a session. It looks at the files, starts passes, and publishes what they propose.
// Good news is published at once. Bad news is held until the files are quiet, or until someone asks.
type loop struct {
	*session
	project   *project
	publisher *publisher

	// now is the present epoch, and edited is that of the last change of the files.
	now, edited epoch
	// cooked and published are the epochs of the last whole pass that ended, and of the last that was published.
	cooked, published epoch
	// changed has the files that have changed since the last pass began.
	changed []string
	// held is the outcome of the last whole pass, until it is published.
	held *outcome
	// settled fires when the files have been quiet.
	settled <-chan time.Time
	// questions are those that have had their look at the files, and await their answers.
	questions []*question
}

func (s *session) run() {
	defer close(s.done)
	project := &project{session: s, watcher: watch.New(s.dir, !s.options.Unwatched)}
	defer project.close()
	l := &loop{session: s, project: project, publisher: newPublisher(s), now: 1, edited: 1}
	l.cookAll()
	l.conclude(true)
	for {
		isQuiet, stopped := l.await()
		if stopped {
			return
		}
		l.look()
		if l.edited > l.cooked {
			isQuiet = false
		}
		if l.now > l.cooked {
			l.cookAll()
		}
		l.conclude(isQuiet)
		freeIdleMemory()
	}
}

// await returns when there may be something to do.
func (l *loop) await() (isQuiet, stopped bool) {
	probe := l.project.watcher.Probe()
	if l.now > l.cooked {
		probe = 0 // Something arrived during the last pass.
	}
	select {
	case <-l.stop:
		return false, true
	case <-l.settled:
		return true, false
	case <-l.wake:
	case <-l.project.watcher.Hints:
	case <-time.After(probe):
	}
	return false, false
}

// look takes the new questions, and only then scans the files. So a question sees every write that came before it.
func (l *loop) look() {
	asked := l.takeQuestions()
	if !l.options.Unwatched || slices.ContainsFunc(asked, func(q *question) bool { return q.looks }) {
		l.scan()
	}
	for _, q := range asked {
		q.needs = l.edited
		if q.needsPass {
			l.now++
			q.needs = l.now
		}
	}
	l.questions = append(l.questions, asked...)
}

func (l *loop) scan() {
	changed, unsure := l.project.watcher.Scan()
	if len(changed) > 0 || unsure {
		l.now++
		l.edited = l.now
		l.changed = append(l.changed, changed...)
	}
}

// conclude publishes the held outcome unless it is bad news that can wait, and answers the questions that it settles.
func (l *loop) conclude(isQuiet bool) {
	isAsked := slices.ContainsFunc(l.questions, func(q *question) bool { return q.needs <= l.cooked })
	urgent := isQuiet || isAsked
	if l.held != nil && (urgent || !l.publisher.isBad(l.held)) {
		l.publishHeld()
	}
	if urgent {
		l.publisher.endBatch()
	}
	l.answerPublished()
}

// publishHeld commits the held outcome if it can, and tells of the result either way.
func (l *loop) publishHeld() {
	l.tellStage("publish")
	accepted, err := l.held.commit()
	// A commit that fails has started a repair, or has met another server of the scope, so the next often succeeds.
	for retries := 2; err != nil && retries > 0; retries-- {
		l.cookAll()
		accepted, err = l.held.commit()
	}
	outcome := l.held
	l.held = nil
	l.published = l.cooked
	if err != nil {
		outcome.diagnostics = commitFailure(err)
	}
	if l.ctx.Err() != nil {
		return
	}
	blocked := l.publisher.publish(accepted, outcome.diagnostics, l.project.settings.Target)
	if blocked {
		l.tellStage("failed")
	} else {
		l.tellStage("ready")
	}
	if accepted == nil {
		return
	}
	// A cook that fails may not have got as far as its files, so they stay watched.
	if !blocked {
		l.project.watcher.Prune()
	}
	accepted.Tidy()
}

// answerPublished answers the questions that need no pass but those that are published.
func (l *loop) answerPublished() {
	l.answer(func(q *question) bool { return q.needs <= l.published })
}

// answer gives the present state to the questions that are ready for it.
func (l *loop) answer(isReady func(*question) bool) {
	if l.ctx.Err() != nil {
		return // The last pass was cut short. The end of the loop tells every question so.
	}
	l.questions = slices.DeleteFunc(l.questions, func(q *question) bool {
		if !isReady(q) {
			return false
		}
		q.answer <- l.state.Load()
		return true
	})
}

// freeIdleMemory gives back what a large cook has left. Nothing else would start a collection before the next large
// cook had taken as much again.
func freeIdleMemory() {
	const worthBytes = 96 << 20
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(samples)
	heap := samples[0].Value.Uint64()
	// What has no pointers is mostly texels and vertices.
	withPointers := samples[1].Value.Uint64()
	if heap > worthBytes+4*withPointers {
		debug.FreeOSMemory()
	}
}
