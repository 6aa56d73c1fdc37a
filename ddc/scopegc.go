package ddc

import (
	"bytes"
	"errors"
	"slices"

	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/pack"
)

// protected returns the keys that a head, or a lease that is still alive, can reach.
func (sc *Scope) protected() map[Key]bool {
	keys := map[Key]bool{}
	for _, h := range sc.journal.heads {
		keys[h.Current.Key], keys[h.LastKnownGood.Key] = true, true
		if h.ActiveLease != nil && !sc.expired(h.ActiveLease) {
			keys[h.ActiveLease.DesiredKey] = true
		}
	}
	return keys
}

// Retire empties the heads of assets that no longer exist, so that a collection can delete their entries.
func (sc *Scope) Retire(exists func(guid string) bool) error {
	return sc.withHeads(false, func() error {
		var emptied []headRecord
		for guid, h := range sc.journal.heads {
			if h.DesiredKey != (Key{}) && (h.ActiveLease == nil || sc.expired(h.ActiveLease)) && !exists(guid) {
				emptied = append(emptied, headRecord{Head: Head{GUID: guid, Revision: h.Revision + 1, Generation: h.Generation}})
			}
		}
		return sc.record(emptied, false)
	})
}

// Collect deletes abandoned staging, and the entries that are neither current,
// last known good nor leased. It is safe beside other processes. It refuses a
// scope whose id disagrees, or whose heads are damaged.
func (sc *Scope) Collect(dryRun bool) (garbage Garbage, err error) {
	var sparse []id
	err = sc.withHeads(dryRun, func() error {
		if err := sc.check(); err != nil {
			return err
		} else if sc.journal.damaged {
			return sc.damagedHeads()
		}
		// Until the heads are on the disk, a loss of power could bring back ones that reach more.
		if !dryRun {
			if err := sc.journal.sync(); err != nil {
				return err
			}
		}
		garbage.remove(sc.store.abandoned(!dryRun), dryRun)
		keys, live := sc.protected(), map[id]int64{}
		for key, r := range sc.store.index.records {
			if keys[key] {
				live[r.segment] += r.size
			}
		}
		sizes := sc.store.segmentSizes()
		for segment, used := range live {
			if size := sizes[segment.String()]; used < size/2 {
				sparse, garbage.Bytes = append(sparse, segment), garbage.Bytes+size-used
			}
		}
		return sc.store.removeWhere(&garbage, func(r record) bool { return !keys[r.key] }, dryRun)
	})
	for i := 0; i < len(sparse) && err == nil && !dryRun; i++ { // one at a time, so that others get the lock in between
		err = sc.store.locked(func() error { return sc.store.compact(sparse[i]) })
	}
	return garbage, err
}

func (s *Store) segmentSizes() map[string]int64 {
	sizes := map[string]int64{}
	for _, file := range s.files("objects") {
		sizes[file.Name()] = file.Size()
	}
	return sizes
}

// compact moves the entries of a segment into one with no gaps. The caller holds the lock.
func (s *Store) compact(segment id) error {
	staged, err := s.Stage()
	if err != nil {
		return err
	}
	defer staged.Discard()
	var others []record
	for _, r := range s.index.records {
		if r.segment != segment {
			others = append(others, r)
		} else if entry, err := s.load(r); err == nil {
			if err := staged.Add(entry); err != nil {
				return err
			}
		} else if !errors.Is(err, ErrInvalid) { // a damaged entry is simply left behind
			return err
		}
	}
	if len(others) == len(s.index.records) {
		return nil // another collector was first
	}
	for _, step := range []func() error{
		staged.finish,
		func() error { return disk.Rename(staged.name, s.object(staged.segment)) },
		func() error { return disk.Sync(s.object(staged.segment), storeLayout(s.dir).Objects) },
		func() error { return s.index.replace(slices.Concat(others, staged.records)) },
		func() error { return disk.Remove(s.object(segment)) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) load(at record) (Entry, error) {
	stored, err := openStored(s.object(at.segment), at)
	if err != nil {
		return Entry{}, err
	}
	defer stored.Close()
	entry := Entry{Key: at.key, GUID: stored.GUID, Manifest: stored.Manifest}
	for i, file := range stored.Files {
		data := bytes.NewBuffer(make([]byte, 0, file.Size))
		if err := stored.CopyFile(i, data); err != nil {
			return Entry{}, err
		}
		entry.Files = append(entry.Files, pack.File{FileInfo: file, Data: data.Bytes()})
	}
	return entry, nil
}

// Collect collects the build cache within bounds and, if the layout has a project root, each scope.
func (l Layout) Collect(bounds Bounds) (Garbage, error) {
	garbage, err := newStore(l.Build.Root).Collect(bounds)
	return garbage, errors.Join(err, l.eachScope(func(sc *Scope) error {
		more, err := sc.Collect(bounds.DryRun)
		garbage.Entries, garbage.Bytes = garbage.Entries+more.Entries, garbage.Bytes+more.Bytes
		return err
	}))
}

// eachScope goes on after an error, so that one blocked scope holds up no other.
func (l Layout) eachScope(visit func(*Scope) error) error {
	if l.ProjectDDCRoot == "" {
		return nil
	}
	scopes, err := Scopes(l.ProjectDDCRoot)
	for _, sc := range scopes {
		err = errors.Join(err, visit(sc), sc.store.Close())
	}
	return err
}
