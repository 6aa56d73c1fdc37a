package remote

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestWhatCountsAsAStall(t *testing.T) {
	for name, c := range map[string]struct {
		sends, bytesPerSecond int
		// endsAfter is zero for a transfer that lasts the whole minute.
		endsAfter time.Duration
	}{
		"silence":                     {endsAfter: DefaultTimeout},
		"a trickle":                   {bytesPerSecond: 1000, endsAfter: DefaultTimeout},
		"a slow line":                 {bytesPerSecond: 20_000},
		"an upload that buffers hide": {sends: 1 << 20, endsAfter: 5 * DefaultTimeout},
		"more than buffers can hide":  {sends: 1 << 30, endsAfter: 9 * DefaultTimeout},
	} {
		synctest.Test(t, func(t *testing.T) {
			w := newWatch(DefaultTimeout)
			w.progress()
			start := time.Now()
			ctx, stop := w.over(t.Context(), int64(c.sends))
			defer stop()
			var ended time.Duration
			for ended == 0 && time.Since(start) < time.Minute {
				w.count(c.bytesPerSecond)
				time.Sleep(time.Second)
				synctest.Wait()
				if errors.Is(context.Cause(ctx), errStalled) {
					ended = time.Since(start)
				}
			}
			if ended != c.endsAfter {
				t.Errorf("%s ended after %s", name, ended)
			}
		})
	}
}
