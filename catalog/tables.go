package catalog

import (
	"io"

	"github.com/packcook/packcook/internal/format/jsonout"
	"github.com/packcook/packcook/internal/format/packfile"
)

// WriteIndexTables writes pack-index.json in the form that pack.IndexTables asks for. Each publication and projection
// is written once, and rows name it by its position. It fails as WriteIndex does.
func WriteIndexTables(out io.Writer, entries []Entry) error {
	w := newIndexWriter(out, len(entries))
	shared := new(tables)
	w.BeginObject()
	w.Member("schemaVersion").Word(packfile.IndexTablesSchema)
	w.Member("entries")
	w.list(len(entries), func(i int) { w.row(&entries[i], shared) })

	w.Member("publications")
	publishers := shared.publications.firstUsers
	w.list(len(publishers), func(i int) { publishers[i].writePublication(&w.Writer, publishers[i].PackageURL()) })

	w.Member("projections")
	projectors := shared.projections.firstUsers
	w.list(len(projectors), func(i int) { projectors[i].writeProjection(&w.Writer) })
	w.EndObject()
	return w.flush()
}

// tables hold what rows share. With nil tables, a row has its own copy of each.
type tables struct {
	publications table[*Body]
	projections  table[projection]
}

// A projection is all that a row's member of that name depends on.
type projection struct {
	state
	lastKnownGood string
}

// A table numbers values in the order of their first use.
type table[K comparable] struct {
	positions  map[K]int
	firstUsers []*Entry
}

// position returns the number of the value that a row uses.
func (t *table[K]) position(key K, user *Entry) int64 {
	position, known := t.positions[key]
	if !known {
		if t.positions == nil {
			t.positions = map[K]int{}
		}
		position = len(t.firstUsers)
		t.positions[key] = position
		t.firstUsers = append(t.firstUsers, user)
	}
	return int64(position)
}

func (t *tables) writePublication(w *jsonout.Writer, e *Entry, url string) {
	if t == nil {
		e.writePublication(w.Member("publication"), url)
		return
	}
	w.Member("publicationIndex").Int(t.publications.position(e.Body, e))
}

func (t *tables) writeProjection(w *jsonout.Writer, e *Entry) {
	if t == nil {
		e.writeProjection(w.Member("projection"))
		return
	}
	key := projection{state: e.state(), lastKnownGood: e.LastKnownGood}
	w.Member("projectionIndex").Int(t.projections.position(key, e))
}
