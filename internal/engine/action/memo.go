package action

import (
	"container/list"
	"context"
	"encoding/binary"
	"sync"

	"github.com/zeebo/blake3"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

// A PieceStore keeps the results of sub-actions beyond the life of a process. Nothing that goes wrong in it is an
// error: it only misses.
type PieceStore interface {
	// Piece returns the piece that it has under a key, or else computes and keeps it. It may start a computation and
	// then stop it. quick says that the piece is not worth the network.
	Piece(ctx context.Context, key pack.Digest, quick bool, compute Computation) (*cooked.Piece, error)
}

// A Computation runs one sub-action.
type Computation func(context.Context) (*cooked.Piece, error)

// A Memo runs sub-actions. However many cooks ask for one at the same time, one of them looks it up or computes it,
// and the others wait for that. The pieces that were used last stay in memory, up to a bound.
type Memo struct {
	limit int64
	store PieceStore

	mu sync.Mutex
	// running has a flight for each sub-action that is under way.
	running map[pack.Digest]*flight
	// kept finds the elements of recent, each a keptPiece. The front of that list was used last.
	kept      map[pack.Digest]*list.Element
	recent    list.List
	keptBytes int64
	// passedOver has the large pieces that were asked for once, and were left to the store.
	passedOver map[pack.Digest]bool
}

// A flight is one run of a sub-action. Once done is closed, piece is its result, or nil if it failed.
type flight struct {
	done  chan struct{}
	piece *cooked.Piece
}

type keptPiece struct {
	key   pack.Digest
	piece *cooked.Piece
}

// NewMemo returns a memo that keeps at most limit bytes. The store may be nil.
func NewMemo(limit int64, store PieceStore) *Memo {
	return &Memo{
		limit:      limit,
		store:      store,
		running:    map[pack.Digest]*flight{},
		kept:       map[pack.Digest]*list.Element{},
		passedOver: map[pack.Digest]bool{},
	}
}

// pieceKey gives each ingredient its length, so that no two lists of them have the same bytes.
func pieceKey(action producer.SubAction, loader cooked.Loader) (key pack.Digest) {
	hash := blake3.New()
	for _, ingredient := range append([][]byte{[]byte(action.Name), []byte(loader.Name())}, action.Inputs...) {
		_, _ = hash.Write(binary.AppendUvarint(nil, uint64(len(ingredient)))) // A hash takes every write.
		_, _ = hash.Write(ingredient)
	}
	hash.Sum(key[:0])
	return key
}

func (m *Memo) share(
	ctx context.Context, action producer.SubAction, loader cooked.Loader, jobs int,
) (*cooked.Piece, error) {
	key := pieceKey(action, loader)
	for {
		piece, run, leads := m.join(key)
		switch {
		case piece != nil:
			return piece, nil
		case leads:
			return m.lead(ctx, key, run, action.Quick, func(ctx context.Context) (*cooked.Piece, error) {
				return compute(ctx, action, loader, jobs)
			})
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-run.done:
		}
		// A failure may be the leader's own, as when its cook is stopped, so the next to ask runs the work again.
		if run.piece != nil {
			return run.piece, nil
		}
	}
}

// join returns a piece that is in memory, or else the flight to wait for, or else a new flight to lead.
func (m *Memo) join(key pack.Digest) (piece *cooked.Piece, run *flight, leads bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if element := m.kept[key]; element != nil {
		m.recent.MoveToFront(element)
		return element.Value.(keptPiece).piece, nil, false
	}
	if run := m.running[key]; run != nil {
		return nil, run, false
	}
	run = &flight{done: make(chan struct{})}
	m.running[key] = run
	return nil, run, true
}

// lead gets a piece from the store, or computes and stores it.
func (m *Memo) lead(
	ctx context.Context, key pack.Digest, run *flight, quick bool, compute Computation,
) (piece *cooked.Piece, err error) {
	defer func() { m.land(key, run, piece) }() // After a panic too, so that no other cook waits for ever.
	if m.store == nil {
		return compute(ctx)
	}
	return m.store.Piece(ctx, key, quick, compute)
}

func compute(ctx context.Context, action producer.SubAction, loader cooked.Loader, jobs int) (*cooked.Piece, error) {
	made, err := action.Run(ctx)
	if err != nil {
		return nil, err
	}
	piece := &cooked.Piece{Facts: made.Facts, Artifacts: made.Artifacts, Seals: make([]cooked.Seal, len(made.Artifacts))}
	err = parallel.Do(ctx, jobs, len(piece.Seals), func(i int) {
		piece.Seals[i] = cooked.NewSeal(&piece.Artifacts[i], loader)
	})
	// Work that was cut short may have returned half a result with no error, so it must not be shared.
	if err != nil {
		return nil, err
	}
	return piece, nil
}

// land ends a flight, with a nil piece if it failed.
func (m *Memo) land(key pack.Digest, run *flight, piece *cooked.Piece) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.running, key)
	run.piece = piece
	close(run.done)
	if piece != nil && m.worthKeeping(key, piece.Size()) {
		m.keep(key, piece)
	}
}

// worthKeeping leaves a large piece to the store until it is asked for again. Most large textures have one user, and
// keeping them would only raise the peak of memory.
func (m *Memo) worthKeeping(key pack.Digest, size int64) bool {
	const largeBytes, mostPassedOver = 1 << 20, 1 << 16
	if m.store == nil || size < largeBytes || m.passedOver[key] {
		return size <= m.limit
	}
	if len(m.passedOver) >= mostPassedOver {
		clear(m.passedOver)
	}
	m.passedOver[key] = true
	return false
}

func (m *Memo) keep(key pack.Digest, piece *cooked.Piece) {
	m.kept[key] = m.recent.PushFront(keptPiece{key: key, piece: piece})
	m.keptBytes += piece.Size()
	for m.keptBytes > m.limit {
		oldest := m.recent.Remove(m.recent.Back()).(keptPiece)
		delete(m.kept, oldest.key)
		m.keptBytes -= oldest.piece.Size()
	}
}
