package worker

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cooked"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// A pieceCounter is a store that keeps nothing, and counts the pieces that were computed.
type pieceCounter struct{ computed atomic.Int32 }

func (c *pieceCounter) Piece(
	ctx context.Context, _ pack.Digest, _ bool, compute action.Computation,
) (*cooked.Piece, error) {
	c.computed.Add(1)
	return compute(ctx)
}

func TestAWorkerEncodesASharedTextureOnce(t *testing.T) {
	counter := new(pieceCounter)
	w := &worker{memory: action.NewBudget(config.DefaultMemoryBudget), memo: action.NewMemo(memoBytes, counter)}
	encoded := Object{"importSettings": Object{"compressionMode": "uastc"}}
	cook := func(n int) {
		image := fmt.Sprintf("%d.png", n)
		sidecar := image + ".meta.json"
		s := newSandbox(t, Files{image: PNG(64, 1), sidecar: Sidecar(n, "image", "texture", encoded)})
		request := &task{worker: w, disk: &disk{sandbox: s.dir}, log: io.Discard}
		if err := request.run(t.Context(), strings.Fields(cookFlags(sidecar)+sourceFlags(sidecar, image))); err != nil {
			t.Error(err)
		}
	}

	var together sync.WaitGroup
	for n := range 8 {
		together.Go(func() { cook(n + 1) })
	}
	together.Wait()
	cook(9)
	if count := counter.computed.Load(); count != 1 {
		t.Errorf("the texture was encoded %d times", count)
	}
}
