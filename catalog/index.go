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
	w := newIndexWriter(out, len(entries))
	w.list(len(entries), func(i int) { w.row(&entries[i], nil) })
	return w.flush()
}

// An indexWriter sends an index on in chunks. After an error it writes no more.
type indexWriter struct {
	jsonout.Writer
	out             io.Writer
	sentBytes       int
	rows, totalRows int
	err             error
}

func newIndexWriter(out io.Writer, totalRows int) *indexWriter {
	buffer := make([]byte, 0, indexChunk+indexChunk/8)
	return &indexWriter{Writer: jsonout.Writer{Bytes: buffer}, out: out, totalRows: totalRows}
}

func (w *indexWriter) row(entry *Entry, shared *tables) {
	entry.write(&w.Writer, shared)
	w.rows++
}

// list writes an array. A chunk ends only before an item, since the writer looks back to place a comma.
func (w *indexWriter) list(count int, writeItem func(i int)) {
	w.BeginArray()
	for i := range count {
		if len(w.Bytes) >= indexChunk && w.flush() != nil {
			return
		}
		if i > 0 {
			w.Raw(",")
		}
		writeItem(i)
	}
	w.EndArray()
}

func (w *indexWriter) flush() error {
	w.sentBytes += len(w.Bytes)
	if w.err == nil && w.sentBytes > maxIndexBytes {
		w.err = tooLarge(w.rows, w.totalRows)
	}
	if w.err == nil {
		_, w.err = w.out.Write(w.Bytes)
	}
	if w.err == nil {
		w.Bytes = w.Bytes[:0]
	}
	return w.err
}

func tooLarge(rows, total int) error {
	fault := pack.Fault(diag.IndexTooLarge, pack.IndexFile, "an index of less than 512 MiB",
		fmt.Sprintf("more than that after %d of its %d rows", rows, total),
		"split the game into builds with roots of their own, or leave unused sources out of the roots")
	return fault.Saying("the index passes 512 MiB after %d of its %d rows, so no browser could parse it", rows, total)
}
