package ddc

import (
	"errors"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/packcook/packcook/internal/sys/disk"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// observe lets see look at each file operation of work, one at a time.
func (r rig) observe(see func(disk.Op), work func()) { Inject(r.root, OneFailure, 1<<30, see, work) }

func TestAGenerationTakesAFewSyncs(t *testing.T) {
	r := newRig(t)
	syncs := 0
	countSyncs := func(op disk.Op) {
		if op.Kind == "sync" {
			syncs++
		}
	}
	r.observe(countSyncs, func() { Check(publishAssets(r.Scope, 2000, "v1")) })
	if _, stored, _ := r.reopen().ReadCurrent("1999"); syncs > 10 || contentOf(stored) != "v11999" {
		t.Errorf("it took %d syncs", syncs)
	}
}

func TestAScopeWritesASharedFileOnce(t *testing.T) {
	r := newRig(t)
	atlas := strings.Repeat("t", 1<<20)
	s := Must(r.NewSession(0))
	defer s.Close()
	model := entry("", atlas)
	generation := func(version string) {
		var cooks sync.WaitGroup
		for i := range 203 {
			own := model
			own.GUID = strconv.Itoa(i)
			own.Key = NewKey(version, own.GUID)
			cooks.Go(func() { Check(s.Add(own)) })
		}
		cooks.Wait()
		Check(s.Commit())
	}
	written := 0
	r.observe(func(op disk.Op) { written += strings.Count(string(op.Data), atlas[:1024]) * 1024 }, func() {
		generation("v1")
		generation("v2")
		generation("v3")
	})
	Must(r.Collect(false))
	if _, stored, _ := r.reopen().ReadCurrent("202"); contentOf(stored) != atlas {
		t.Error("the collection took the file")
	}
	if written/len(atlas) != 1 || r.storedBytes()/len(atlas) != 1 {
		t.Errorf("it wrote %d bytes of the file, and keeps %d in all", written, r.storedBytes())
	}
}

func TestAGenerationIsGivenOutOnce(t *testing.T) {
	r := newRig(t)
	s := Must(r.NewSession(7))
	if c := Must(stageAssets(s, 1, "v1"))[0]; c.Generation != 7 || c.Hit {
		t.Errorf("got %+v", c)
	}
	Check(errors.Join(s.Commit(), s.Close(), s.Close()))
	_, err := s.Begin("0", NewKey("x"))
	wantCode(t, err, ErrLeaseExpired, r.root)
	wantCode(t, s.Commit(), ErrLeaseExpired, r.root)
	_, err = r.reopen().NewSession(7)
	wantCode(t, err, ErrGenerationConflict, r.root)

	s = Must(r.NewSession(0))
	defer s.Close()
	if c := Must(stageAssets(s, 1, "v1"))[0]; c.Generation <= 8 || !c.Hit {
		t.Errorf("got %+v", c)
	}
}

func TestOnlyAFailedCandidateMayGoUnstaged(t *testing.T) {
	r := newRig(t)
	s := Must(r.NewSession(0))
	defer s.Close()
	Must(s.Begin("a", NewKey("x")))
	if err := s.Commit(); !errors.Is(err, ErrInvalid) {
		t.Errorf("got %v", err)
	}
	Check(s.Fail(Must(s.Begin("a", NewKey("x"))), "bad", "why"))
	Check(s.Commit())
	if head := r.wantHead("x", Failed, "", "", 2); head.Failure.Detail != "why" {
		t.Errorf("got %+v", head.Failure)
	}
}

func TestAGenerationIsAllOrNothing(t *testing.T) {
	r := newRig(t)
	Check(publishAssets(r.Scope, 3, "v1"))
	wantAll := func(version string) {
		t.Helper()
		for _, guid := range []string{"0", "1", "2"} {
			if head := Must(r.Inspect(guid, Key{})); head.Current.Key != NewKey(version, guid) {
				t.Fatalf("got %+v", head)
			}
		}
	}
	s := Must(r.NewSession(0))
	defer s.Close()
	Must(stageAssets(s, 3, "v2"))
	r.reopen().lease("1", "rival")
	wantCode(t, s.Commit(), ErrHeadConflict, r.root)
	wantAll("v1")

	candidates := Must(stageAssets(s, 3, "v2"))
	Check(s.Commit())
	wantAll("v2")
	if !Must(s.Restore(candidates...)) {
		t.Error("the generation was not restored")
	}
	wantAll("v1")

	Check(s.Stage(Must(s.Begin("0", NewKey("v2", "0"))), entry("", "not what that key gave before")))
	wantCode(t, s.Commit(), ErrObjectConflict, r.root)
	wantAll("v1")
	if head := Must(r.Inspect("0", NewKey("v2", "0"))); head.State != Failed {
		t.Errorf("got %+v", head)
	}
}

func TestHeartbeatsOutlastALease(t *testing.T) {
	r := newRig(t)
	var elapsed atomic.Int64
	r.leaseTTL = 9 * time.Millisecond
	r.now = func() time.Time { return r.clock.Add(time.Duration(elapsed.Load())) }
	s := Must(r.NewSession(0))
	Must(stageAssets(s, 1, "v1"))
	for range 3 {
		elapsed.Add(int64(r.leaseTTL))
		for !Must(r.Inspect("0", Key{})).ActiveLease.ExpiresAt.After(r.now()) {
			time.Sleep(time.Millisecond)
		}
	}
	Check(s.Commit())

	Must(stageAssets(s, 1, "v2"))
	Check(s.Close())
	before := Read(r.root, true)
	time.Sleep(3 * r.leaseTTL)
	Same(t, "after Close", Read(r.root, true), before)
	if len(r.folder("staging")) > 0 || Must(r.Inspect("0", Key{})).ActiveLease != nil {
		t.Error("Close left work behind")
	}
}
