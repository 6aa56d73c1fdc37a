package cook

import (
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/sys/stamp"
)

// A state is what the last build into one output directory knew. It lets the
// next one skip, on stamps alone, whatever has not changed. It is a note in the
// build cache, so that the output holds no time stamp.
type state struct {
	sources source.Index
	records []record
	index   indexRecord

	byPath       map[string]int
	otherRelease bool // a state was there, but from another packcook
}

// A record is the last good cook of one declaration.
type record struct {
	path    string
	key     ddc.Key
	encoded []byte // the manifest
	placement

	manifest *cooked.Manifest
}

// An indexRecord identifies the content of pack-index.json, and the file that has it.
type indexRecord struct {
	key   ddc.Key
	stamp stamp.Stamp
}

func (r *record) stampsByName() map[string]stamp.Stamp {
	if len(r.stamps) == 0 {
		return nil
	}
	byName := make(map[string]stamp.Stamp, len(r.stamps))
	for i, placed := range r.stamps {
		byName[r.manifest.Files[i].Name] = placed
	}
	return byName
}

// recall returns the record of a declaration with its manifest decoded, or the zero record.
func (s *state) recall(path string) record {
	i, ok := s.byPath[path]
	if !ok {
		return record{}
	}
	r := s.records[i]
	if r.manifest != nil {
		return r
	}
	if r.manifest = new(cooked.Manifest); r.manifest.UnmarshalBinary(r.encoded) != nil || len(r.stamps) > len(r.manifest.Files) {
		return record{}
	}
	return r
}

// A nextState is the state that a build leaves.
type nextState struct {
	earlier *state
	records []record
	index   indexRecord
	changed bool // whether any record did
}

func (s *state) next(steps []*step) *nextState {
	next := &nextState{earlier: s, index: s.index, records: make([]record, 0, len(steps))}
	for _, step := range steps {
		if step.record.manifest != nil {
			next.records, next.changed = append(next.records, step.record), next.changed || step.changed
		} else if step.earlier.manifest != nil {
			next.records = append(next.records, step.earlier) // a repair often restores it
		}
	}
	return next
}

func (n *nextState) worthSaving() bool {
	return n.changed || len(n.records) != len(n.earlier.records) || n.index != n.earlier.index || n.earlier.sources.Grown()
}

type encodedState struct {
	sources []byte
	records []record
	index   indexRecord
}

func (n *nextState) encode(dst []byte) []byte {
	sources, _ := n.earlier.sources.AppendBinary(nil)
	return wire.Append(dst, &encodedState{sources, n.records, n.index}, describeState)
}

func (s *state) decode(data []byte) error {
	var decoded encodedState
	if err := wire.Decode(data, &decoded, describeState); err != nil {
		return err
	}
	s.index = decoded.index
	s.setRecords(decoded.records)
	return s.sources.UnmarshalBinary(decoded.sources)
}

func (s *state) setRecords(records []record) {
	s.records, s.byPath = records, make(map[string]int, len(records))
	for i := range records {
		s.byPath[records[i].path] = i
	}
}

func describeState(c *wire.Codec, s *encodedState) {
	wire.Bytes(c, &s.sources)
	wire.Fixed(c, s.index.key[:])
	stamp.Describe(c, &s.index.stamp)
	wire.Slice(c, &s.records, func(c *wire.Codec, r *record) {
		wire.String(c, &r.path)
		wire.Fixed(c, r.key[:])
		wire.Bytes(c, &r.encoded)
		wire.Slice(c, &r.stamps, stamp.Describe)
	})
}
