package store

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/packcook/packcook/internal/sys/disk"
)

// Sync verifies entries, and makes those that are whole outlast a loss of power. It returns the GUID of each of those,
// by its key. It costs one sync for each segment and three more, and holds the lock only while it opens the segments.
func (s *Store) Sync(keys []Key) (guids map[Key]string, err error) {
	segments := s.newSegmentSet()
	defer segments.close()
	locations, err := s.pin(keys, segments)
	if err != nil {
		return nil, err
	}
	guids = make(map[Key]string, len(locations))
	for _, at := range locations {
		stored, err := segments.entry(at)
		if err == nil && stored.Validate() == nil {
			guids[at.key] = stored.GUID
		}
	}
	if len(guids) == 0 {
		return guids, nil
	}
	for segment := range segments.files {
		// If a segment is gone, Compact has moved its entries, and has synced them itself.
		if err := disk.Sync(s.segmentName(segment)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return guids, disk.Sync(filepath.Join(s.dir, objectsFolder), s.index.file.Name, s.dir)
}

// pin returns the locations of the keys that are stored, and opens their segments before a collector can move them.
func (s *Store) pin(keys []Key, segments segmentSet) (locations []location, err error) {
	err = s.locked(func() error {
		for _, key := range keys {
			at, found := s.index.locate(key)
			if !found {
				continue
			}
			err := segments.openAll(at)
			if errors.Is(err, fs.ErrNotExist) {
				continue
			}
			if err != nil {
				return err
			}
			locations = append(locations, at)
		}
		return nil
	})
	return locations, err
}
