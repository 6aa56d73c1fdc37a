package ddc

import "errors"

// damaged returns the keys whose entries are cut short or gone, and with verify those with any wrong byte.
func (s *Store) damaged(verify bool) map[Key]bool {
	keys, sizes := map[Key]bool{}, s.segmentSizes()
	for key, at := range s.index.records {
		if at.offset+at.size > sizes[at.segment.String()] || verify && errors.Is(validate(s.object(at.segment), at), ErrInvalid) {
			keys[key] = true
		}
	}
	return keys
}

// removeDamaged reads everything with no lock, and then takes it only for what looked wrong.
func (s *Store) removeDamaged() error {
	var suspects map[Key]bool
	err := s.lockedUnless(true, func() error {
		suspects = s.damaged(true)
		return nil
	})
	if err != nil || len(suspects) == 0 && !s.index.damaged {
		return err
	}
	return s.locked(func() error {
		for key := range suspects {
			at := s.index.records[key]
			suspects[key] = validate(s.object(at.segment), at) != nil
		}
		return s.removeWhere(new(Garbage), func(r record) bool { return suspects[r.key] }, false)
	})
}

func (sc *Scope) lost(version Version, damaged map[Key]bool) bool {
	_, stored := sc.store.index.records[version.Key]
	return version != Version{} && (!stored || damaged[version.Key])
}

// Repair runs the actions that Status offers. It removes damaged entries, and
// heads that are damaged or have lost their current entry, so that those assets
// cook again. It ends expired leases, and deletes what nothing can reach.
func (l Layout) Repair() error {
	store := newStore(l.Build.Root)
	err := store.removeDamaged()
	if err == nil {
		_, err = store.Collect(Bounds{})
	}
	return errors.Join(err, l.eachScope((*Scope).repair))
}

// Repair is Layout.Repair for one open scope, whose folder may even have been deleted.
func (sc *Scope) Repair() error {
	if err := sc.create(); err != nil {
		return err
	}
	return sc.repair()
}

func (sc *Scope) repair() error {
	if err := sc.check(); err != nil {
		return err
	} else if err := sc.store.removeDamaged(); err != nil {
		return err
	}
	err := sc.withHeads(false, func() error {
		if sc.journal.damaged {
			if err := sc.journal.rewrite(); err != nil {
				return err
			}
		}
		if err := sc.changeLocked(sc.leases(sc.expired), discard); err != nil {
			return err
		}
		var emptied []headRecord
		for _, h := range sc.journal.heads {
			if !sc.lost(h.Current, nil) {
				continue
			}
			if h.Current, h.Ended = (Version{}), ""; h.ActiveLease == nil {
				h.DesiredKey, h.Failure, h.Stale, h.Revision = Key{}, nil, false, h.Revision+1
			}
			emptied = append(emptied, h)
		}
		return sc.record(emptied, false)
	})
	if err == nil {
		_, err = sc.Collect(false)
	}
	return err
}
