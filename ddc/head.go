package ddc

import "time"

// A State is how a head stands towards a wanted key.
type State string

// The states of a head.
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

func (v Version) exists() bool { return v != Version{} }

// A Lease is the right of one attempt to make an asset current.
type Lease struct {
	GUID       string `json:"guid"`
	DesiredKey Key    `json:"desiredKey"`
	// Attempt is random, so it never repeats.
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
	// Revision counts the attempts that have ended.
	Revision uint64 `json:"revision"`
	// Generation is that of the last attempt to begin.
	Generation  uint64   `json:"generation,omitzero"`
	ActiveLease *Lease   `json:"activeLease,omitzero"`
	Failure     *Failure `json:"failure,omitzero"`
}

// A headRecord is a head as the journal has it, with no State. Records are copied freely, so the lease, the failure
// and the list that one points to are never changed in place.
type headRecord struct {
	Head
	// Superseded are the latest attempts that lost their lease to another.
	Superseded []string `json:"superseded,omitzero"`
	// Ended is the attempt whose end was the last change. That attempt may still undo its work.
	Ended string `json:"ended,omitzero"`
	// Stale says that the last attempt ended with neither a commit nor a failure.
	Stale bool `json:"stale,omitzero"`
}

// head returns the record of an asset, which is empty for a new one. The caller has refreshed the heads.
func (sc *Scope) head(guid string) (headRecord, error) {
	h, known := sc.journal.heads[guid]
	h.GUID = guid
	if !known && sc.journal.damaged {
		return h, sc.damagedHeads()
	}
	return h, nil
}

// stateTowards takes the current entry to be intact.
func (h *headRecord) stateTowards(wanted Key) State {
	switch {
	case h.Failure != nil && h.Failure.DesiredKey == wanted:
		return Failed
	case h.Current.exists() && h.Current.Key == wanted:
		return Current
	case h.Stale:
		return Stale
	case h.ActiveLease != nil && h.DesiredKey == wanted:
		return Cooking
	case h.DesiredKey == Key{}:
		return Missing
	default:
		return Stale
	}
}

// state is how the head stands towards its own desired key.
func (h *headRecord) state() State { return h.stateTowards(h.DesiredKey) }

// view returns the head for a host, which shares no memory with the journal.
func (h *headRecord) view(wanted Key, currentIntact bool) Head {
	view := h.Head
	view.State = h.stateTowards(wanted)
	if h.Current.exists() && !currentIntact {
		view.State = Failed
	}
	if h.ActiveLease != nil {
		view.ActiveLease = new(*h.ActiveLease)
	}
	if h.Failure != nil {
		view.Failure = new(*h.Failure)
	}
	return view
}

func (h *headRecord) heldBy(lease Lease) bool {
	return h.ActiveLease != nil && h.ActiveLease.Attempt == lease.Attempt
}

// endAttempt closes the active lease.
func (h *headRecord) endAttempt() {
	h.Revision++
	h.Ended = h.ActiveLease.Attempt
	h.ActiveLease = nil
}

// accept ends the active attempt by making its entry current.
func (h *headRecord) accept() {
	h.endAttempt()
	h.Current = Version{Key: h.DesiredKey, Generation: h.Generation}
}

// fail ends the active attempt with a failure. The current entry stays.
func (h *headRecord) fail(code, detail string) {
	h.endAttempt()
	h.Failure = &Failure{DesiredKey: h.DesiredKey, Code: code, Detail: detail}
}

// discard ends the active attempt with no result, so the head wants its current entry again if it has one.
func (h *headRecord) discard() {
	h.endAttempt()
	h.Stale = !h.Current.exists()
	if h.Current.exists() {
		h.DesiredKey = h.Current.Key
	}
}
