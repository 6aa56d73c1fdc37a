package store

import (
	"slices"
	"sync"

	"github.com/packcook/packcook/pack"
)

// Write stages and publishes entries. If another Write is storing one of their blobs, it waits and shares that copy.
func (s *Store) Write(entries ...Entry) ([]Outcome, error) {
	release := s.claims.take(s.absentBlobs(entries), s.hasBlob)
	defer release()
	staged, err := s.Stage()
	if err != nil {
		return nil, err
	}
	defer staged.Discard()
	for _, entry := range entries {
		if err := staged.Add(entry); err != nil {
			return nil, err
		}
	}
	return staged.Publish()
}

func (s *Store) absentBlobs(entries []Entry) (digests []pack.SHA256) {
	for _, entry := range entries {
		for _, file := range entry.Files {
			if isBlob(file.FileInfo) && !s.hasBlob(file.Digest) {
				digests = append(digests, file.Digest)
			}
		}
	}
	return digests
}

func (s *Store) hasBlob(digest pack.SHA256) bool {
	_, found := s.findBlob(digest)
	return found
}

func (s *Store) findBlob(digest pack.SHA256) (at span, found bool) {
	_ = s.view(func() { at, found = s.index.blobs[digest] }) // Publish reports an unreadable index.
	return at, found
}

// claims are the blobs that goroutines of this process are writing. A writer takes all its claims in one step, and
// holds none while it waits, so two writers never wait for each other.
type claims struct {
	mu   sync.Mutex
	done map[pack.SHA256]chan struct{} // Each channel is closed when its writer has finished, well or not.
}

// take claims those of the digests that are not stored by the time that no one else is writing them.
func (c *claims) take(digests []pack.SHA256, stored func(pack.SHA256) bool) (release func()) {
	mine := make(chan struct{})
	for {
		rival := c.tryTake(digests, mine)
		if rival == nil {
			break
		}
		<-rival
		digests = slices.DeleteFunc(digests, stored)
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, digest := range digests {
			delete(c.done, digest)
		}
		close(mine)
	}
}

// tryTake claims every digest, or else claims none and returns a claim that is in the way.
func (c *claims) tryTake(digests []pack.SHA256, mine chan struct{}) (rival chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, digest := range digests {
		if rival := c.done[digest]; rival != nil {
			return rival
		}
	}
	if c.done == nil {
		c.done = map[pack.SHA256]chan struct{}{}
	}
	for _, digest := range digests {
		c.done[digest] = mine
	}
	return nil
}
