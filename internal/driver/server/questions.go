package server

import (
	"context"

	"github.com/packcook/packcook/internal/driver/live"
	"github.com/packcook/packcook/pack"
)

// A question is a request that waits for the loop. It is the freshness barrier: its answer is a state that follows a
// look at the files which began after it was put.
type question struct {
	// about is the one asset that the answer must be fresh for, or zero if it must be so for the whole catalog.
	about  pack.GUID
	demand live.Demand
	// needsPass asks for a pass even if no file has changed.
	needsPass bool
	// looks asks for a look at the files even if the session is unwatched.
	looks  bool
	answer chan *state

	// The loop sets the rest.

	// needs is the epoch that must be published before the answer.
	needs epoch
	// needsWholePass says that a pass for its asset alone has been tried, and did not work.
	needsWholePass bool
}

// fresh returns a state that has every earlier write.
func (s *session) fresh(ctx context.Context) (*state, error) { return s.put(ctx, &question{}) }

// freshFor returns a state that has every earlier write that concerns one asset. The zero GUID stands for them all.
func (s *session) freshFor(ctx context.Context, guid pack.GUID) (*state, error) {
	return s.put(ctx, &question{about: guid})
}

// importing returns a state in which an asset is no longer deferred.
func (s *session) importing(ctx context.Context, guid pack.GUID) (*state, error) {
	return s.put(ctx, &question{about: guid, demand: live.Demand{Import: []pack.GUID{guid}}, needsPass: true})
}

// rebuilding returns a state that follows a new cook of an asset.
func (s *session) rebuilding(ctx context.Context, guid pack.GUID) (*state, error) {
	return s.put(ctx, &question{about: guid, demand: live.Demand{Rebuild: []pack.GUID{guid}}, needsPass: true})
}

// healing is for a request that has found the DDC damaged. It returns a state that follows the repair.
func (s *session) healing(ctx context.Context) (*state, error) {
	return s.put(ctx, &question{needsPass: true})
}

func (s *session) put(ctx context.Context, q *question) (*state, error) {
	q.answer = make(chan *state, 1)
	s.mu.Lock()
	s.asked = append(s.asked, q)
	s.mu.Unlock()
	select {
	case s.wake <- struct{}{}:
	default: // The loop has yet to take an earlier question, and will take this one with it.
	}
	select {
	case st := <-q.answer:
		return st, nil
	case <-s.done:
		return nil, errClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *session) takeQuestions() (asked []*question) {
	s.mu.Lock()
	defer s.mu.Unlock()
	asked, s.asked = s.asked, nil
	return asked
}
