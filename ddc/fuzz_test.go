package ddc

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// Blind changes would stop at a checksum, so these targets mend each one unless told not to.

func FuzzIndexAndSegment(f *testing.F) {
	seed := Must(Open(f.TempDir()))
	Must(seed.Write(entry("a", "one"), entry("b", "two")))
	index, segment := Must(os.ReadFile(seed.index.name)), Must(seed.locate(NewKey("a"))).segment
	f.Add(index, Must(os.ReadFile(seed.object(segment))), true)
	Check(seed.Close())
	f.Fuzz(func(t *testing.T, index, content []byte, mend bool) {
		index = bytes.Clone(index)
		for encoded := range slices.Chunk(index[min(len(index), len(id{})):], recordSize) {
			if !mend || len(encoded) < recordSize {
				break
			}
			r := parseRecord(encoded)
			if r.segment = segment; r.offset >= 0 && r.offset <= int64(len(content))-int64(r.preambleSize) {
				r.integrity = pack.DigestOf(content[r.offset:][:r.preambleSize])
			}
			r.append(encoded[:0])
		}
		s := newStore(t.TempDir())
		defer s.Close()
		Files{"index": string(index), "objects/" + segment.String(): string(content)}.Write(s.dir)
		for _, key := range Must(s.List()) {
			stored, err := s.Peek(key)
			if err != nil {
				continue
			}
			for i, file := range stored.Files {
				var data bytes.Buffer
				if stored.CopyFile(i, &data) == nil && pack.NewFile(data.Bytes(), "").Digest != file.Digest {
					t.Errorf("%s passed with other bytes", file.Name)
				}
			}
			stored.Close()
		}
		Must(s.Write(entry("new", "three")))
		wantContent(t, s, "new", "three")
	})
}

func FuzzJournal(f *testing.F) {
	root := f.TempDir()
	seed := Must(OpenScope(root, "main"))
	for _, name := range []string{"one", "two"} {
		lease, _, err := seed.Begin("a", NewKey(name))
		Check(err)
		Must(seed.Write(entry(name, name)))
		Must(seed.Commit(lease))
	}
	Check(seed.Close())
	heads := filepath.Join(seed.Root, "heads")
	f.Add(Must(os.ReadFile(heads))[len(id{}):], true)
	f.Fuzz(func(t *testing.T, journal []byte, mend bool) {
		text := make([]byte, len(id{}))
		for line := range bytes.Lines(journal) {
			if _, transaction, ok := bytes.Cut(bytes.TrimSuffix(line, []byte("\n")), []byte(" ")); ok && mend {
				line = fmt.Appendf(nil, "%08x %s\n", crc32.Checksum(transaction, castagnoli), transaction)
			}
			text = append(text, line...)
		}
		Check(os.WriteFile(heads, text, 0o666))
		scope := Must(OpenScope(root, "main"))
		defer scope.Close()
		_, _ = scope.Inspect("a", NewKey("two"))
		if head, stored, _ := scope.ReadCurrent("a"); stored != nil {
			if content := contentOf(stored); NewKey(content) != head.Current.Key {
				t.Errorf("the head %+v gave %q", head, content)
			}
		}
		if stored, err := scope.ReadLastKnownGood("a"); err == nil && stored != nil {
			stored.Close()
		}
	})
}

func TestARecordThatClaimsGigabytesTakesNoMemory(t *testing.T) {
	s := Must(Open(t.TempDir()))
	defer s.Close()
	Must(s.Write(entry("a", "one")))
	at := Must(s.locate(NewKey("a")))
	at.preambleSize = 1 << 30
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := validate(s.object(at.segment), at)
	if runtime.ReadMemStats(&after); !errors.Is(err, ErrInvalid) || after.TotalAlloc-before.TotalAlloc > 1<<29 {
		t.Errorf("got %v, after allocating %d bytes", err, after.TotalAlloc-before.TotalAlloc)
	}
}
