package source

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/sys/probe"
	"github.com/packcook/packcook/internal/testkit/fixture"
)

// The stat index serves both kinds of read, so they must agree on every file.
func FuzzAStreamedDigestIsThatOfTheLoadedFile(f *testing.F) {
	for _, content := range []string{
		"", "\r", "a\r\nb\r\r\n\n\r", "\ufeffa\r\n", "\xff\xfea\x00\r\x00\n\x00", "\xfe\xff\x00a\x00", "\xff\xfe\x00\x00",
		"a\r\n\x00", "\xef\xbb", lfsPointer + "v1\n",
		strings.Repeat("ab\r\n\r", 5000), strings.Repeat("a\r\n", 5000) + "\x00",
	} {
		f.Add([]byte(content))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		for _, name := range []string{"a.txt", "a.bin"} {
			loaded, loadErr := NewFile(name, content)
			streamed, err := streamDigest(name, io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))))
			if streamed != loaded.Digest || !errors.Is(err, loadErr) {
				t.Errorf("%s: streamed %v, %v; loaded %v, %v", name, streamed, err, loaded.Digest, loadErr)
			}
		}
	})
}

func TestADigestHoldsNoFileAndEntersTheIndex(t *testing.T) {
	const size = 32 << 20
	dir := t.TempDir()
	fixture.Files{"large.bin": ""}.Write(dir)
	fixture.Check(os.Truncate(filepath.Join(dir, "large.bin"), size))
	index := new(Index)

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	view := fixture.Must(Open(dir, nil, nil, index)).View()
	digest := fixture.Must(view.Answer(probe.Question{Ask: probe.Content, Name: "large.bin"}))
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > size/16 {
		t.Errorf("it allocated %d bytes", allocated)
	}

	next := fixture.Must(Open(dir, nil, nil, index.Next(true)))
	known, ok := next.Known("large.bin")
	if !ok || known != digest || known != fixture.Must(next.Load("large.bin")).Digest {
		t.Errorf("the index has %v, %v for the digest %v", known, ok, digest)
	}
}
