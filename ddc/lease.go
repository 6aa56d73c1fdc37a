package ddc

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
)

// rememberedAttempts bounds Superseded. A writer that is older still is told that its lease is lost.
const rememberedAttempts = 16

// A Snapshot is a head as it was when a lease on it began.
type Snapshot struct{ before headRecord }

// Begin takes the lease on an asset from whoever has it, under a new generation.
// In the same step it takes the snapshot that Restore can go back to.
func (sc *Scope) Begin(guid string, key Key) (Lease, Snapshot, error) {
	attempt := &Rollback{Lease: Lease{GUID: guid, DesiredKey: key}}
	err := sc.begin(attempt)
	return attempt.Lease, attempt.Snapshot, err
}

// begin completes attempts that have only a GUID, each another, and a key. It takes their leases in one write.
func (sc *Scope) begin(attempts ...*Rollback) error {
	if slices.ContainsFunc(attempts, func(a *Rollback) bool { return a.GUID == "" || !utf8.ValidString(a.GUID) || a.DesiredKey == Key{} }) {
		return errors.New("a lease needs a GUID and a key")
	}
	return sc.withHeads(false, func() error {
		heads, next := make([]headRecord, len(attempts)), sc.journal.next
		for i, a := range attempts {
			h, err := sc.head(a.GUID)
			if err != nil {
				return err
			}
			a.before, a.Lease = h, Lease{a.GUID, a.DesiredKey, rand.Text(), next, h.Revision, sc.instance, sc.store.now().Add(sc.LeaseTTL).Round(0)}
			if h.ActiveLease != nil {
				h.Superseded = slices.Concat(h.Superseded[max(0, len(h.Superseded)+1-rememberedAttempts):], []string{h.ActiveLease.Attempt})
			}
			if h.Current != (Version{}) && h.Current.Key != a.DesiredKey {
				h.LastKnownGood = h.Current
			}
			h.DesiredKey, h.Generation, h.ActiveLease, h.Failure, h.Stale, h.Ended = a.DesiredKey, next, new(a.Lease), nil, false, ""
			heads[i], next = h, next+1
		}
		return sc.journal.write(next, heads...)
	})
}

func (h *headRecord) heldBy(lease Lease) bool {
	return h.ActiveLease != nil && h.ActiveLease.Attempt == lease.Attempt
}

func (sc *Scope) expired(lease *Lease) bool { return sc.store.now().After(lease.ExpiresAt) }

func (sc *Scope) leaseFault(code Code, lease Lease, revision uint64, expected, actual string) *Error {
	fault := sc.fault(code, expected+" on "+lease.GUID, actual)
	fault.Generation, fault.Lease, fault.Revision = lease.Generation, lease.Attempt, revision
	return fault
}

// Heartbeat extends the leases that are still alive, in one write. The error is about the others.
func (sc *Scope) Heartbeat(leases ...Lease) error {
	var lost []error
	err := sc.change(leases, func(lease Lease, h *headRecord) bool {
		if !h.heldBy(lease) || h.Revision != lease.ExpectedRevision || h.DesiredKey != lease.DesiredKey || sc.expired(h.ActiveLease) {
			lost = append(lost, sc.leaseFault(ErrLeaseExpired, lease, h.Revision, "a live lease", "one that has expired or ended"))
			return false
		}
		h.ActiveLease = new(*h.ActiveLease)
		h.ActiveLease.ExpiresAt = sc.store.now().Add(sc.LeaseTTL).Round(0)
		return true
	})
	return errors.Join(append(lost, err)...)
}

// change edits the heads of some leases in one write. edit reports whether it did.
func (sc *Scope) change(leases []Lease, edit func(Lease, *headRecord) bool) error {
	return sc.withHeads(false, func() error { return sc.changeLocked(leases, edit) })
}

