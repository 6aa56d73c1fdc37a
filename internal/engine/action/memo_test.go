package action

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// counted returns a sub-action that makes so many bytes, and counts its runs.
func counted(input string, size int, runs *atomic.Int64) producer.SubAction {
	run := func(context.Context) (producer.Piece, error) {
		runs.Add(1)
		return producer.Piece{Artifacts: []pack.Artifact{{Data: make([]byte, size)}}}, nil
	}
	return producer.SubAction{Name: "test/1", Inputs: [][]byte{[]byte(input)}, Run: run}
}

func TestManyCooksComputeOnePieceOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		memo := NewMemo(0, nil) // It keeps nothing, so only the waiting can spare the work.
		var runs atomic.Int64
		work := counted("atlas", 10, &runs)
		release := make(chan struct{})
		held := work
		held.Run = func(ctx context.Context) (producer.Piece, error) {
			<-release
			return work.Run(ctx)
		}
		var cooks sync.WaitGroup
		for range 200 {
			cooks.Go(func() { fixture.Must(memo.share(t.Context(), held, cooked.Loader{Target: pack.Current}, 1)) })
		}
		synctest.Wait()
		close(release)
		cooks.Wait()
		if runs.Load() != 1 {
			t.Errorf("it ran %d times", runs.Load())
		}
	})
}

func TestAStoppedCookFailsNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		memo := NewMemo(1<<20, nil)
		var runs atomic.Int64
		work := counted("atlas", 10, &runs)
		stopped := work
		stopped.Run = func(ctx context.Context) (producer.Piece, error) {
			<-ctx.Done()
			return producer.Piece{Facts: []byte("half a result")}, nil
		}
		ctx, stop := context.WithCancel(t.Context())
		var cooks sync.WaitGroup
		cooks.Go(func() {
			if _, err := memo.share(ctx, stopped, cooked.Loader{Target: pack.Current}, 1); !errors.Is(err, context.Canceled) {
				t.Errorf("the stopped cook got %v", err)
			}
		})
		synctest.Wait()
		cooks.Go(func() {
			piece := fixture.Must(memo.share(t.Context(), work, cooked.Loader{Target: pack.Current}, 1))
			if len(piece.Artifacts) != 1 {
				t.Errorf("the other cook got %+v", piece)
			}
		})
		synctest.Wait()
		stop()
		cooks.Wait()
	})
}

func TestTheMemoForgetsWhatWasUsedLeastRecently(t *testing.T) {
	memo := NewMemo(25_000, nil)
	var runs atomic.Int64
	// There is room for two.
	for i, step := range []struct {
		input string
		runs  int64
	}{{"a", 1}, {"b", 2}, {"a", 2}, {"c", 3}, {"a", 3}, {"b", 4}} {
		fixture.Must(memo.share(t.Context(), counted(step.input, 10_000, &runs), cooked.Loader{Target: pack.Current}, 1))
		if runs.Load() != step.runs {
			t.Fatalf("after step %d there were %d runs", i, runs.Load())
		}
	}
}

func TestEveryIngredientIsInThePiecesKey(t *testing.T) {
	inputs := func(texts ...string) (list [][]byte) {
		for _, text := range texts {
			list = append(list, []byte(text))
		}
		return list
	}
	studio := cooked.Loader{Target: pack.Studio}
	keys := map[pack.Digest]bool{pieceKey(producer.SubAction{Name: "a", Inputs: inputs("xy")}, studio): true}
	actions := []producer.SubAction{
		{Name: "a", Inputs: inputs("xy")},
		{Name: "b", Inputs: inputs("xy")},
		{Name: "a", Inputs: inputs("x", "y")},
		{Name: "a", Inputs: inputs("xy", "")},
	}
	for _, action := range actions {
		keys[pieceKey(action, cooked.Loader{Target: pack.Current})] = true
	}
	if len(keys) != len(actions)+1 {
		t.Errorf("there are only %d keys", len(keys))
	}
	if fields := reflect.TypeFor[producer.SubAction]().NumField(); fields != 4 {
		t.Errorf("a sub-action has %d fields; decide whether the new one belongs in its key", fields)
	}
}
