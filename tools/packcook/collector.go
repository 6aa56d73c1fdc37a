package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// What may be allocated between two collections, at least. A parsed index is larger than anything in a small build.
const buildHeadroom, releaseHeadroom = 12 << 20, 60 << 20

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
	debug.SetGCPercent(int(max(leastPercent, 100*(headroom.Load()+min(2*heap[1].Value.Uint64(), live))/live)))
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{}) // after the next collection
}
