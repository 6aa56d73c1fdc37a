package ddc

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/packcook/packcook/internal/sys/disk"
)

// How a commit can end, besides Current and Stale.
const (
	// LeaseLost means that the attempt had ended already.
	LeaseLost State = "lease-lost"
	// Invalid means that the entry is absent, damaged or another asset's. The head is then Failed.
	Invalid State = "invalid"
)

// A Result is how the commit of one lease ended, with the head that it left.
// It is Cooking if the lease still stands, because only others failed.
type Result struct {
	State State
	Head  Head
}

// Commit makes the desired entries of the leases current: all of them, or if one
// fails its fence, none. What it accepts outlasts a loss of power, for one sync
// of each segment and five more, however many assets there are.
func (sc *Scope) Commit(leases ...Lease) (results []Result, err error) {
	verified, err := sc.verify(leases)
	if err != nil {
		return nil, err
	}
	err = sc.withHeads(false, func() error {
		heads, accepted := make([]headRecord, len(leases)), true
		results = make([]Result, len(leases))
		for i, lease := range leases {
			if heads[i], err = sc.head(lease.GUID); err == nil {
				results[i].State, err = sc.fence(lease, heads[i], verified[i])
			}
			if err != nil {
				return err
			}
			accepted = accepted && results[i].State == Cooking
		}
		var changed []headRecord
		for i, lease := range leases {
			h := &heads[i]
			if accepted {
				results[i].State = Current
			}
			if h.heldBy(lease) && results[i].State != Cooking {
				h.conclude(results[i].State)
				changed = append(changed, *h)
			}
			results[i].Head = h.towards(h.DesiredKey, true)
		}
		return sc.record(changed, accepted)
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

// fence decides whether a lease may commit. It returns Cooking if so.
func (sc *Scope) fence(lease Lease, h headRecord, verified record) (State, error) {
	switch now := sc.store.index.records[lease.DesiredKey]; {
	case !h.heldBy(lease) && slices.Contains(h.Superseded, lease.Attempt):
		return Stale, nil
	case !h.heldBy(lease):
		return LeaseLost, nil
	case sc.expired(h.ActiveLease):
		return "", sc.leaseFault(ErrLeaseExpired, lease, h.Revision, "a live lease", "one that has expired")
	case h.Revision != lease.ExpectedRevision || h.DesiredKey != lease.DesiredKey:
		return Stale, nil
	case verified.size == 0 || now.integrity != verified.integrity:
		return Invalid, nil
	}
	return Cooking, nil
}

func (h *headRecord) conclude(state State) {
	switch state {
	case Current:
		h.end()
		h.Current = Version{h.DesiredKey, h.Generation}
	case Invalid:
		h.fail("entry-invalid", "")
		h.Current = Version{}
	default:
		h.end()
		h.Stale = true
	}
}

// record writes heads. Accepted ones follow the index that names their entries to the disk.
func (sc *Scope) record(heads []headRecord, accepted bool) error {
	if len(heads) == 0 {
		return nil
	} else if !accepted {
		return sc.journal.write(0, heads...)
	}
	if err := disk.Sync(sc.Objects, sc.store.index.name, sc.Root); err != nil {
		return err
	}
	if err := sc.journal.write(0, heads...); err != nil {
		return err
	}
	return sc.journal.sync()
}

// verify reads and syncs the entries outside the lock, so that heartbeats go on. It returns the record of each that is good.
func (sc *Scope) verify(leases []Lease) ([]record, error) {
	records, segments := make([]record, len(leases)), map[id]*os.File{}
	defer func() {
		for _, file := range segments {
			file.Close() // nil if it is gone
		}
	}()
	err := sc.store.locked(func() (err error) {
		for i, lease := range leases {
			at, found := sc.store.index.records[lease.DesiredKey]
			if _, opened := segments[at.segment]; found && !opened {
				if segments[at.segment], err = os.Open(sc.store.object(at.segment)); err != nil && !errors.Is(err, fs.ErrNotExist) {
					return err
				}
			}
			records[i] = at
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i, at := range records {
		if stored, err := storedIn(segments[at.segment], at); err != nil || stored.GUID != leases[i].GUID || stored.Validate() != nil {
			records[i] = record{}
		}
	}
	for segment := range segments {
		// If it is gone, a collector has moved its entries, and synced them.
		if err := disk.Sync(sc.store.object(segment)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return records, nil
}
