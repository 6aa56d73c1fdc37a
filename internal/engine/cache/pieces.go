package cache

import (
	"context"
	"time"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cache/remote"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// memoBytes bounds the pieces that a driver keeps in memory.
const memoBytes = 64 << 20

// NewMemo returns a memo of sub-actions that is backed by the caches.
func (c *Cache) NewMemo() *action.Memo {
	if c.store == nil && !c.Shares() {
		return action.NewMemo(memoBytes, nil)
	}
	return action.NewMemo(memoBytes, c)
}

// Piece implements action.PieceStore.
func (c *Cache) Piece(
	ctx context.Context, inputs pack.Digest, quick bool, compute action.Computation,
) (piece *cooked.Piece, err error) {
	defer c.leaveIfIdle()
	key := c.key(pieceEntry, inputs)
	shared := !quick && c.Shares()
	if piece := c.restorePiece(key); piece != nil {
		if shared && c.outbox.markShared(key) {
			c.outbox.post(&parcel{key: key}, true)
		}
		return piece, nil
	}
	c.leaveIfIdle() // The rest may take long.
	start := time.Now()
	if shared {
		piece, err = c.fetchOrCompute(ctx, key, compute)
	} else {
		piece, err = compute(ctx)
	}
	if err != nil {
		return nil, err
	}
	entry := ddc.Entry{Key: key}
	entry.Manifest, entry.Files = piece.Encode()
	// An upload reads its files from the build cache.
	isLeftOut := quick && c.outbox == nil && c.bulky.leavesOutPiece(entry, time.Since(start))
	if c.store != nil && !isLeftOut {
		c.enqueue(entry)
	}
	if shared && c.outbox != nil {
		c.uploadAdded(&parcel{key: key}, entry)
	}
	return piece, nil
}

func (c *Cache) restorePiece(key ddc.Key) *cooked.Piece {
	entry, found := c.load(key, func(int64) error { return nil })
	if !found {
		return nil
	}
	piece, err := cooked.DecodePiece(entry.Manifest, entry.Files)
	c.Degrade(err)
	return piece
}

// fetchOrCompute returns whichever it gets first. The caller has a core, which would be idle while it waited.
func (c *Cache) fetchOrCompute(ctx context.Context, key ddc.Key, compute action.Computation) (*cooked.Piece, error) {
	fetch := c.startFetch(func(find func(ddc.Key) *remote.Found) (*remote.Found, *cooked.Manifest) {
		return find(key), nil
	})
	fetch.AwaitOverdue(ctx)
	piece, err := computeBeside(ctx, fetch, compute)
	if err != nil {
		// Some pieces can only be looked up.
		select {
		case <-fetch.Done():
		case <-ctx.Done():
		}
	}
	hit := fetch.Settle()
	if hit == nil {
		return piece, err
	}
	hit.Memory.Release()
	if piece, err := cooked.DecodePiece(hit.Manifest, hit.Files); err == nil {
		return piece, nil
	}
	return compute(ctx)
}

func computeBeside(ctx context.Context, fetch *Fetch, compute action.Computation) (*cooked.Piece, error) {
	ctx, stop := fetch.Rival(ctx)
	defer stop()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return compute(ctx)
}
