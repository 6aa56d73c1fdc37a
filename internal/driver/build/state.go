package build

import (
	"slices"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/driver/outdir"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/sys/stamp"
)

// A state is what the last build into one output folder knew. It lets the next one skip, on stamps alone, whatever has
// not changed.
type state struct {
	sources source.Index
	records []storedRecord
	linked  []linkedFile
	copied  []copiedFile
	index   indexRecord
	// byPath gives positions in records.
	byPath map[string]int
}

// A storedRecord is the last good cook of the declaration at a path. Its manifest is decoded only when it is recalled.
type storedRecord struct {
	path string
	record
}

// A linkedFile is one that the link step made, as it was left in the output.
type linkedFile struct {
	name  string
	stamp stamp.Stamp
}

// A copiedFile is one that has been precompressed, with whichever copies came of that.
type copiedFile struct {
	name   string
	copies outdir.Copies
}

// An indexRecord identifies the content of pack-index.json, and the files that have it.
type indexRecord struct {
	key    ddc.Key
	stamps outdir.IndexStamps
}

// recall returns the record of a declaration, or the zero record.
func (s *state) recall(path string) record {
	i, ok := s.byPath[path]
	if !ok {
		return record{}
	}
	r := s.records[i].record
	r.Manifest = new(cooked.Manifest)
	if r.Manifest.UnmarshalFrozen(r.Encoded) != nil || len(r.Placement) > len(r.Manifest.Files) {
		return record{}
	}
	return r
}

// A nextState is the state that a build leaves.
type nextState struct {
	earlier *state
	records []storedRecord
	linked  []linkedFile
	copied  []copiedFile
	index   indexRecord
	// changed says that some record is new.
	changed bool
}

func (s *state) next(steps []*step) *nextState {
	next := &nextState{earlier: s, linked: s.linked, copied: s.copied, index: s.index}
	next.records = make([]storedRecord, 0, len(steps))
	for _, step := range steps {
		if latest := step.Latest(); latest.Manifest != nil {
			next.records = append(next.records, storedRecord{path: step.Subject.Stored, record: latest})
		}
		next.changed = next.changed || step.Changed && step.Record.Manifest != nil
	}
	return next
}

func (n *nextState) worthSaving() bool {
	earlier := n.earlier
	sameOutput := n.index == earlier.index &&
		slices.Equal(n.linked, earlier.linked) &&
		slices.Equal(n.copied, earlier.copied)
	return n.changed || len(n.records) != len(earlier.records) || !sameOutput || earlier.sources.Grown()
}

// keys returns those of the cache's entries that the output has.
func (n *nextState) keys() []ddc.Key {
	keys := make([]ddc.Key, len(n.records))
	for i := range n.records {
		keys[i] = n.records[i].Key
	}
	return keys
}

// size returns about how many bytes encode appends.
func (n *nextState) size() (bytes int) {
	const besidesManifest = 256
	for i := range n.records {
		bytes += len(n.records[i].Encoded) + besidesManifest
	}
	return bytes
}

// An encodedState is a state as its note has it.
type encodedState struct {
	sources []byte
	records []storedRecord
	linked  []linkedFile
	copied  []copiedFile
	index   indexRecord
}

func (n *nextState) encode(dst []byte) []byte {
	sources, _ := n.earlier.sources.AppendBinary(nil) // Encoding cannot fail.
	encoded := encodedState{sources: sources, records: n.records, linked: n.linked, copied: n.copied, index: n.index}
	return wire.Append(dst, &encoded, describeState)
}

// decode keeps data, which must not change afterwards.
func (s *state) decode(data []byte) error {
	var decoded encodedState
	if err := wire.DecodeFrozen(data, &decoded, describeState); err != nil {
		return err
	}
	s.index = decoded.index
	s.linked = decoded.linked
	s.copied = decoded.copied
	s.records = decoded.records
	s.byPath = make(map[string]int, len(s.records))
	for i := range s.records {
		s.byPath[s.records[i].path] = i
	}
	return s.sources.UnmarshalBinary(decoded.sources)
}

func describeState(c *wire.Codec, s *encodedState) {
	wire.Bytes(c, &s.sources)
	wire.Fixed(c, s.index.key[:])
	stamp.Describe(c, &s.index.stamps.File)
	describeCopies(c, &s.index.stamps.Copies)
	wire.Slice(c, &s.copied, func(c *wire.Codec, file *copiedFile) {
		wire.String(c, &file.name)
		describeCopies(c, &file.copies)
	})
	wire.Slice(c, &s.linked, func(c *wire.Codec, file *linkedFile) {
		wire.String(c, &file.name)
		stamp.Describe(c, &file.stamp)
	})
	wire.Slice(c, &s.records, func(c *wire.Codec, r *storedRecord) {
		wire.String(c, &r.path)
		wire.Fixed(c, r.Key[:])
		wire.Bytes(c, &r.Encoded)
		wire.Slice(c, (*[]stamp.Stamp)(&r.Placement), stamp.Describe)
	})
}

func describeCopies(c *wire.Codec, copies *outdir.Copies) {
	for i := range copies {
		stamp.Describe(c, &copies[i])
	}
}
