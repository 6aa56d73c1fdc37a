package cache

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/cache/remote"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// Shares reports whether there is a remote cache to ask.
func (c *Cache) Shares() bool { return c.remote != nil && c.identity != "" }

// LookUps returns how many look-ups are worth having under way besides the cooks, since they wait for the network.
func (c *Cache) LookUps() int {
	if !c.Shares() {
		return 0
	}
	return remote.Transfers
}

// Traffic is what has gone to and from the remote cache since the Cache was opened.
type Traffic struct {
	// FetchedBytes and SentBytes are as they travelled, and include the results of sub-actions.
	FetchedBytes, SentBytes int64
	// Sent counts the cooks that were uploaded, and Unsent those that the server may still lack.
	Sent, Unsent int
	// Unanswered counts the look-ups that failed, or that a cook outran.
	Unanswered int
}

// Traffic returns nil if there is no remote cache.
func (c *Cache) Traffic() *Traffic {
	if c.remote == nil {
		return nil
	}
	traffic := &Traffic{Unanswered: int(c.remote.abandoned.Load())}
	traffic.FetchedBytes, traffic.SentBytes = c.remote.client.Bytes()
	traffic.Sent, traffic.Unsent = c.outbox.counts()
	return traffic
}

// Upload has a cook sent to the remote cache, if uploads are on. It follows Add.
func (c *Cache) Upload(manifest *cooked.Manifest, files []pack.File) {
	if c.outbox != nil {
		entry := c.entryOf(manifest, files)
		c.uploadAdded(c.parcelOf(entry.Key, &manifest.Inputs), entry)
	}
}

// UploadStored has a cook of the build cache sent, if uploads are on and the server lacks it. It calls isShared, which
// says whether the cook is worth sharing, only for a key that it has not seen.
func (c *Cache) UploadStored(record Record, isShared func() bool) {
	if c.store != nil && c.outbox.markShared(record.Key) && isShared() && c.store.Has(record.Key) {
		c.outbox.post(c.parcelOf(record.Key, &record.Manifest.Inputs), true)
	}
}

func (c *Cache) parcelOf(key ddc.Key, inputs *cooked.Inputs) *parcel {
	p := &parcel{key: key, isCook: true}
	if len(inputs.Reads) > 0 {
		p.list = listOf(inputs.Reads)
		p.listsKey = c.listsKey(*inputs)
	}
	return p
}

// uploadAdded posts an entry that has just been given to the build cache.
func (c *Cache) uploadAdded(p *parcel, entry ddc.Entry) {
	_, isLacking := c.remote.lacking.Load(entry.Key)
	if !c.outbox.markShared(entry.Key) && !isLacking {
		return
	}
	isStored := c.store != nil && !c.unwritable.Load()
	if !isStored || isBatched(entry) {
		p.entry = &entry
	}
	c.outbox.post(p, isStored)
}

// FinishUploads waits for the uploads. It ends early if the server is out, or the Cache's context ends.
func (c *Cache) FinishUploads() {
	if c.outbox != nil {
		c.outbox.sendUnflushed()
		<-c.outbox.idle()
	}
}

// resumeUploads sends what was cooked during an outage, which by now only the build cache has.
func (c *Cache) resumeUploads() {
	defer c.leaveIfIdle()
	c.Flush()
	c.outbox.sendOwed(true)
}

// closeRemote gives the uploads that are under way a moment to end. The next upload sends what they have left.
func (c *Cache) closeRemote() {
	if c.outbox != nil {
		select {
		case <-c.outbox.idle():
		case <-time.After(c.remote.patience.headStart()):
		}
	}
	c.remote.close()
}

var errNotStored = errors.New("the build cache has lost the entry")

// deliver sends what the server lacks of a parcel. The list of its reads follows the entry, so that no list leads to an
// entry that is not there yet.
func (c *Cache) deliver(p *parcel) fate {
	s := c.remote
	ctx := s.contextOf(&s.writing)
	wasLacking, err := c.deliverEntry(ctx, p)
	if errors.Is(err, errNotStored) {
		return lost
	}
	if err == nil && p.list != nil {
		err = s.deliverList(ctx, p)
	}
	if err != nil || wasLacking {
		s.note(ctx, &s.writing, err)
	}
	switch {
	case errors.Is(err, remote.ErrRefused):
		return lost
	case err != nil:
		return owed
	case wasLacking:
		return sent
	default:
		return needless
	}
}

func (c *Cache) deliverEntry(ctx context.Context, p *parcel) (wasLacking bool, err error) {
	s := c.remote
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	if _, isKnown := s.lacking.LoadAndDelete(p.key); !isKnown {
		if has, err := s.client.Has(ctx, p.key); has || err != nil {
			return false, err
		}
	}
	if p.entry != nil {
		return true, s.client.Put(ctx, *p.entry)
	}
	memory := c.outbox.loading.NewReservation()
	defer memory.Release()
	defer c.leaveIfIdle()
	entry, found := c.load(p.key, func(bytes int64) error { return memory.Resize(ctx, bytes) })
	if !found && ctx.Err() == nil {
		return true, errNotStored
	}
	if !found {
		return true, ctx.Err()
	}
	return true, s.client.Put(ctx, entry)
}

// deliverList adds the reads of a cook to the server's lists, unless they are there.
func (s *server) deliverList(ctx context.Context, p *parcel) error {
	var lists readLists
	found, err := s.client.Find(ctx, p.listsKey)
	switch {
	case err == nil:
		lists = decodeLists(found.Manifest)
	case !errors.Is(err, ddc.ErrNotFound) && !errors.Is(err, remote.ErrDamaged):
		return err
	}
	if slices.ContainsFunc(lists, func(list []byte) bool { return slices.Equal(list, p.list) }) {
		return nil
	}
	entry, _ := lists.leadWith(p.listsKey, p.list)
	return s.client.Put(ctx, entry)
}
