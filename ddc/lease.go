package ddc

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// rememberedAttempts bounds a head's list of superseded attempts. An older writer is told that its lease has ended.
const rememberedAttempts = 16

// begin takes the leases of candidates from whoever has them, each under a new generation, in one write. In the same
// step it notes each head as it was, for a rollback. No two of the candidates may have the same GUID.
func (sc *Scope) begin(candidates ...*Candidate) error {
	for _, c := range candidates {
		if c.GUID == "" || !utf8.ValidString(c.GUID) || c.Key == (Key{}) {
			return errors.New("a candidate needs a GUID in UTF-8 and a key")
		}
	}
	return sc.withHeads(func() error {
		t := transaction{Next: sc.journal.next}
		for _, c := range candidates {
			h, err := sc.head(c.GUID)
			if err != nil {
				return err
			}
			c.before = h
			c.lease = Lease{
				GUID:             c.GUID,
				DesiredKey:       c.Key,
				Attempt:          rand.Text(),
				Generation:       t.Next,
				ExpectedRevision: h.Revision,
				InstanceID:       sc.instance,
				ExpiresAt:        sc.expiry(),
			}
			h.grant(c.lease)
			t.Heads = append(t.Heads, h)
			t.Next++
		}
		return sc.journal.write(t)
	})
}

// grant makes a lease the active one, and clears what the attempts before it left.
func (h *headRecord) grant(lease Lease) {
	if h.ActiveLease != nil {
		forgotten := max(0, len(h.Superseded)+1-rememberedAttempts)
		h.Superseded = slices.Concat(h.Superseded[forgotten:], []string{h.ActiveLease.Attempt})
	}
	if h.Current.exists() && h.Current.Key != lease.DesiredKey {
		h.LastKnownGood = h.Current
	}
	h.DesiredKey = lease.DesiredKey
	h.Generation = lease.Generation
	h.ActiveLease = &lease
	h.Failure = nil
	h.Stale = false
	h.Ended = ""
}

// expiry drops the monotonic reading, so that this process compares the time as the others do.
func (sc *Scope) expiry() time.Time { return sc.now().Add(sc.leaseTTL).Round(0) }

func (sc *Scope) expired(lease *Lease) bool { return sc.now().After(lease.ExpiresAt) }

// liveLease reports whether someone may still commit a head.
func (sc *Scope) liveLease(h *headRecord) bool {
	return h.ActiveLease != nil && !sc.expired(h.ActiveLease)
}

func (sc *Scope) leaseFault(code Code, lease Lease, revision uint64, expected, actual string) *Error {
	fault := sc.fault(code, expected+" for "+lease.GUID, actual)
	fault.Generation = lease.Generation
	fault.Lease = lease.Attempt
	fault.Revision = revision
	return fault
}

// editHeld edits, in one write, the heads whose leases the candidates still hold. It leaves the others alone.
func (sc *Scope) editHeld(candidates []*Candidate, edit func(*headRecord)) error {
	if len(candidates) == 0 {
		return nil
	}
	return sc.withHeads(func() error {
		var edited []headRecord
		for _, c := range candidates {
			h, err := sc.head(c.GUID)
			if err != nil {
				return err
			}
			if h.heldBy(c.lease) {
				edit(&h)
				edited = append(edited, h)
			}
		}
		return sc.journal.writeHeads(edited)
	})
}

// heartbeat extends leases. One that has expired stays so, because a collector may have deleted its entry since.
func (sc *Scope) heartbeat(candidates ...*Candidate) error {
	return sc.editHeld(candidates, func(h *headRecord) {
		if sc.liveLease(h) {
			h.ActiveLease = new(*h.ActiveLease)
			h.ActiveLease.ExpiresAt = sc.expiry()
		}
	})
}

// fail ends attempts with a failure.
func (sc *Scope) fail(code, detail string, candidates ...*Candidate) error {
	code = strings.ToValidUTF8(code, "\uFFFD")
	detail = strings.ToValidUTF8(detail, "\uFFFD")
	return sc.editHeld(candidates, func(h *headRecord) { h.fail(code, detail) })
}

// discard gives leases up.
func (sc *Scope) discard(candidates ...*Candidate) error {
	return sc.editHeld(candidates, (*headRecord).discard)
}

// discardWhere ends the active leases that match, whoever has them. The caller is within withHeads.
func (sc *Scope) discardWhere(matches func(*Lease) bool) error {
	var edited []headRecord
	for _, h := range sc.journal.heads {
		if h.ActiveLease != nil && matches(h.ActiveLease) {
			h.discard()
			edited = append(edited, h)
		}
	}
	return sc.journal.writeHeads(edited)
}

// restore puts heads back as the candidates found them, in one write, and reports whether it could for all.
//
// The lease is the fence: it must be active, or its end must be the head's last change. Attempts never repeat, so a
// head that only looks the same again does not pass.
func (sc *Scope) restore(candidates ...*Candidate) (all bool, err error) {
	var restored []headRecord
	err = sc.withHeads(func() error {
		for _, c := range candidates {
			h, err := sc.head(c.GUID)
			if err != nil {
				return err
			}
			if c.leased() && (h.heldBy(c.lease) || h.Ended == c.lease.Attempt) {
				h.rollBack(&c.before)
				restored = append(restored, h)
			}
		}
		if len(restored) == 0 {
			return nil
		}
		if err := sc.journal.writeHeads(restored); err != nil {
			return err
		}
		return sc.journal.sync()
	})
	return err == nil && len(restored) == len(candidates), err
}

// rollBack restores accepted content only. No earlier lease comes back, and the revision and generation only grow.
func (h *headRecord) rollBack(before *headRecord) {
	h.DesiredKey = before.DesiredKey
	if before.ActiveLease != nil {
		h.DesiredKey = before.Current.Key
	}
	h.Current = before.Current
	h.LastKnownGood = before.LastKnownGood
	h.Failure = before.Failure
	h.Stale = before.Stale
	h.ActiveLease = nil
	h.Ended = ""
	h.Revision++
}
