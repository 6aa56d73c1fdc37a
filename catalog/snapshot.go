package catalog

import (
	"slices"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A Snapshot is one accepted state of a dev server's catalog. It never changes. The zero Snapshot is empty.
type Snapshot struct {
	Rows []Row

	clock    int64
	byGUID   map[pack.GUID]int
	byFolder map[string][]Row
}

// A Row is an entry with its text.
type Row struct {
	*Entry
	JSON []byte
}

// Next returns the state that follows s. The packages of the entries must have a Live, which it completes.
// Rows that change are observed at now, in milliseconds, or else just after any before.
func (s *Snapshot) Next(entries []Entry, now int64) *Snapshot {
	next := &Snapshot{Rows: make([]Row, len(entries)), clock: max(now, s.clock+1), byGUID: make(map[pack.GUID]int, len(entries)), byFolder: make(map[string][]Row, len(s.byFolder))}
	var text []byte
	for start := 0; start < len(entries); start += len(entries[start].Package.Assets) {
		p := entries[start].Package
		rows, before := next.Rows[start:start+len(p.Assets)], s.byFolder[p.Folder]
		unchanged := p.follow(s.Package(p.Folder), next.clock)
		for i := range rows {
			if rows[i].Entry = &entries[start+i]; unchanged {
				rows[i].JSON = before[i].JSON
			} else {
				text = rows[i].AppendJSON(text[:0])
				rows[i].JSON = slices.Clone(text)
			}
			next.byGUID[rows[i].GUID] = start + i
		}
		next.byFolder[p.Folder] = rows
	}
	return next
}

// follow makes p the successor of the package that was at its path, or of nil. It reports whether their rows are the same.
func (p *Package) follow(before *Package, now int64) bool {
	live := p.Live
	if live.generation, live.observedAt = 1, now; before == nil {
		return false
	}
	good := before.Live.lastKnownGood
	if len(before.Bodies) > 0 {
		good = before
	}
	if good != nil {
		if live.generation = good.Live.generation; len(live.Failure) > 0 {
			live.lastKnownGood = good.detached()
		} else if !slices.Equal(p.Bodies, good.Bodies) {
			live.generation++
		}
	}
	same := p.SourcePath == before.SourcePath && p.Fingerprint == before.Fingerprint && p.Inputs.Declaration == before.Inputs.Declaration && p.Inputs.Target == before.Inputs.Target &&
		slices.Equal(p.Bodies, before.Bodies) && slices.EqualFunc(live.Failure, before.Live.Failure, func(a, b *pack.Diagnostic) bool { return *a == *b })
	if same {
		live.observedAt = before.Live.observedAt
	}
	return same
}

// detached returns a copy that does not keep the other packages of its generation in memory.
func (p *Package) detached() *Package {
	alone := *p
	alone.Live = new(*p.Live)
	return &alone
}

// Row returns nil if there is none.
func (s *Snapshot) Row(guid pack.GUID) *Row {
	if i, ok := s.byGUID[guid]; ok {
		return &s.Rows[i]
	}
	return nil
}

// RowsOf returns those of the package in a folder.
func (s *Snapshot) RowsOf(folder string) []Row { return s.byFolder[folder] }

// Package returns the one in a folder, or nil.
func (s *Snapshot) Package(folder string) *Package {
	if rows := s.byFolder[folder]; len(rows) > 0 {
		return rows[0].Package
	}
	return nil
}

// AppendRows appends a JSON array.
func AppendRows(text []byte, rows []Row) []byte {
	size := 0
	for _, row := range rows {
		size += len(row.JSON) + 1
	}
	return jsondoc.AppendList(slices.Grow(text, size+2), rows, func(text []byte, row *Row) []byte { return append(text, row.JSON...) })
}

// A Delta turns one snapshot into another.
type Delta struct {
	Added, Changed []Row
	Removed        []pack.GUID
}

// Since returns what has changed since an earlier snapshot that s descends from.
func (s *Snapshot) Since(earlier *Snapshot) (delta Delta) {
	for _, row := range s.Rows {
		if before := earlier.Row(row.GUID); before == nil {
			delta.Added = append(delta.Added, row)
		} else if before.Package.Live.observedAt != row.Package.Live.observedAt {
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

// AppendMembers appends the three arrays of the engine's CatalogDelta, each after a comma.
func (d Delta) AppendMembers(text []byte) []byte {
	text = AppendRows(append(AppendRows(append(text, `,"added":`...), d.Added), `,"changed":`...), d.Changed)
	return jsondoc.AppendList(append(text, `,"removed":`...), d.Removed, func(text []byte, guid *pack.GUID) []byte { return guid.AppendJSON(text) })
}
