package cache

import (
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/action"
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

// FindPiece implements action.PieceStore.
func (c *Cache) FindPiece(inputs pack.Digest, quick bool) *cooked.Piece {
	defer c.leaveIfIdle()
	key := c.key(pieceEntry, inputs)
	if piece := c.restorePiece(key); piece != nil || quick || !c.Shares() {
		return piece
	}
	found := c.remote.find(key)
	if found == nil || !c.remote.download(found, c.readBlob) {
		return nil
	}
	piece, err := cooked.DecodePiece(found.Manifest, found.Files)
	if err == nil && c.store != nil {
		c.enqueue(found.Entry)
	}
	return piece
}

func (c *Cache) restorePiece(key ddc.Key) *cooked.Piece {
	if c.store == nil {
		return nil
	}
	stored := c.inspect(key)
	if stored == nil {
		return nil
	}
	defer stored.Close()
	files := make([]pack.File, len(stored.Files))
	for i, info := range stored.Files {
		content := lazyBuffer{size: info.Size}
		if err := stored.CopyFile(i, &content); err != nil {
			c.Degrade(err)
			return nil
		}
		files[i] = pack.File{FileInfo: info, Data: content.data}
	}
	piece, err := cooked.DecodePiece(stored.Manifest, files)
	c.Degrade(err)
	return piece
}

// AddPiece implements action.PieceStore.
func (c *Cache) AddPiece(inputs pack.Digest, quick bool, piece *cooked.Piece) {
	defer c.leaveIfIdle()
	entry := ddc.Entry{Key: c.key(pieceEntry, inputs)}
	entry.Manifest, entry.Files = piece.Encode()
	if c.store != nil {
		c.enqueue(entry)
	}
	if !quick && c.Shares() {
		c.remote.put(entry)
	}
}
