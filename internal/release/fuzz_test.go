package release_test

import (
	"bytes"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/release"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

type memoryShelf Files

func (s memoryShelf) Read(name string, buffer []byte) ([]byte, error) {
	if _, ok := s[name]; !ok {
		return nil, fs.ErrNotExist
	}
	return append(buffer, s[name]...), nil
}

func (s memoryShelf) Size(name string) (int64, bool) {
	content, ok := s[name]
	return int64(len(content)), ok
}

func built(f testing.TB, target pack.Target) *release.Release {
	dir := f.TempDir()
	compressed := Object{"importSettings": Object{"compression": "zstd"}}
	Files{
		"assets/a.png":           PNG(2, 1),
		"assets/a.png.meta.json": Sidecar(1, "image", "texture", compressed),
		"assets/m.pack.json":     Pack(Material(2, Object{"aTexture": Object{"texture": 0}}, GUID(1))),
	}.Write(dir)
	Must(cook.Build(context.Background(), cook.Options{Project: dir, Target: target, Producers: standard.Producers()}))
	return Must(release.Open(context.Background(), filepath.Join(dir, "dist")))
}

// FuzzRelease replaces one file of a release: a body, a receipt, an artifact, or the index, which may become a
// baseline.
func FuzzRelease(f *testing.F) {
	ctx := context.Background()
	type place struct {
		files Files
		name  string
	}
	var places []place
	for _, target := range []pack.Target{pack.Current, pack.Studio} {
		r := built(f, target)
		files := Read(r.Dir, false)
		for _, name := range slices.Sorted(maps.Keys(files)) {
			f.Add(uint(len(places)), files[name])
			if name == pack.IndexFile {
				f.Add(uint(len(places)), string(Must(r.Baseline(ctx))))
			}
			places = append(places, place{files: files, name: name})
		}
	}
	open := func(files Files) (*release.Release, error) {
		return release.From([]byte(files[pack.IndexFile]), memoryShelf(files))
	}
	f.Fuzz(func(t *testing.T, which uint, content string) {
		at := places[which%uint(len(places))]
		files := maps.Clone(at.files)
		files[at.name] = content
		r, err := open(files)
		if err != nil {
			return
		}
		_, _ = Must(open(at.files)).Diff(ctx, r)
		if r.RefuseBaseline() != nil {
			return
		}
		faults, err := r.Verify(ctx, nil)
		passed := err == nil && len(faults) == 0
		isArtifact := !strings.HasSuffix(at.name, ".json")
		if passed && isArtifact && r.Target == pack.Current && content != at.files[at.name] {
			t.Errorf("%s passed with other bytes", at.name)
		}
		if r.Load(ctx) == nil {
			for _, a := range r.Assets {
				_, _ = r.Shipped(a)
			}
		}
	})
}

// FuzzArchive changes the tar stream inside the compression.
func FuzzArchive(f *testing.F) {
	var archive bytes.Buffer
	Check(built(f, pack.Studio).Archive(context.Background(), &archive))
	f.Add(Must(Must(zstd.NewReader(nil)).DecodeAll(archive.Bytes(), nil)))
	encoder := Must(zstd.NewWriter(nil))
	f.Fuzz(func(t *testing.T, members []byte) {
		dir := t.TempDir()
		name := filepath.Join(dir, "a.tar.zst")
		Check(os.WriteFile(name, encoder.EncodeAll(members, nil), 0o666))
		t.Setenv("TMPDIR", dir)
		if r, err := release.Open(context.Background(), name); err == nil {
			_, _ = r.Verify(context.Background(), nil)
			r.Close()
		}
		if left := Must(os.ReadDir(dir)); len(left) != 1 {
			t.Errorf("it left %v", left)
		}
	})
}
