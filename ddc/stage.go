package ddc

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"

	"github.com/packcook/packcook/internal/sys/disk"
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
	name    string
	segment id
	size    int64
	records []record

	out    *bufio.Writer // keeps its first error
	finish func() error  // ends the writing
}

// Stage writes entries. Follow it with Publish or Discard.
func (s *Store) Stage(entries ...Entry) (staged *Staged, err error) {
	staged = &Staged{store: s, segment: newID()}
	if staged.name, err = s.stagingName(staged.segment); err != nil {
		return nil, err
	}
	file, err := disk.Open(staged.name, os.O_EXCL)
	if errors.Is(err, fs.ErrNotExist) && s.Close() == nil { // someone has deleted the cache
		return s.Stage(entries...)
	} else if err != nil {
		return nil, err
	}
	staged.out = bufio.NewWriterSize(file, 64<<10)
	staged.finish = sync.OnceValue(func() error { return errors.Join(staged.out.Flush(), file.Close()) })
	if err := cmp.Or(staged.Add(entries...), staged.out.Flush()); err != nil {
		staged.Discard()
		return nil, err
	}
	return staged, nil
}

// Add writes more entries. If one's Copy fails with ErrInvalid, the earlier ones stand. After any other error, none can be published.
func (st *Staged) Add(entries ...Entry) error {
	for _, entry := range entries {
		preamble, start := entry.preamble(), st.size
		_, err := st.Write(preamble)
		for i := 0; i < len(entry.Files) && err == nil; i++ {
			if entry.Copy != nil {
				err = entry.Copy(i, st)
			} else {
				_, err = st.Write(entry.Files[i].Data)
			}
		}
		if err != nil {
			return err
		}
		st.records = append(st.records, record{entry.Key, pack.DigestOf(preamble), st.segment, start, st.size - start, uint32(len(preamble))})
	}
	return nil
}

// Write is for an Entry's Copy.
func (st *Staged) Write(data []byte) (int, error) {
	st.size += int64(len(data))
	return st.out.Write(data)
}

func (st *Staged) complete() error {
	if err := st.finish(); err != nil {
		return err
	} else if info, err := os.Stat(st.name); err != nil || info.Size() != st.size {
		return fmt.Errorf("%w: %s", ErrIncomplete, st.name)
	}
	return nil
}

// Validate reads the staged bytes back and verifies them.
func (st *Staged) Validate() error {
	err := st.complete()
	for i := 0; i < len(st.records) && err == nil; i++ {
		err = validate(st.name, st.records[i])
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
		err := errors.Join(disk.MkdirAll(storeLayout(s.dir).Objects), disk.Rename(st.name, s.object(st.segment)))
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
func (st *Staged) Discard() {
	_ = st.finish()
	_ = disk.Remove(st.name) // or else a collector does
}

// Write stages and publishes entries.
func (s *Store) Write(entries ...Entry) ([]Outcome, error) {
	staged, err := s.Stage(entries...)
	if err != nil {
		return nil, err
	}
	return staged.Publish()
}
