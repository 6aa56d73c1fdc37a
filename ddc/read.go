package ddc

import "errors"

// Open returns the entry of a key that the caller has from a head or a session. The error is ErrNotFound for a miss,
// and ErrInvalid for a damaged entry.
func (sc *Scope) Open(key Key) (*Stored, error) {
	stored, err := sc.entries.Peek(key)
	if !errors.Is(err, ErrNotFound) {
		return stored, err
	}
	// Another process may have written the entry, or a collector may have moved it.
	if err := sc.entries.Refresh(); err != nil {
		return nil, err
	}
	return sc.entries.Peek(key)
}

// read returns a head and, if it is intact, one of its entries. The entry is opened under the heads' lock, so that no
// collector takes it first, and verified outside it.
func (sc *Scope) read(guid string, which func(*headRecord) Version) (h headRecord, stored *Stored, err error) {
	err = sc.withHeads(func() (err error) {
		h, err = sc.head(guid)
		if err != nil || !which(&h).exists() {
			return err
		}
		if err := sc.entries.Refresh(); err != nil {
			return err
		}
		stored, err = sc.Open(which(&h).Key)
		if errors.Is(err, ErrNotFound) || errors.Is(err, ErrInvalid) {
			return nil
		}
		return err
	})
	if stored != nil && (stored.GUID != guid || stored.Validate() != nil) {
		return h, nil, stored.Close()
	}
	return h, stored, err
}

func current(h *headRecord) Version       { return h.Current }
func lastKnownGood(h *headRecord) Version { return h.LastKnownGood }

// Inspect returns how a head stands towards a key. It verifies the current entry.
func (sc *Scope) Inspect(guid string, wanted Key) (Head, error) {
	h, stored, err := sc.read(guid, current)
	if stored != nil {
		defer stored.Close()
	}
	return h.view(wanted, stored != nil), err
}

// ReadCurrent lets a host take up its work after a restart. The entry is nil unless the head is Current for its own
// desired key. It changes nothing.
func (sc *Scope) ReadCurrent(guid string) (Head, *Stored, error) {
	h, stored, err := sc.read(guid, current)
	head := h.view(h.DesiredKey, stored != nil)
	if head.State != Current && stored != nil {
		return head, nil, stored.Close()
	}
	return head, stored, err
}

// ReadLastKnownGood returns the entry that was current before, or ErrNotFound.
func (sc *Scope) ReadLastKnownGood(guid string) (*Stored, error) {
	_, stored, err := sc.read(guid, lastKnownGood)
	if stored == nil && err == nil {
		return nil, ErrNotFound
	}
	return stored, err
}

// Currents returns, by GUID, the keys of the heads that are Current for their own desired key. It reads no entry.
func (sc *Scope) Currents() (map[string]Key, error) {
	keys := map[string]Key{}
	err := sc.withHeads(func() error {
		if sc.journal.damaged {
			return sc.damagedHeads()
		}
		for guid, h := range sc.journal.heads {
			if h.state() == Current {
				keys[guid] = h.Current.Key
			}
		}
		return nil
	})
	return keys, err
}
