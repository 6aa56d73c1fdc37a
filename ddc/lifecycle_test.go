package ddc

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/packcook/packcook/internal/sys/disk"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// A rig is a scope whose tests are mostly about the asset "a". Keys are named by the content of their entries.
type rig struct {
	*Scope
	t     *testing.T
	root  string
	clock *time.Time
}

func newRig(t *testing.T) rig { return rig{t: t, root: t.TempDir(), clock: new(time.Now())}.reopen() }

func (r rig) reopen() rig {
	r.Scope = Must(OpenScope(r.root, "editor/main"))
	r.store.now = func() time.Time { return *r.clock }
	return r
}

func (r rig) begin(name string) Rollback {
	lease, snapshot, err := r.Begin("a", NewKey(name))
	Check(err)
	Must(r.Write(entry(name, name)))
	return Rollback{lease, snapshot}
}

func (r rig) commit(attempt Rollback, want State) Rollback {
	r.t.Helper()
	if got := Must(r.Commit(attempt.Lease))[0]; got.State != want {
		r.t.Fatalf("the commit is %s, want %s", got.State, want)
	}
	return attempt
}

func (r rig) restore(attempt Rollback, want bool) {
	r.t.Helper()
	if got := Must(r.Restore(attempt))[0]; got != want {
		r.t.Fatalf("restored: %v", got)
	}
}

// want checks the head through another instance.
func (r rig) want(wanted string, state State, current, lastKnownGood string, revision uint64) Head {
	r.t.Helper()
	keyOf := func(name string) Key { return map[bool]Key{true: NewKey(name)}[name != ""] }
	head := Must(r.reopen().Inspect("a", NewKey(wanted)))
	if head.State != state || head.Current.Key != keyOf(current) || head.LastKnownGood.Key != keyOf(lastKnownGood) || head.Revision != revision {
		r.t.Fatalf("got %+v, want %s, %q, %q at %d", head, state, current, lastKnownGood, revision)
	}
	return head
}

// damage changes the first occurrence of a text in the files under a folder whose names contain part.
func damage(dir, part, text string) {
	for name, content := range Read(dir, true) {
		if strings.Contains(name, part) {
			Files{name: strings.Replace(content, text, strings.Repeat("#", len(text)), 1)}.Write(dir)
		}
	}
}

func wantCode(t *testing.T, err error, code Code, root string) Error {
	t.Helper()
	fault, ok := errors.AsType[*Error](err)
	if !ok || !errors.Is(err, code) || fault.Hint == "" || fault.Expected == "" || fault.Actual == "" || len(fault.RecoveryActions) == 0 || fault.Owner != "engine-ddc" {
		t.Fatalf("got %#v, want %s", err, code)
	}
	if browser := JSON(fault.ForBrowser()); strings.Contains(browser+fault.Error(), root) || !strings.Contains(browser, `"recoveryActions"`) {
		t.Errorf("a browser would get %s", browser)
	}
	return *fault
}

func contentOf(stored *Stored) string {
	defer stored.Close()
	var content bytes.Buffer
	Check(stored.CopyFile(0, &content))
	return content.String()
}

func TestOnlyACommitMakesAnEntryCurrent(t *testing.T) {
	r := newRig(t)
	r.want("one", Missing, "", "", 0)
	first := r.begin("one")
	r.want("one", Cooking, "", "", 0)
	result := Must(r.Commit(first.Lease))[0]
	if head := r.want("one", Current, "one", "", 1); result.Head != head || head.Current.Generation != first.Generation {
		t.Errorf("the commit gave %+v", result)
	}
	r.commit(first, LeaseLost)
	r.want("other", Stale, "one", "", 1)
	r.commit(r.begin("two"), Current)
	if head, stored, err := r.reopen().ReadCurrent("a"); err != nil || head != r.want("two", Current, "two", "one", 2) || contentOf(stored) != "two" {
		t.Errorf("got %+v, %v", head, err)
	}
}

