package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// A command that reads a release gets more headroom, since a parsed index is larger than anything in a small build.
const (
	buildHeadroom   = 12 << 20
	releaseHeadroom = 60 << 20
)

// headroom is the least that may be allocated between two collections.
var headroom atomic.Uint64

// paceCollector lets the heap grow by what a collection has to scan, not by all that is live. Texels and vertices
// cost nothing to collect, and memory that is used again is much faster than fresh pages.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const smallestHeap, leastPercent = 4 << 20, 10
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	live := max(heap[0].Value.Uint64(), smallestHeap)
	scanned := heap[1].Value.Uint64()
	growth := headroom.Load() + min(2*scanned, live)
	debug.SetGCPercent(int(max(leastPercent, 100*growth/live)))

	// The next collection frees this object, and so sets the pace again.
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}
