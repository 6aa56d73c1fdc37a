package ddc

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/packcook/packcook/internal/sys/disk"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestOnlyACommitMakesAnEntryCurrent(t *testing.T) {
	r := newRig(t)
	r.wantHead("one", Missing, "", "", 0)
	first := r.attempt("one")
	r.wantHead("one", Cooking, "", "", 0)
	Check(r.commit(first))
	if head := r.wantHead("one", Current, "one", "", 1); head.Current.Generation != first.lease.Generation {
		t.Errorf("the commit gave %+v", head)
	}
	r.wantRefused(first, ErrLeaseExpired)
	r.wantHead("other", Stale, "one", "", 1)

	r.accept("two")
	head, stored, err := r.reopen().ReadCurrent("a")
	if err != nil || head != r.wantHead("two", Current, "two", "one", 2) || contentOf(stored) != "two" {
		t.Errorf("got %+v, %v", head, err)
	}
}

func TestAFailureNeverPromotesTheLastKnownGood(t *testing.T) {
	r := newRig(t)
	Check(r.fail("bad", "why", r.attempt("zero")))
	if head := r.wantHead("zero", Failed, "", "", 1); head.Failure.Code != "bad" {
		t.Errorf("got %+v", head.Failure)
	}
	if _, err := r.ReadLastKnownGood("a"); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v", err)
	}
	r.accept("one")
	Check(r.fail("bad", "", r.attempt("two")))
	r.wantHead("two", Failed, "one", "one", 3)
	if _, stored, _ := r.ReadCurrent("a"); stored != nil || contentOf(Must(r.ReadLastKnownGood("a"))) != "one" {
		t.Error("only an explicit read should give the last known good")
	}
}

func TestOnlyTheLatestAttemptCommits(t *testing.T) {
	r := newRig(t)
	failed := r.attempt("one")
	Check(r.fail("bad", "", failed))
	r.wantRefused(failed, ErrLeaseExpired)

	older := r.attempt("one")
	newer := r.reopen().attempt("two")
	r.wantRefused(older, ErrHeadConflict)
	r.wantHead("two", Cooking, "", "", 1)
	Check(r.commit(newer))
	r.wantRefused(older, ErrHeadConflict)
	r.wantHead("two", Current, "two", "", 2)
}

func TestACommitNeedsTheAssetsOwnIntactEntry(t *testing.T) {
	r := newRig(t)
	r.accept("one")
	r.wantRefused(r.lease("a", "absent"), ErrInvalid)
	r.wantHead("absent", Failed, "", "one", 2)
	r.wantRefused(r.lease("b", "one"), ErrInvalid)
	damaged := r.attempt("precious")
	damage(r.dir, "objects", "precious")
	r.wantRefused(damaged, ErrInvalid)
}

func TestLeasesExpire(t *testing.T) {
	r := newRig(t)
	kept := r.attempt("one")
	for range 3 {
		r.advance(r.leaseTTL)
		Check(r.heartbeat(kept))
	}
	Check(r.commit(kept))

	late := r.attempt("two")
	r.advance(r.leaseTTL + 1)
	Check(r.heartbeat(late))
	fault := wantCode(t, r.commit(late), ErrLeaseExpired, r.root)
	if fault.Lease != late.lease.Attempt || fault.Generation != 2 || fault.Revision != 1 || fault.Scope != r.ID {
		t.Errorf("got %+v", fault)
	}
}

// duringNextSync runs work once, in the middle of the next commit.
func duringNextSync(work func()) {
	var stop func()
	stop = disk.Intercept(func(op disk.Op) error {
		if op.Kind == "sync" && strings.Contains(op.Name, "objects") {
			stop()
			work()
		}
		return nil
	})
}

func TestOthersGoOnDuringVerification(t *testing.T) {
	r := newRig(t)
	expiring := r.attempt("one")
	duringNextSync(func() { r.advance(time.Hour) })
	r.wantRefused(expiring, ErrLeaseExpired)

	overtaken := r.attempt("one")
	duringNextSync(func() { r.attempt("two") })
	r.wantRefused(overtaken, ErrHeadConflict)
	r.wantHead("two", Cooking, "", "", 0)

	renewed := r.attempt("one")
	duringNextSync(func() {
		r.advance(r.leaseTTL)
		Check(r.heartbeat(renewed))
		r.advance(r.leaseTTL)
	})
	Check(r.commit(renewed))
}

