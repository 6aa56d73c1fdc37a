package catalog

import (
	"fmt"
	"io"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/jsonout"
	"github.com/packcook/packcook/pack"
)

const (
	// indexChunk is about how much of the index is held in memory at once.
	indexChunk = 256 << 10
	// maxIndexBytes is the longest string that V8 can make, and a browser reads the index as one.
	maxIndexBytes = 512<<20 - 24
)

// WriteIndex writes pack-index.json, which is a minified array of rows.
// It fails with a *pack.Diagnostic for an index that no browser could parse.
func WriteIndex(out io.Writer, entries []Entry) error {
	written := 0
	w := jsonout.Writer{Bytes: make([]byte, 0, indexChunk+indexChunk/8)}
	flush := func(rows int) error {
		written += len(w.Bytes)
		if written > maxIndexBytes {
			return tooLarge(rows, len(entries))
		}
		_, err := out.Write(w.Bytes)
		w.Bytes = w.Bytes[:0]
		return err
	}
	w.BeginArray()
	for i := range entries {
		if i > 0 {
			w.Raw(",")
		}
		entries[i].write(&w)
		if len(w.Bytes) < indexChunk {
			continue
		}
		if err := flush(i + 1); err != nil {
			return err
		}
	}
	w.EndArray()
	return flush(len(entries))
}

func tooLarge(rows, total int) error {
	fault := pack.Fault(diag.IndexTooLarge, pack.IndexFile, "an index of less than 512 MiB",
		fmt.Sprintf("more than that after %d of its %d rows", rows, total),
		"split the game into builds with roots of their own, or leave unused sources out of the roots")
	return fault.Saying("the index passes 512 MiB after %d of its %d rows, so no browser could parse it", rows, total)
}
