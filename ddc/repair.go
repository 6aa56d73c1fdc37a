package ddc

import (
	"errors"

	"github.com/packcook/packcook/ddc/store"
)

// Repair runs the actions that Status offers. It removes damaged entries, and heads that are damaged or have lost
// their current entry, so that those assets cook again. It ends expired leases, and deletes what nothing can reach.
func (l Layout) Repair() error {
	build := store.Open(l.buildDir())
	err := build.RemoveDamaged()
	if err == nil {
		_, err = build.Collect(store.Bounds{})
	}
	return errors.Join(err, l.eachScope((*Scope).repair))
}

// Repair is [Layout.Repair] for one open scope, whose folder may even have been deleted.
func (sc *Scope) Repair() error {
	if err := sc.create(); err != nil {
		return err
	}
	return sc.repair()
}

func (sc *Scope) repair() error {
	if err := sc.checkIdentity(); err != nil {
		return err
	}
	if err := sc.entries.RemoveDamaged(); err != nil {
		return err
	}
	if err := sc.withHeads(sc.repairHeads); err != nil {
		return err
	}
	_, err := sc.Collect(false)
	return err
}

func (sc *Scope) repairHeads() error {
	if sc.journal.damaged {
		if err := sc.journal.rewrite(); err != nil {
			return err
		}
	}
	if err := sc.discardWhere(sc.expired); err != nil {
		return err
	}
	// Another process may have committed an entry since the index was read.
	if err := sc.entries.Refresh(); err != nil {
		return err
	}
	var emptied []headRecord
	for _, h := range sc.journal.heads {
		if h.Current.exists() && !sc.entries.Has(h.Current.Key) {
			h.loseCurrent()
			emptied = append(emptied, h)
		}
	}
	return sc.journal.writeHeads(emptied)
}

// loseCurrent makes a head Missing, unless an attempt is under way, which may still commit.
func (h *headRecord) loseCurrent() {
	h.Current = Version{}
	h.Ended = ""
	if h.ActiveLease != nil {
		return
	}
	h.DesiredKey = Key{}
	h.Failure = nil
	h.Stale = false
	h.Revision++
}
