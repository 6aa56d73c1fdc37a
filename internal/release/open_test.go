package release_test

import (
	"archive/tar"
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/packcook/packcook/internal/release"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

func TestAnArchiveIsRecognisedByItsContent(t *testing.T) {
	r := built(t, pack.Current)
	var archive bytes.Buffer
	Check(r.Archive(t.Context(), &archive))
	dir := t.TempDir()
	files := Files{
		"release":      archive.String(),
		"release.json": archive.String(),
		"baseline.zst": string(Must(r.Baseline(t.Context()))),
	}
	files.Write(dir)
	for name := range files {
		opened, err := release.Open(t.Context(), filepath.Join(dir, name))
		if err != nil || len(opened.Assets) != len(r.Assets) {
			t.Errorf("%s did not open whole: %v", name, err)
		}
		opened.Close()
	}
}

// Each of these claims its size and has no such content, so reading it would give another error.
func TestAnIndexPastItsLimitIsRefusedUnread(t *testing.T) {
	const size = jsondoc.MaxBytes + 1
	dir := t.TempDir()
	var header bytes.Buffer
	Check(tar.NewWriter(&header).WriteHeader(&tar.Header{Name: pack.IndexFile, Size: size}))
	archive := Must(zstd.NewWriter(nil)).EncodeAll(header.Bytes(), nil)
	Files{"baseline.lock": "", "archive": string(archive)}.Write(dir)
	Check(os.Truncate(filepath.Join(dir, "baseline.lock"), size))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(size))
	}))
	defer server.Close()

	for _, location := range []string{filepath.Join(dir, "baseline.lock"), filepath.Join(dir, "archive"), server.URL} {
		_, err := release.Open(t.Context(), location)
		if err == nil || !strings.Contains(err.Error(), "past the limit of 512 MiB") {
			t.Errorf("%s: got %v", location, err)
		}
	}
}
