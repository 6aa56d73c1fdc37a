package store

import (
	"bytes"
	"errors"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/packcook/packcook/ddc/internal/logfile"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// FuzzIndexAndSegment mends the checksums unless it is told not to, since blind changes would stop at them.
func FuzzIndexAndSegment(f *testing.F) {
	seed := Open(f.TempDir())
	blob := filled("x", blobBytes)
	Must(seed.Write(entry("a", "one"), entry("b", "two", blob)))
	Check(seed.Close())
	segment := Must(seed.locate(NewKey("a"))).segment
	f.Add(Must(os.ReadFile(seed.index.file.Name)), Must(os.ReadFile(seed.segmentName(segment))), true)
	f.Fuzz(func(t *testing.T, index, content []byte, mend bool) {
		if mend {
			index = mended(index, segment, content)
		}
		s := Open(t.TempDir())
		defer s.Close()
		Files{"index": string(index), "objects/" + segment.String(): string(content)}.Write(s.dir)
		for _, key := range Must(s.List()) {
			wantNoWrongBytes(t, s, key)
		}
		Must(s.Write(entry("new", "three", blob)))
		wantContent(t, s, "new", "three"+blob)
	})
}

// mended returns an index whose records all pass their checks, as far as they can, and name one segment.
func mended(index []byte, segment id, content []byte) []byte {
	index = bytes.Clone(index)
	for encoded := range slices.Chunk(index[min(len(index), logfile.HeaderSize):], recordSize) {
		if len(encoded) < recordSize {
			break
		}
		var r record
		r.parse(encoded)
		r.segment = segment
		if r.isEntry() && r.offset >= 0 && r.offset <= int64(len(content))-int64(r.preambleSize) {
			r.digest = pack.DigestOf(content[r.offset:][:r.preambleSize])
		}
		r.append(encoded[:0])
	}
	return index
}

func wantNoWrongBytes(t *testing.T, s *Store, key Key) {
	stored, err := s.Peek(key)
	if err != nil {
		return
	}
	defer stored.Close()
	for i, file := range stored.Files {
		var data bytes.Buffer
		if stored.CopyFile(i, &data) == nil && pack.NewFile(data.Bytes(), "").Digest != file.Digest {
			t.Errorf("%s passed with other bytes", file.Name)
		}
	}
}

func TestARecordThatClaimsGigabytesTakesNoMemory(t *testing.T) {
	s := Open(t.TempDir())
	defer s.Close()
	Must(s.Write(entry("a", "one")))
	at := Must(s.locate(NewKey("a")))
	at.preambleSize = 1 << 30
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := s.validate(at)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, ErrInvalid) || allocated > 1<<29 {
		t.Errorf("got %v, after allocating %d bytes", err, allocated)
	}
}
