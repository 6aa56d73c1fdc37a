package ddc

import (
	"errors"

	"github.com/packcook/packcook/ddc/store"
)

// Collect collects the build cache within bounds and, if the layout has a project root, each scope.
func (l Layout) Collect(bounds store.Bounds) (store.Garbage, error) {
	total, buildErr := store.Open(l.buildDir()).Collect(bounds)
	scopesErr := l.eachScope(func(sc *Scope) error {
		garbage, err := sc.Collect(bounds.DryRun)
		total.Entries += garbage.Entries
		total.Bytes += garbage.Bytes
		return err
	})
	return total, errors.Join(buildErr, scopesErr)
}

// Collect deletes abandoned staging, and the entries that are neither current, last known good nor leased. It is safe
// beside other processes. It refuses a scope whose id disagrees, or whose heads are damaged.
func (sc *Scope) Collect(dryRun bool) (garbage store.Garbage, err error) {
	retain := func() (err error) {
		garbage, err = sc.retainReachable(dryRun)
		return err
	}
	if dryRun {
		err = sc.lookAtHeads(retain)
		return garbage, err
	}
	if err := sc.withHeads(retain); err != nil {
		return garbage, err
	}
	return garbage, sc.entries.Compact()
}

// retainReachable runs under the heads' lock, so that no one takes a lease on an entry that is being deleted.
func (sc *Scope) retainReachable(dryRun bool) (store.Garbage, error) {
	if err := sc.checkIdentity(); err != nil {
		return store.Garbage{}, err
	}
	if sc.journal.damaged {
		return store.Garbage{}, sc.damagedHeads()
	}
	if !dryRun {
		// Until the heads are on the disk, a loss of power could bring back older ones, which reach other entries.
		if err := sc.journal.sync(); err != nil {
			return store.Garbage{}, err
		}
	}
	reachable := map[Key]bool{}
	for _, h := range sc.journal.heads {
		reachable[h.Current.Key] = true
		reachable[h.LastKnownGood.Key] = true
		if sc.liveLease(&h) {
			reachable[h.ActiveLease.DesiredKey] = true
		}
	}
	return sc.entries.Retain(reachable, dryRun)
}

// Retire empties the heads of assets that no longer exist, so that a collection can delete their entries.
func (sc *Scope) Retire(exists func(guid string) bool) error {
	return sc.withHeads(func() error {
		var emptied []headRecord
		for guid, h := range sc.journal.heads {
			if h.DesiredKey == (Key{}) || sc.liveLease(&h) || exists(guid) {
				continue
			}
			empty := Head{GUID: guid, Revision: h.Revision + 1, Generation: h.Generation}
			emptied = append(emptied, headRecord{Head: empty})
		}
		return sc.journal.writeHeads(emptied)
	})
}
