package ddc

import (
	"errors"
	"io/fs"
	"time"
)

// A State is how a head stands towards a wanted key.
type State string

// The states. A commit also ends as Current or Stale.
const (
	Missing State = "missing"
	Cooking State = "cooking"
	Current State = "current"
	Failed  State = "failed"
	Stale   State = "stale"
)

// A Version is an entry that a head accepted. The zero Version is none.
type Version struct {
	Key        Key    `json:"key"`
	Generation uint64 `json:"generation"`
}

// A Lease is one attempt to make an asset current.
type Lease struct {
	GUID             string    `json:"guid"`
	DesiredKey       Key       `json:"desiredKey"`
	Attempt          string    `json:"attempt"`
	Generation       uint64    `json:"generation"`
	ExpectedRevision uint64    `json:"expectedRevision"`
	InstanceID       string    `json:"instanceId"`
	ExpiresAt        time.Time `json:"expiresAt"`
}

// A Failure is why the attempt at a key ended.
type Failure struct {
	DesiredKey Key    `json:"desiredKey"`
	Code       string `json:"code"`
	Detail     string `json:"detail,omitzero"`
}

// A Head is what a scope knows of one asset.
type Head struct {
	GUID       string  `json:"guid"`
	State      State   `json:"state,omitzero"`
	DesiredKey Key     `json:"desiredKey,omitzero"`
	Current    Version `json:"current,omitzero"`
	// LastKnownGood is for reading only. It never becomes current, and is never shipped.
	LastKnownGood Version `json:"lastKnownGood,omitzero"`
	// Revision counts the attempts that have ended. Generation is that of the last to begin.
	Revision    uint64   `json:"revision"`
	Generation  uint64   `json:"generation,omitzero"`
	ActiveLease *Lease   `json:"activeLease,omitzero"`
	Failure     *Failure `json:"failure,omitzero"`
}

// A headRecord is a head as it is stored, with no State.
type headRecord struct {
	Head
	// Superseded are the latest attempts that lost their lease to another.
	Superseded []string `json:"superseded,omitzero"`
	// Ended is the attempt whose end was the last change.
	Ended string `json:"ended,omitzero"`
	Stale bool   `json:"stale,omitzero"`
}

// head returns a record that may be new. The caller is within withHeads.
func (sc *Scope) head(guid string) (headRecord, error) {
	h, known := sc.journal.heads[guid]
	if h.GUID = guid; !known && sc.journal.damaged {
		return h, sc.damagedHeads()
	}
	return h, nil
}

func (h headRecord) towards(wanted Key, currentIntact bool) Head {
	view := h.Head
	switch {
	case h.Failure != nil && h.Failure.DesiredKey == wanted, h.Current != Version{} && !currentIntact:
		view.State = Failed
	case h.Current != Version{} && h.Current.Key == wanted:
		view.State = Current
	case h.Stale:
		view.State = Stale
	case h.ActiveLease != nil && h.DesiredKey == wanted:
		view.State = Cooking
	case h.DesiredKey == Key{}:
		view.State = Missing
	default:
		view.State = Stale
	}
	if h.ActiveLease != nil {
		view.ActiveLease = new(*h.ActiveLease)
	}
	if h.Failure != nil {
		view.Failure = new(*h.Failure)
	}
	return view
}

// open returns an asset's entry, not yet verified, or nil. The caller is within withHeads.
func (sc *Scope) open(guid string, key Key) (*Stored, error) {
	at, found := sc.store.index.records[key]
	if !found {
		return nil, nil
	}
	stored, err := openStored(sc.store.object(at.segment), at)
	if errors.Is(err, ErrInvalid) || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil && stored.GUID != guid {
		return nil, stored.Close()
	}
	return stored, err
}

// read returns a head and, if it is intact, one of its entries. The bytes are verified outside the lock.
func (sc *Scope) read(guid string, which func(Head) Version) (h headRecord, stored *Stored, err error) {
	err = sc.withHeads(false, func() (err error) {
		if h, err = sc.head(guid); err == nil {
			stored, err = sc.open(guid, which(h.Head).Key)
		}
		return err
	})
	if stored != nil && stored.Validate() != nil {
		return h, nil, stored.Close()
	}
	return h, stored, err
}

func current(h Head) Version { return h.Current }

// Inspect returns how a head stands towards a key. It verifies the current entry.
func (sc *Scope) Inspect(guid string, wanted Key) (Head, error) {
	h, stored, err := sc.read(guid, current)
	if stored != nil {
		defer stored.Close()
	}
	return h.towards(wanted, stored != nil), err
}

// ReadCurrent lets a host take up its work after a restart. The entry is nil
// unless the head is Current for its own desired key. It changes nothing.
func (sc *Scope) ReadCurrent(guid string) (Head, *Stored, error) {
	h, stored, err := sc.read(guid, current)
	view := h.towards(h.DesiredKey, stored != nil)
	if view.State != Current && stored != nil {
		return view, nil, stored.Close()
	}
	return view, stored, err
}

// Currents returns, by GUID, the keys of the heads that are Current for their own desired key. It reads no entry.
func (sc *Scope) Currents() (keys map[string]Key, err error) {
	keys = map[string]Key{}
	return keys, sc.withHeads(false, func() error {
		if sc.journal.damaged {
			return sc.damagedHeads()
		}
		for guid, h := range sc.journal.heads {
			if h.towards(h.DesiredKey, true).State == Current {
				keys[guid] = h.Current.Key
			}
		}
		return nil
	})
}

// Open returns the entry of a key that the caller has from a head or a session, as Store.Inspect does.
func (sc *Scope) Open(key Key) (*Stored, error) {
	stored, err := sc.store.Peek(key)
	if errors.Is(err, ErrNotFound) && sc.store.Refresh() == nil { // a collector may have moved it
		return sc.store.Peek(key)
	}
	return stored, err
}

// ReadLastKnownGood returns the entry that was current before, or ErrNotFound.
func (sc *Scope) ReadLastKnownGood(guid string) (*Stored, error) {
	_, stored, err := sc.read(guid, func(h Head) Version { return h.LastKnownGood })
	if stored == nil && err == nil {
		err = ErrNotFound
	}
	return stored, err
}