func TestAFailureNeverPromotesTheLastKnownGood(t *testing.T) {
	r := newRig(t)
	Check(r.Fail(r.begin("zero").Lease, "bad", "why"))
	if head := r.want("zero", Failed, "", "", 1); head.Failure.Code != "bad" {
		t.Errorf("got %+v", head.Failure)
	}
	if _, err := r.ReadLastKnownGood("a"); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v", err)
	}
	r.commit(r.begin("one"), Current)
	Check(r.Fail(r.begin("two").Lease, "bad", ""))
	r.want("two", Failed, "one", "one", 3)
	r.begin("three")
	Check(r.Recover("a", NewKey("another")))
	r.want("three", Cooking, "one", "one", 3)
	Check(r.Recover("a", NewKey("three")))
	r.want("three", Failed, "", "one", 4)
	if _, stored, _ := r.ReadCurrent("a"); stored != nil || contentOf(Must(r.ReadLastKnownGood("a"))) != "one" {
		t.Error("only an explicit read should give the last known good")
	}
}

func TestTheCommitFence(t *testing.T) {
	r := newRig(t)
	wrong := r.begin("one")
	wrong.DesiredKey = NewKey("two")
	r.commit(wrong, Stale)
	r.want("one", Stale, "", "", 1)

	revoked := r.begin("one")
	Check(r.Revoke(revoked.Lease))
	r.commit(revoked, LeaseLost)

	older, newer := r.begin("one"), r.reopen().begin("two")
	r.commit(older, Stale)
	r.want("two", Cooking, "", "", 2)
	r.commit(newer, Current)
	r.commit(older, Stale)
	r.want("two", Current, "two", "", 3)

	absent, _, _ := r.Begin("a", NewKey("absent"))
	r.commit(Rollback{Lease: absent}, Invalid)
	r.want("absent", Failed, "", "two", 4)
	anothers, _, _ := r.Begin("b", NewKey("two"))
	r.commit(Rollback{Lease: anothers}, Invalid)
	damaged := r.begin("precious")
	damage(r.Objects, "", "precious")
	r.commit(damaged, Invalid)
}

func TestLeasesExpire(t *testing.T) {
	r := newRig(t)
	attempt := r.begin("one")
	wrongKey, wrongRevision := attempt.Lease, attempt.Lease
	wrongKey.DesiredKey, wrongRevision.ExpectedRevision = NewKey("two"), 9
	before := Read(r.root, true)
	wantCode(t, r.Heartbeat(wrongKey), ErrLeaseExpired, r.root)
	wantCode(t, r.Heartbeat(wrongRevision), ErrLeaseExpired, r.root)
	Same(t, "after refused heartbeats", Read(r.root, true), before)
	for range 3 {
		*r.clock = r.clock.Add(DefaultLeaseTTL)
		Check(r.Heartbeat(attempt.Lease))
	}
	r.commit(attempt, Current)

	late := r.begin("two")
	*r.clock = r.clock.Add(DefaultLeaseTTL + 1)
	wantCode(t, r.Heartbeat(late.Lease), ErrLeaseExpired, r.root)
	_, err := r.Commit(late.Lease)
	if fault := wantCode(t, err, ErrLeaseExpired, r.root); fault.Lease != late.Attempt || fault.Generation != 2 || fault.Revision != 1 || fault.Scope != "editor/main" {
		t.Errorf("got %+v", fault)
	}
}

func TestOthersGoOnDuringVerification(t *testing.T) {
	r := newRig(t)
	during := func(work func()) {
		var stop func()
		stop = disk.Intercept(func(op disk.Op) error {
			if op.Kind == "sync" && strings.HasPrefix(op.Name, r.Objects) {
				stop()
				work()
			}
			return nil
		})
	}
	attempt := r.begin("one")
	during(func() { *r.clock = r.clock.Add(time.Hour) })
	_, err := r.Commit(attempt.Lease)
	wantCode(t, err, ErrLeaseExpired, r.root)

	attempt = r.begin("one")
	during(func() { r.begin("two") })
	r.commit(attempt, Stale)
	r.want("two", Cooking, "", "", 0)

	attempt = r.begin("one")
	during(func() {
		*r.clock = r.clock.Add(DefaultLeaseTTL)
		Check(r.Heartbeat(attempt.Lease))
		*r.clock = r.clock.Add(DefaultLeaseTTL)
	})
	r.commit(attempt, Current)
}