func TestRollback(t *testing.T) {
	r := newRig(t)
	first := r.attempt("one")
	r.wantRestored(first, true)
	r.wantHead("one", Missing, "", "", 1)
	failed := r.attempt("one")
	Check(r.fail("bad", "", failed))
	r.wantRestored(failed, true)
	r.wantRestored(failed, false)
	r.wantHead("one", Missing, "", "", 3)
	if failed.lease.Generation <= first.lease.Generation {
		t.Error("a generation went back")
	}

	r.accept("one")
	r.wantRestored(r.accept("two"), true)
	r.wantHead("one", Current, "one", "", 6)

	older := r.attempt("two")
	newer := r.attempt("three")
	r.wantRestored(older, false)
	Check(r.commit(newer))
	r.wantRestored(older, false)
	r.wantRestored(newer, true)
	r.wantRefused(older, ErrHeadConflict)
	r.wantHead("one", Current, "one", "one", 8)

	// The head comes back to the very keys that this writer left, and is still not its own.
	mine := r.accept("two")
	r.wantRestored(r.accept("three"), true)
	r.wantRestored(mine, false)
	r.wantHead("two", Current, "two", "one", 11)
}

func TestCloseReleasesOnlyItsOwnLeases(t *testing.T) {
	r := newRig(t)
	r.attempt("one")
	Check(r.reopen().Close())
	r.wantHead("one", Cooking, "", "", 0)
	Check(r.Close())
	r.wantHead("one", Stale, "", "", 1)
	r.accept("one")
	Check(r.discard(r.attempt("two")))
	if head, stored, _ := r.ReadCurrent("a"); head.State != Current || contentOf(stored) != "one" {
		t.Errorf("got %+v", head)
	}
}

func TestDamagedHeadsAreRefusedAndLeftAlone(t *testing.T) {
	r := newRig(t)
	r.accept("one")
	good := Read(r.root, true)
	damage(r.root, "heads", "revision")
	damaged := r.reopen()
	before := Read(r.root, true)
	_, inspectErr := damaged.Inspect("b", NewKey("one"))
	beginErr := damaged.begin(&Candidate{GUID: "b", Key: NewKey("one")})
	_, collectErr := damaged.Collect(false)
	for _, err := range []error{inspectErr, beginErr, collectErr} {
		wantCode(t, err, ErrHeadConflict, r.root)
	}
	Same(t, "after refusals", Read(r.root, true), before)

	good.Write(r.root)
	if next := r.reopen().attempt("two").lease; next.Generation != 2 || next.ExpectedRevision != 1 {
		t.Errorf("got %+v", next)
	}
	Check(os.Remove(r.journal.file.Name))
	Check(os.Mkdir(r.journal.file.Name, 0o777))
	if _, err := r.reopen().Inspect("a", Key{}); wantCode(t, err, ErrHeadConflict, r.root).Actual != "unreadable" {
		t.Errorf("got %v", err)
	}
}

func TestADamagedCurrentEntryIsFailed(t *testing.T) {
	r := newRig(t)
	r.accept("one")
	r.accept("precious")
	damage(r.dir, "objects", "precious")
	r.wantHead("precious", Failed, "precious", "one", 2)
	r.accept("precious")
	r.wantHead("precious", Current, "precious", "one", 3)
}

func TestTheJournalStaysShort(t *testing.T) {
	r := newRig(t)
	c := r.attempt("one")
	for range 1100 {
		Check(r.heartbeat(c))
	}
	other := r.reopen()
	Must(other.Inspect("a", Key{}))
	Check(r.commit(c))
	if size := Must(os.Stat(r.journal.file.Name)).Size(); size > 1000 || other.attempt("two").lease.Generation != 2 {
		t.Errorf("the journal has %d bytes", size)
	}
	r.wantHead("one", Current, "one", "one", 1)
}
