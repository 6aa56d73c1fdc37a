package ddc

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/packcook/packcook/pack"
)

// An Outcome is what Publish did with one entry.
type Outcome string

// The outcomes of Publish.
const (
	Published Outcome = "published"
	// Existing means that the key already holds this very entry.
	Existing Outcome = "existing"
	// Conflict means that the key holds a different entry, which stays.
	Conflict Outcome = "conflict"
)

// Staged entries are on disk, in one segment, but visible to no one.
type Staged struct {
	store   *Store
	segment id
	size    int64
	records []record
}

// Stage writes entries. Follow it with Publish or Discard.
func (s *Store) Stage(entries ...Entry) (*Staged, error) {
	staged := &Staged{store: s, segment: newID()}
	file, err := os.Create(staged.name())
	if errors.Is(err, fs.ErrNotExist) {
		if err = s.createFolders(); err == nil {
			file, err = os.Create(staged.name())
		}
	}
	if err != nil {
		return nil, err
	}
	out := bufio.NewWriterSize(file, 64<<10) // keeps the first error for Flush
	for i := range entries {
		head := entries[i].head()
		size := int64(len(head))
		_, _ = out.Write(head)
		for _, file := range entries[i].Files {
			_, _ = out.Write(file.Data)
			size += int64(len(file.Data))
		}
		staged.records = append(staged.records, record{entries[i].Key, pack.DigestOf(head), staged.segment, staged.size, size, uint32(len(head))})
		staged.size += size
	}
	if err := errors.Join(out.Flush(), file.Close()); err != nil {
		staged.Discard()
		return nil, err
	}
	return staged, nil
}

func (st *Staged) name() string { return filepath.Join(st.store.dir, "staging", st.segment.String()) }

func (st *Staged) complete() error {
	if info, err := os.Stat(st.name()); err != nil || info.Size() != st.size {
		return fmt.Errorf("%w: %s", ErrIncomplete, st.name())
	}
	return nil
}

// Validate reads the staged bytes back and verifies them.
func (st *Staged) Validate() error {
	err := st.complete()
	for i := 0; i < len(st.records) && err == nil; i++ {
		err = validate(st.name(), st.records[i])
	}
	return err
}

// Publish makes the entries visible and returns an outcome for each. It never
// replaces an entry that is intact. It checks only the length of the staged
// bytes, since every reader verifies them.
func (st *Staged) Publish() ([]Outcome, error) {
	defer st.Discard()
	if err := st.complete(); err != nil {
		return nil, err
	}
	s, outcomes := st.store, make([]Outcome, len(st.records))
	err := s.locked(func() error {
		var fresh []record
		taken := make(map[Key]record, len(st.records))
		for i, r := range st.records {
			rival, held := taken[r.key]
			if !held {
				rival, held = s.index.records[r.key]
				held = held && validate(s.object(rival.segment), rival) == nil
			}
			switch {
			case !held:
				outcomes[i], taken[r.key], fresh = Published, r, append(fresh, r)
			case rival.integrity == r.integrity:
				outcomes[i] = Existing
			default:
				outcomes[i] = Conflict
			}
		}
		if len(fresh) == 0 {
			return nil
		}
		err := errors.Join(os.MkdirAll(filepath.Dir(s.object(st.segment)), 0o777), os.Rename(st.name(), s.object(st.segment)))
		if err != nil {
			return err
		}
		s.touch(st.segment)
		return s.index.add(fresh)
	})
	if err != nil {
		return nil, err
	}
	return outcomes, nil
}

// Discard deletes the staged bytes. It does nothing after Publish.
func (st *Staged) Discard() { os.Remove(st.name()) }

// Write stages and publishes entries.
func (s *Store) Write(entries ...Entry) ([]Outcome, error) {
	staged, err := s.Stage(entries...)
	if err != nil {
		return nil, err
	}
	return staged.Publish()
}
