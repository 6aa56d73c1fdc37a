package ddc

import (
	"errors"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/packcook/packcook/internal/sys/disk"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// stage adds the assets "0", "1" and so on to a session, with content that starts with version.
func stage(s *Session, count int, version string) (candidates []*Candidate, err error) {
	for i := 0; i < count && err == nil; i++ {
		var c *Candidate
		if c, err = s.Begin(strconv.Itoa(i), NewKey(version, strconv.Itoa(i))); err == nil && !c.Hit {
			err = s.Stage(c, entry("", version+strconv.Itoa(i)))
		}
		candidates = append(candidates, c)
	}
	return candidates, err
}

func publish(sc *Scope, count int, version string) error {
	s, err := sc.NewSession(0)
	if err != nil {
		return err
	}
	if _, err = stage(s, count, version); err == nil {
		err = s.Commit()
	}
	return errors.Join(err, s.Close())
}

func TestAGenerationTakesAFewSyncs(t *testing.T) {
	r, syncs := newRig(t), 0
	Inject(r.root, OneFailure, 1<<30, func(op disk.Op) {
		if op.Kind == "sync" {
			syncs++
		}
	}, func() { Check(publish(r.Scope, 2000, "v1")) })
	if _, stored, _ := r.reopen().ReadCurrent("1999"); syncs > 10 || contentOf(stored) != "v11999" {
		t.Errorf("%d syncs", syncs)
	}
}

func TestSessionsCountAndClose(t *testing.T) {
	r := newRig(t)
	s := Must(r.NewSession(7))
	if c := Must(stage(s, 1, "v1"))[0]; c.Generation != 7 || s.Metrics() != (Metrics{Misses: 1}) {
		t.Errorf("got %+v and %+v", c, s.Metrics())
	}
	Check(errors.Join(s.Commit(), s.Close(), s.Close()))
	_, err := s.Begin("0", NewKey("x"))
	wantCode(t, err, ErrLeaseExpired, r.root)
	wantCode(t, s.Commit(), ErrLeaseExpired, r.root)
	_, err = r.reopen().NewSession(7)
	wantCode(t, err, ErrGenerationConflict, r.root)

	s = Must(r.NewSession(0))
	defer s.Close()
	Must(stage(s, 1, "v1"))
	Must(s.Begin("never staged", NewKey("x")))
	if err := s.Commit(); !errors.Is(err, ErrInvalid) || s.Metrics() != (Metrics{Hits: 1, Misses: 1, Corrupt: 1}) || s.Generation <= 8 {
		t.Errorf("got %v and %+v", err, s.Metrics())
	}
}

func TestAGenerationIsAllOrNothing(t *testing.T) {
	r := newRig(t)
	Check(publish(r.Scope, 3, "v1"))
	wantAll := func(version string) {
		t.Helper()
		for i := range 3 {
			if head := Must(r.Inspect(strconv.Itoa(i), NewKey(version, strconv.Itoa(i)))); head.Current.Key != NewKey(version, strconv.Itoa(i)) {
				t.Fatalf("got %+v", head)
			}
		}
	}
	s := Must(r.NewSession(0))
	defer s.Close()
	Must(stage(s, 3, "v2"))
	_, _, _ = r.reopen().Begin("1", NewKey("rival"))
	wantCode(t, s.Commit(), ErrHeadConflict, r.root)
	wantAll("v1")

	candidates := Must(stage(s, 3, "v2"))
	Check(s.Commit())
	wantAll("v2")
	if !Must(s.Restore(candidates...)) {
		t.Error("not restored")
	}
	wantAll("v1")

	Check(s.Stage(Must(s.Begin("0", NewKey("v2", "0"))), entry("", "not what that key gave before")))
	wantCode(t, s.Commit(), ErrObjectConflict, r.root)
	wantAll("v1")
	if head := Must(r.Inspect("0", NewKey("v2", "0"))); head.State != Failed || s.Metrics().WriteFailures != 1 {
		t.Errorf("got %+v", head)
	}
}

func TestHeartbeatsOutlastALease(t *testing.T) {
	r := newRig(t)
	var elapsed atomic.Int64
	r.LeaseTTL, r.store.now = 9*time.Millisecond, func() time.Time { return r.clock.Add(time.Duration(elapsed.Load())) }
	s := Must(r.NewSession(0))
	Must(stage(s, 1, "v1"))
	for range 3 {
		now := r.clock.Add(time.Duration(elapsed.Add(int64(r.LeaseTTL))))
		for !Must(r.Inspect("0", Key{})).ActiveLease.ExpiresAt.After(now) {
			time.Sleep(time.Millisecond)
		}
	}
	Check(s.Commit())
	Must(stage(s, 1, "v2"))
	Check(s.Close())
	before := Read(r.root, true)
	time.Sleep(3 * r.LeaseTTL)
	if Same(t, "after Close", Read(r.root, true), before); len(r.store.files("staging")) > 0 || Must(r.Inspect("0", Key{})).ActiveLease != nil {
		t.Error("Close left work behind")
	}
}
