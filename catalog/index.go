package catalog

import (
	"io"

	"github.com/packcook/packcook/internal/format/jsonout"
)

// indexChunk is about how much of the index is held in memory at once.
const indexChunk = 256 << 10

// WriteIndex writes pack-index.json, which is a minified array of rows.
func WriteIndex(out io.Writer, entries []Entry) error {
	w := jsonout.Writer{Bytes: make([]byte, 0, indexChunk+indexChunk/8)}
	w.BeginArray()
	for i := range entries {
		if i > 0 {
			w.Raw(",")
		}
		entries[i].write(&w)
		if len(w.Bytes) < indexChunk {
			continue
		}
		if _, err := out.Write(w.Bytes); err != nil {
			return err
		}
		w.Bytes = w.Bytes[:0]
	}
	w.EndArray()
	_, err := out.Write(w.Bytes)
	return err
}
