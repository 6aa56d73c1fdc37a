package cache

import (
	"sync"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cache/remote"
)

// A parcel is an entry that the remote cache should have.
type parcel struct {
	key ddc.Key
	// entry is nil if it is to be read from the build cache, which happens only if the server lacks it.
	entry *ddc.Entry
	// isCook tells a cook from a piece. list has its reads, if there are any, which belong under listsKey.
	isCook   bool
	list     []byte
	listsKey ddc.Key
}

// A fate is what became of a parcel.
type fate int

const (
	needless fate = iota // The server had it.
	sent
	lost // It cannot be sent, now or later.
	owed // It is to be sent once the server works again.
)

// An outbox sends parcels in the background, so that no cook waits for an upload. A nil outbox is that of a cache which
// is only read.
type outbox struct {
	server  *server
	deliver func(*parcel) fate
	// loading bounds the entries that have been read from the build cache.
	loading *action.Budget

	mu sync.Mutex
	// shared has the keys that the server has, or that have been posted.
	shared map[ddc.Key]bool
	queue  []*parcel
	// heldBytes is the size of the entries that parcels hold.
	heldBytes int64
	senders   int
	// drained is closed when the last sender ends.
	drained chan struct{}
	// unflushed wait for the build cache to have them, and owed for the server to work again.
	unflushed, owed []*parcel
	// These count cooks.
	posted, needless, sent int
}

func newOutbox(s *server, deliver func(*parcel) fate) *outbox {
	o := &outbox{
		server:  s,
		deliver: deliver,
		loading: action.NewBudget(transferBytes),
		shared:  map[ddc.Key]bool{},
		drained: make(chan struct{}),
	}
	close(o.drained)
	return o
}

// markShared reports whether a key is new to the outbox.
func (o *outbox) markShared(key ddc.Key) (isNew bool) {
	if o == nil {
		return false
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	isNew = !o.shared[key]
	o.shared[key] = true
	return isNew
}

// post takes on a parcel. If its entry does not fit into memory, the parcel waits until the build cache has been
// flushed. Where isStored says that it will not be there, the caller waits for the upload.
func (o *outbox) post(p *parcel, isStored bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if p.isCook {
		o.posted++
	}
	fits := p.entry == nil || o.heldBytes+p.entry.Size() <= transferBytes
	if !fits && isStored {
		p.entry = nil
		o.unflushed = append(o.unflushed, p)
		return
	}
	if p.entry != nil {
		o.heldBytes += p.entry.Size()
	}
	if fits {
		o.enqueue(p)
	} else {
		o.send(p)
	}
}

// enqueue starts as many senders as the server is worth. The caller holds the lock.
func (o *outbox) enqueue(parcels ...*parcel) {
	o.queue = append(o.queue, parcels...)
	for range min(len(parcels), remote.Transfers-o.senders) {
		if o.senders == 0 {
			o.drained = make(chan struct{})
		}
		o.senders++
		o.server.background.Go(o.sendQueued)
	}
}

func (o *outbox) sendQueued() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.queue) > 0 {
		next := o.queue[0]
		o.queue = o.queue[1:]
		o.send(next)
	}
	o.senders--
	if o.senders == 0 {
		close(o.drained)
	}
}

// send delivers one parcel. The caller holds the lock, which it lets go of meanwhile.
func (o *outbox) send(p *parcel) {
	o.mu.Unlock()
	outcome := o.deliver(p)
	o.mu.Lock()
	if p.entry != nil {
		o.heldBytes -= p.entry.Size()
		p.entry = nil
	}
	switch {
	case outcome == owed:
		o.owed = append(o.owed, p)
	case outcome == sent && p.isCook:
		o.sent++
	case outcome == needless && p.isCook:
		o.needless++
	}
}

// sendUnflushed is called once the build cache has all that was added to it.
func (o *outbox) sendUnflushed() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.enqueue(o.unflushed...)
	o.unflushed = nil
}

// sendOwed tries again what has failed. afresh also forgets what the server had, as it may have come back empty.
func (o *outbox) sendOwed(afresh bool) {
	if o.server.contextOf(&o.server.writing).Err() != nil {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if afresh {
		clear(o.shared)
	}
	for _, p := range o.owed {
		o.shared[p.key] = true
	}
	o.enqueue(o.owed...)
	o.owed = nil
}

// idle returns a channel that is closed once nothing is being sent.
func (o *outbox) idle() <-chan struct{} {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.drained
}

// counts tells how many cooks have been sent, and how many have not, although the server may lack them.
func (o *outbox) counts() (sent, unsent int) {
	if o == nil {
		return 0, 0
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.sent, o.posted - o.sent - o.needless
}
