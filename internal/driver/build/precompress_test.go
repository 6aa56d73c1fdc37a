package build_test

import (
	"compress/gzip"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"

	"github.com/packcook/packcook/internal/sys/disk"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func precompressing(t *testing.T) *site {
	s := newSite(t)
	s.Precompress = true
	return s
}

// addNoise adds a sound whose artifact nothing shrinks.
func (s *site) addNoise() {
	var noise strings.Builder
	for i, value := range Noise(64, 1).Pix {
		if i%4 != 3 {
			noise.WriteByte(value)
		}
	}
	Files{
		"assets/noise.wav":           Sound(noise.String()),
		"assets/noise.wav.meta.json": Sidecar(2, "audio", "audio", nil),
	}.Write(s.Project)
}

// checkCopies fails unless each copy in the output is a smaller form of the file beside it. It returns their names.
func (s *site) checkCopies(when string) (names []string) {
	s.t.Helper()
	files := Read(s.Out, false)
	for name, content := range files {
		var decoder io.Reader
		switch path.Ext(name) {
		case ".gz":
			decoder = Must(gzip.NewReader(strings.NewReader(content)))
		case ".br":
			decoder = brotli.NewReader(strings.NewReader(content))
		default:
			continue
		}
		decoded, err := io.ReadAll(decoder)
		if err != nil || len(content) >= len(decoded) {
			s.t.Fatalf("%s: %s has %d bytes for %d, and the error %v", when, name, len(content), len(decoded), err)
		}
		// A kill may leave the copy of a file that has just been pruned, but no index names that one.
		if original, present := files[strings.TrimSuffix(name, path.Ext(name))]; present && original != string(decoded) {
			s.t.Fatalf("%s: %s is stale", when, name)
		}
		names = append(names, name)
	}
	return slices.Sorted(slices.Values(names))
}

// compressed builds, and returns the hash in the name of each body and artifact that this tried to compress.
func (s *site) compressed() (hashes []string) {
	const never = -1
	Inject(filepath.Join(s.Out, pack.AssetsDir), OneFailure, never, func(op disk.Op) {
		if op.Kind == "open" && path.Ext(op.Name) == ".part" {
			hashes = append(hashes, filepath.Base(op.Name)[:32])
		}
	}, s.build)
	return slices.Compact(hashes)
}

func TestWhatShrinksGetsCopies(t *testing.T) {
	s := precompressing(t)
	s.addNoise()
	s.release("one")
	var want []string
	for name := range Read(s.Out, false) {
		if name == pack.IndexFile || strings.HasSuffix(name, ".pack.json") {
			want = append(want, name+".br", name+".gz")
		}
	}
	slices.Sort(want)
	if got := s.checkCopies("at first"); len(want) != 6 || !slices.Equal(got, want) {
		t.Errorf("got the copies %q, want %q", got, want)
	}
	s.Jobs = 8
	s.matchesCold("with more jobs")
}

func TestOnlyNewFilesAreCompressed(t *testing.T) {
	s := precompressing(t)
	s.addNoise()
	s.release("one")
	index := Must(os.Stat(filepath.Join(s.Out, pack.IndexFile+".br")))
	if tried := s.compressed(); len(tried) > 0 {
		t.Errorf("a build with no change compressed %q", tried)
	}
	if !os.SameFile(index, Must(os.Stat(filepath.Join(s.Out, pack.IndexFile+".br")))) {
		t.Error("a build with no change compressed the index")
	}

	s.edit("two")
	if tried := s.compressed(); len(tried) != 1 || !strings.Contains(s.liveBody(), tried[0]) {
		t.Errorf("one edit compressed %q", tried)
	}
	// Without the cache, only the noise is tried again.
	Check(os.RemoveAll(s.BuildCacheRoot))
	if tried := s.compressed(); len(tried) != 1 || strings.Contains(s.liveBody(), tried[0]) {
		t.Errorf("a build without its cache compressed %q", tried)
	}
	s.matchesCold("after an edit")
}

func TestCopiesFollowTheOption(t *testing.T) {
	s := newSite(t)
	s.edit("one")
	for _, precompress := range []bool{false, true, false, true} {
		s.Precompress = precompress
		s.build()
		s.expect("after a switch", precompress, pack.IndexFile+".gz", s.liveBody()+".br")
		s.matchesCold("after a switch")
	}
	Check(os.RemoveAll(s.BuildCacheRoot))
	s.Precompress = false
	s.build()
	s.matchesCold("after a switch with no cache")
}

func TestADamagedCopyIsRepaired(t *testing.T) {
	s := precompressing(t)
	s.release("one")
	good := Read(s.Out, true)
	copies := s.checkCopies("at first")
	for i, name := range copies {
		// Two places on is the copy of another file in the same coding.
		for _, damaged := range []string{good[name][:len(good[name])-1], good[name] + "x", good[copies[(i+2)%4]]} {
			Files{name: damaged}.Write(s.Out)
			s.build()
			Same(t, "after damage to "+name, Read(s.Out, true), good)
		}
		Check(os.Remove(filepath.Join(s.Out, name)))
		s.build()
		Same(t, "after the loss of "+name, Read(s.Out, true), good)
	}
}

func TestEveryFaultOfABuildThatPrecompresses(t *testing.T) {
	for name, change := range map[string]struct {
		before, after bool
		version       string
	}{
		"an edit":        {before: true, after: true, version: "two"},
		"turning it on":  {after: true, version: "one"},
		"turning it off": {before: true, version: "two"},
	} {
		s := newSite(t)
		s.Precompress = change.after
		s.edit(change.version)
		want := s.cold()
		for _, fault := range faults() {
			for n, hit := 0, true; hit; n++ {
				s.forget()
				s.Precompress = change.before
				s.release("one")
				s.Precompress = change.after
				s.edit(change.version)
				hit = Inject(s.Out, fault, n, nil, func() { _ = s.try() })

				when := name + ", after " + string(fault)
				s.checkCopies(when)
				Load(t, s.Out)
				s.build()
				Same(t, when, Read(s.Out, true), want)
			}
		}
	}
}
