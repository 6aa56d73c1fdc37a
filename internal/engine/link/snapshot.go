package link

import (
	"slices"
	"strings"
	"sync"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/format/jsonout"
	"github.com/packcook/packcook/pack"
)

// A Snapshot is one accepted state of a dev server's catalog. It never changes, so any goroutine may read it.
// The zero Snapshot is empty.
type Snapshot struct {
	Rows []Row

	// clock is the time at which the rows that changed last were observed. It rises with every snapshot.
	clock int64
	// retired is the highest generation of any row that has been removed. An asset that comes back goes on from there.
	retired int

	byGUID map[pack.GUID]int
	byPath map[string][]Row

	// files is made at the first request for one, which keeps it off the path from a save to its delta.
	listing sync.Once
	files   map[string]PublishedFile
}

// A Row is an entry of a snapshot, with its text.
type Row struct {
	*catalog.Entry
	Declaration *Declaration
	JSON        []byte
}

// Next returns the snapshot that follows s. It takes over the generation, whose declarations must all have a Live,
// and completes its entries. Rows that change are observed at now, in milliseconds, or else just after any before.
func (s *Snapshot) Next(generation Generation, now int64) *Snapshot {
	next := &Snapshot{
		Rows:   make([]Row, 0, len(generation.Entries)),
		clock:  max(now, s.clock+1),
		byGUID: make(map[pack.GUID]int, len(generation.Entries)),
		byPath: make(map[string][]Row, len(s.byPath)),
	}
	var scratch []byte
	for _, declaration := range generation.Declarations {
		if len(declaration.Assets) == 0 {
			continue
		}
		first := len(next.Rows)
		entries := generation.Entries[first : first+len(declaration.Assets)]
		unchanged := declaration.follow(s, next.clock)
		declaration.publish(entries)

		before := s.byPath[declaration.Path]
		for i := range entries {
			row := Row{Entry: &entries[i], Declaration: declaration}
			if unchanged {
				row.JSON = before[i].JSON
			} else {
				scratch = row.AppendJSON(scratch[:0])
				row.JSON = slices.Clone(scratch)
			}
			next.byGUID[row.GUID] = len(next.Rows)
			next.Rows = append(next.Rows, row)
		}
		next.byPath[declaration.Path] = next.Rows[first:]
	}
	next.retired = s.retired
	for _, row := range s.Rows {
		if generation := row.Declaration.Generation(); generation > next.retired && next.Row(row.GUID) == nil {
			next.retired = generation
		}
	}
	return next
}

// Row returns the row of an asset, or nil.
func (s *Snapshot) Row(guid pack.GUID) *Row {
	if position, ok := s.byGUID[guid]; ok {
		return &s.Rows[position]
	}
	return nil
}

func (s *Snapshot) declarationAt(path string) *Declaration {
	if rows := s.byPath[path]; len(rows) > 0 {
		return rows[0].Declaration
	}
	return nil
}

// File finds the name from a dev server's URL among the declarations and their last known good states.
func (s *Snapshot) File(name string) PublishedFile {
	s.listing.Do(func() {
		s.files = make(map[string]PublishedFile, len(s.Rows))
		for _, rows := range s.byPath {
			for _, declaration := range rows[0].Declaration.cookedStates() {
				declaration.listFiles(s.files)
			}
		}
	})
	return s.files[name]
}

// Pending returns the row that a name stood for before its asset was cooked, or nil.
func (s *Snapshot) Pending(name string) *Row {
	text, isPending := strings.CutSuffix(name, pendingSuffix)
	if guid, ok := pack.ParseGUID(text); ok && isPending {
		return s.Row(guid)
	}
	return nil
}

// Siblings returns the rows of a row's body.
func (s *Snapshot) Siblings(row *Row) []Row {
	rows := make([]Row, len(row.Body.Entries))
	for i, entry := range row.Body.Entries {
		rows[i] = *s.Row(entry.GUID)
	}
	return rows
}

// AppendRows appends rows as a JSON array.
func AppendRows(dst []byte, rows []Row) []byte {
	size := len("[]")
	for _, row := range rows {
		size += len(row.JSON) + len(",")
	}
	w := jsonout.Writer{Bytes: slices.Grow(dst, size)}
	w.BeginArray()
	for _, row := range rows {
		w.Item()
		w.Bytes = append(w.Bytes, row.JSON...)
	}
	w.EndArray()
	return w.Bytes
}

// A Delta turns one snapshot into another.
type Delta struct {
	Added, Changed []Row
	Removed        []pack.GUID
}

// Since returns what has changed since an earlier snapshot that s descends from.
func (s *Snapshot) Since(earlier *Snapshot) Delta {
	var delta Delta
	for _, row := range s.Rows {
		switch before := earlier.Row(row.GUID); {
		case before == nil:
			delta.Added = append(delta.Added, row)
		case before.Source.Revision.ObservedAt != row.Source.Revision.ObservedAt:
			delta.Changed = append(delta.Changed, row)
		}
	}
	for _, row := range earlier.Rows {
		if s.Row(row.GUID) == nil {
			delta.Removed = append(delta.Removed, row.GUID)
		}
	}
	return delta
}

// Empty reports whether no row has changed.
func (d Delta) Empty() bool { return len(d.Added)+len(d.Changed)+len(d.Removed) == 0 }

// AppendMembers appends the three arrays of the engine's CatalogDelta to an open JSON object.
func (d Delta) AppendMembers(object []byte) []byte {
	w := jsonout.Writer{Bytes: object}
	w.Member("added")
	w.Bytes = AppendRows(w.Bytes, d.Added)
	w.Member("changed")
	w.Bytes = AppendRows(w.Bytes, d.Changed)
	w.Member("removed").BeginArray()
	for _, guid := range d.Removed {
		w.Item().GUID(guid)
	}
	w.EndArray()
	return w.Bytes
}