func TestRollback(t *testing.T) {
	r := newRig(t)
	first := r.begin("one")
	r.restore(first, true)
	r.want("one", Missing, "", "", 1)
	failed := r.begin("one")
	Check(r.Fail(failed.Lease, "bad", ""))
	r.restore(failed, true)
	r.restore(failed, false)
	if r.want("one", Missing, "", "", 3); failed.Generation <= first.Generation {
		t.Error("a generation went back")
	}

	r.commit(r.begin("one"), Current)
	r.restore(r.commit(r.begin("two"), Current), true)
	r.want("one", Current, "one", "", 6)

	older, newer := r.begin("two"), r.begin("three")
	r.restore(older, false)
	r.commit(newer, Current)
	r.restore(older, false)
	r.restore(newer, true)
	r.commit(older, Stale)
	r.want("one", Current, "one", "one", 8)

	// The head comes back to the very keys that this writer left.
	mine := r.commit(r.begin("two"), Current)
	r.restore(r.commit(r.begin("three"), Current), true)
	r.restore(mine, false)
	r.want("two", Current, "two", "one", 11)
}

func TestCloseReleasesOnlyItsOwnLeases(t *testing.T) {
	r := newRig(t)
	r.begin("one")
	Check(r.reopen().Close())
	r.want("one", Cooking, "", "", 0)
	Check(r.Close())
	r.want("one", Stale, "", "", 1)
	r.commit(r.begin("one"), Current)
	Check(r.Discard(r.begin("two").Lease))
	if head, stored, _ := r.ReadCurrent("a"); head.State != Current || contentOf(stored) != "one" {
		t.Errorf("got %+v", head)
	}
}

func TestDamagedHeadsAreRefusedAndLeftAlone(t *testing.T) {
	r := newRig(t)
	r.commit(r.begin("one"), Current)
	good := Read(r.root, true)
	damage(r.root, "heads", "revision")
	damaged, before := r.reopen(), Read(r.root, true)
	_, inspectErr := damaged.Inspect("b", NewKey("one"))
	_, _, beginErr := damaged.Begin("b", NewKey("one"))
	_, collectErr := damaged.Collect(false)
	for _, err := range []error{inspectErr, beginErr, collectErr} {
		wantCode(t, err, ErrHeadConflict, r.root)
	}
	Same(t, "after refusals", Read(r.root, true), before)

	good.Write(r.root)
	if next := r.reopen().begin("two"); next.Generation != 2 || next.ExpectedRevision != 1 {
		t.Errorf("got %+v", next)
	}
	Check(errors.Join(os.Remove(r.Heads), os.Mkdir(r.Heads, 0o777)))
	if _, err := r.reopen().Inspect("a", Key{}); wantCode(t, err, ErrHeadConflict, r.root).Actual != "unreadable" {
		t.Errorf("got %v", err)
	}
}

func TestADamagedCurrentEntryIsFailed(t *testing.T) {
	r := newRig(t)
	r.commit(r.begin("one"), Current)
	r.commit(r.begin("precious"), Current)
	damage(r.Objects, "", "precious")
	r.want("precious", Failed, "precious", "one", 2)
	r.commit(r.begin("precious"), Current)
	r.want("precious", Current, "precious", "one", 3)
}

func TestTheJournalStaysShort(t *testing.T) {
	r := newRig(t)
	attempt := r.begin("one")
	for range 1100 {
		Check(r.Heartbeat(attempt.Lease))
	}
	other := r.reopen()
	Must(other.Inspect("a", Key{}))
	r.commit(attempt, Current)
	if size := Must(os.Stat(r.Heads)).Size(); size > 1000 || other.begin("two").Generation != 2 {
		t.Errorf("the journal has %d bytes", size)
	}
	r.want("one", Current, "one", "one", 1)
}
