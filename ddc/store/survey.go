package store

import (
	"errors"
	"maps"
	"slices"
)

// A Survey is the condition of a store.
type Survey struct {
	Entries int
	Bytes   int64
	// Damaged has the keys of the entries that cannot be read whole.
	Damaged map[Key]bool
	// IndexDamaged says that some records of the index are unreadable, so their entries are lost.
	IndexDamaged bool
	// Users are the names of the running uses.
	Users []string
}

// Survey takes no lock and changes nothing. It finds the entries that are cut short or gone, and with verify it reads
// every byte, so that it finds all damage. A blob is read once, and its damage counts for each entry that has it.
func (s *Store) Survey(verify bool) (survey Survey, err error) {
	s.verified.Clear()
	err = s.look(func() error {
		objects := s.files(objectsFolder)
		survey = Survey{
			Entries:      len(s.index.slots),
			Bytes:        sizeOf(objects) + sizeOf(s.files(notesFolder)) + s.index.file.End(),
			Damaged:      s.damagedEntries(objects, verify),
			IndexDamaged: s.index.damaged,
			Users:        slices.Sorted(maps.Keys(s.liveUsers(false))),
		}
		return nil
	})
	return survey, err
}

func (s *Store) damagedEntries(objects []listedFile, verify bool) map[Key]bool {
	sizes := sizesBySegment(objects)
	cutShort := func(at span) bool { return at.end() > sizes[at.segment] }
	damaged := map[Key]bool{}
	for i := range s.index.slots {
		entry := &s.index.slots[i]
		if s.index.needs(entry, cutShort) || verify && errors.Is(s.validate(s.index.locationOf(entry)), ErrInvalid) {
			damaged[entry.key] = true
		}
	}
	return damaged
}

// RemoveDamaged deletes the entries that cannot be read whole. It reads everything without the lock, and then takes
// the lock only to look again at what seemed wrong, which a writer may have healed meanwhile.
func (s *Store) RemoveDamaged() error {
	survey, err := s.Survey(true)
	if err != nil {
		return err
	}
	if len(survey.Damaged) == 0 && !survey.IndexDamaged {
		return nil
	}
	return s.locked(func() error {
		return s.removeWhere(func(entry *slot) bool {
			return survey.Damaged[entry.key] && s.validate(s.index.locationOf(entry)) != nil
		})
	})
}
