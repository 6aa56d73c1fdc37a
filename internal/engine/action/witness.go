package action

import (
	"sync"
	"sync/atomic"

	"github.com/packcook/packcook/pack"
)

// A witness notices a file that is saved between its reads by two declarations of one pass.
// Each of their results is right for what it read, but together they show a project that never existed.
type witness struct {
	digests sync.Map
	torn    atomic.Bool
}

func (w *witness) saw(path string, digest pack.Digest) {
	if first, seen := w.digests.LoadOrStore(path, digest); seen && first != digest {
		w.torn.Store(true)
	}
}

// Torn reports whether the pipeline's declarations have seen two contents of one file.
func (p *Pipeline) Torn() bool { return p.witness.torn.Load() }
