package cache

import (
	"slices"
	"sync"
	"time"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/pack"
)

// A piece is bulky if it is large, and took little longer to make than it takes to write and to read back, as the plain
// texels of a large image do.
const (
	leastBulkyBytes = 8 << 20
	mostTimePerByte = 4 * time.Nanosecond
	// bulkyAllowance is how much of such pieces one process stores all the same. It covers the edits of a session, and
	// the whole of a small game.
	bulkyAllowance = 256 << 20
)

// bulky keeps a cold build from writing gigabytes twice, which would also push costly results out of the build cache.
// What it leaves out is cooked again if the output loses it. The zero bulky is ready for use.
type bulky struct {
	mu     sync.Mutex
	stored int64
	// leftOut has the digests of the files of the pieces that were not stored.
	leftOut map[pack.SHA256]bool
}

// leavesOutPiece decides on a piece that has just been made. One that is made a second time is stored, since several
// cooks share it.
func (b *bulky) leavesOutPiece(piece ddc.Entry, took time.Duration) bool {
	size := piece.Size()
	if size < leastBulkyBytes || took > time.Duration(size)*mostTimePerByte {
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.stored < bulkyAllowance || slices.ContainsFunc(piece.Files, b.isLeftOut) {
		b.stored += size
		for _, file := range piece.Files {
			delete(b.leftOut, file.Digest)
		}
		return false
	}
	if b.leftOut == nil {
		b.leftOut = map[pack.SHA256]bool{}
	}
	for _, file := range piece.Files {
		b.leftOut[file.Digest] = true
	}
	return true
}

// leavesOutCook reports whether a cook has made next to nothing besides pieces that were left out.
func (b *bulky) leavesOutCook(cook ddc.Entry) bool {
	const mostOtherBytes = 64 << 10
	others := cook.Size()
	if others < leastBulkyBytes {
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, file := range cook.Files {
		if b.isLeftOut(file) {
			others -= file.Size
		}
	}
	return others <= mostOtherBytes
}

func (b *bulky) isLeftOut(file pack.File) bool { return b.leftOut[file.Digest] }