func (sc *Scope) changeLocked(leases []Lease, edit func(Lease, *headRecord) bool) error {
	var changed []headRecord
	for _, lease := range leases {
		h, err := sc.head(lease.GUID)
		if err != nil {
			return err
		} else if edit(lease, &h) {
			changed = append(changed, h)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	return sc.journal.write(0, changed...)
}

// end closes the active attempt. Until the next change, that attempt may still undo its work.
func (h *headRecord) end() {
	h.Revision, h.Ended, h.ActiveLease = h.Revision+1, h.ActiveLease.Attempt, nil
}

func (h *headRecord) fail(code, detail string) {
	h.end()
	h.Failure = &Failure{h.DesiredKey, code, strings.ToValidUTF8(detail, "\uFFFD")}
}

// Fail ends an attempt with a producer's failure. The current entry stays. It does nothing if the lease has ended.
func (sc *Scope) Fail(lease Lease, code, detail string) error {
	return sc.change([]Lease{lease}, func(_ Lease, h *headRecord) bool {
		if !h.heldBy(lease) {
			return false
		}
		h.fail(strings.ToValidUTF8(code, "\uFFFD"), detail)
		return true
	})
}

// Revoke takes a lease away from its writer.
func (sc *Scope) Revoke(lease Lease) error { return sc.Fail(lease, string(LeaseLost), "") }

func discard(lease Lease, h *headRecord) bool {
	if !h.heldBy(lease) {
		return false
	}
	h.end()
	if h.Stale = h.Current == (Version{}); !h.Stale {
		h.DesiredKey = h.Current.Key
	}
	return true
}

// Discard gives leases up. It does nothing for those that have ended.
func (sc *Scope) Discard(leases ...Lease) error { return sc.change(leases, discard) }

func (sc *Scope) leases(wanted func(*Lease) bool) (leases []Lease) {
	for _, h := range sc.journal.heads {
		if h.ActiveLease != nil && wanted(h.ActiveLease) {
			leases = append(leases, *h.ActiveLease)
		}
	}
	return leases
}

// Close gives up the leases of this instance, and of no other.
func (sc *Scope) Close() error {
	err := sc.withHeads(false, func() error {
		return sc.changeLocked(sc.leases(func(lease *Lease) bool { return lease.InstanceID == sc.instance }), discard)
	})
	return errors.Join(err, sc.store.Close())
}

func crashed(lease Lease, h *headRecord) bool {
	if h.ActiveLease == nil || h.DesiredKey != lease.DesiredKey {
		return false
	}
	h.fail("writer-crashed", "")
	h.Current = Version{}
	return true
}

// Recover ends the attempt at a key of a writer that the caller knows to be dead. The head is then Failed, with nothing current.
func (sc *Scope) Recover(guid string, key Key) error {
	return sc.change([]Lease{{GUID: guid, DesiredKey: key}}, crashed)
}

// A Rollback is one attempt to undo.
type Rollback struct {
	Lease
	Snapshot
}

// Restore puts heads back as their snapshots have them, in one write, and returns
// which it did. The lease is the fence: it must be active, or its end must be the
// head's last change. Attempts never repeat, so a head that only looks the same again
// does not pass. No earlier lease comes back, and revision and generation only grow.
func (sc *Scope) Restore(rollbacks ...Rollback) (restored []bool, err error) {
	leases := make([]Lease, len(rollbacks))
	for i := range rollbacks {
		leases[i] = rollbacks[i].Lease
	}
	err = sc.withHeads(false, func() error {
		err := sc.changeLocked(leases, func(lease Lease, h *headRecord) bool {
			before := rollbacks[len(restored)].before
			owns := lease.Attempt != "" && before.GUID == h.GUID && (h.heldBy(lease) || h.Ended == lease.Attempt)
			if restored = append(restored, owns); !owns {
				return false
			}
			h.DesiredKey, h.Current, h.LastKnownGood, h.Failure, h.Stale = before.DesiredKey, before.Current, before.LastKnownGood, before.Failure, before.Stale
			if before.ActiveLease != nil {
				h.DesiredKey = h.Current.Key
			}
			h.Revision, h.Ended, h.ActiveLease = h.Revision+1, "", nil
			return true
		})
		if err != nil || !slices.Contains(restored, true) {
			return err
		}
		return sc.journal.sync()
	})
	if err != nil {
		return nil, err
	}
	return restored, nil
}
