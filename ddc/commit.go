package ddc

import (
	"fmt"
	"slices"
)

// commit makes the entries of the candidates current: all of them, or if one fails its fence, none.
//
// The entries are verified and synced first, outside the heads' lock, so that heartbeats go on meanwhile. Their leases
// keep collectors away, and the fence then proves that those leases were never lost.
func (sc *Scope) commit(candidates ...*Candidate) error {
	if len(candidates) == 0 {
		return nil
	}
	keys := make([]Key, len(candidates))
	for i, c := range candidates {
		keys[i] = c.lease.DesiredKey
	}
	owners, err := sc.entries.Sync(keys)
	if err != nil {
		return err
	}
	return sc.withHeads(func() error {
		heads := make([]headRecord, len(candidates))
		for i, c := range candidates {
			h, err := sc.head(c.GUID)
			if err != nil {
				return err
			}
			if err := sc.fence(c.lease, &h); err != nil {
				return err
			}
			heads[i] = h
		}
		if err := sc.rejectInvalid(heads, owners); err != nil {
			return err
		}
		for i := range heads {
			heads[i].accept()
		}
		if err := sc.journal.writeHeads(heads); err != nil {
			return err
		}
		return sc.journal.sync()
	})
}

// fence checks that a lease may still commit its head. While a lease is active, nothing changes the revision or the
// desired key of its head.
func (sc *Scope) fence(lease Lease, h *headRecord) error {
	switch {
	case slices.Contains(h.Superseded, lease.Attempt):
		return sc.leaseFault(ErrHeadConflict, lease, h.Revision, "the latest attempt", "one that another superseded")
	case !h.heldBy(lease):
		return sc.leaseFault(ErrLeaseExpired, lease, h.Revision, "a live lease", "one that has ended")
	case sc.expired(h.ActiveLease):
		return sc.leaseFault(ErrLeaseExpired, lease, h.Revision, "a live lease", "one that has expired")
	}
	return nil
}

// rejectInvalid fails each head whose desired entry is absent, damaged or another asset's, and then returns
// ErrInvalid. owners has the GUID of each intact entry. The caller is within withHeads.
func (sc *Scope) rejectInvalid(heads []headRecord, owners map[Key]string) error {
	var rejected []headRecord
	for _, h := range heads {
		if owners[h.DesiredKey] != h.GUID {
			h.fail("entry-invalid", "")
			h.Current = Version{}
			rejected = append(rejected, h)
		}
	}
	if len(rejected) == 0 {
		return nil
	}
	if err := sc.journal.writeHeads(rejected); err != nil {
		return err
	}
	return fmt.Errorf("%w: the entry for %s is absent, damaged or another asset's", ErrInvalid, rejected[0].GUID)
}
