package release

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"sync"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/sys/paths"
	"github.com/packcook/packcook/pack"
)

// Open reads the index of an output folder, an index file, an archive, a server's URL or a baseline file.
// Close the release after use.
func Open(ctx context.Context, location string) (*Release, error) {
	r := &Release{Location: location}
	if err := r.open(ctx); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// OpenWithBaseline opens a release that has files, and at the same time the baseline to compare it with.
// The baseline is nil if its location is "".
func OpenWithBaseline(ctx context.Context, location, baselineLocation string) (r, baseline *Release, err error) {
	var opening sync.WaitGroup
	var baselineErr error
	if baselineLocation != "" {
		opening.Go(func() { baseline, baselineErr = Open(ctx, baselineLocation) })
	}
	r, err = Open(ctx, location)
	opening.Wait()
	err = cmp.Or(err, baselineErr)
	if err == nil {
		err = r.RefuseBaseline()
	}
	if err != nil {
		r.Close()
		baseline.Close()
		return nil, nil, err
	}
	return r, baseline, nil
}

// From is Open for an index in memory.
func From(index []byte, files Shelf) (*Release, error) {
	r := &Release{files: shelved{Shelf: files}, index: index}
	return r, r.parse()
}

// Close deletes what an archive was unpacked to. r may be nil.
func (r *Release) Close() {
	if r != nil {
		_ = os.RemoveAll(r.unpacked)
	}
}

func (r *Release) open(ctx context.Context) (err error) {
	r.indexName, err = r.mount(ctx)
	if err == nil {
		r.index, err = r.files.read(r.indexName, nil, maxDocumentBytes)
	}
	if err != nil {
		expected := "an output folder, its " + pack.IndexFile + ", an archive or a URL"
		return pack.Fault(diag.CatalogInvalid, r.Location, expected, cause(err), "correct the path, or "+rebuild).
			Saying("no release can be read from %s: %s", r.Location, cause(err))
	}
	return r.parse()
}

// mount finds the storage that the location stands for, and returns the name of the index in it.
func (r *Release) mount(ctx context.Context) (index string, err error) {
	address, err := url.Parse(r.Location)
	if err == nil && (address.Scheme == "http" || address.Scheme == "https") {
		if path.Ext(address.Path) != ".json" {
			address = address.JoinPath(pack.IndexFile)
		}
		r.Location = address.Redacted()
		r.files = server{ctx: ctx, index: address}
		return address.String(), nil
	}
	info, err := os.Stat(r.Location)
	switch {
	case err != nil:
		return "", err
	case info.IsDir():
		r.Dir = r.Location
		r.files = folder(r.Dir)
		return pack.IndexFile, nil
	case !paths.IsFile(info):
		return "", errors.New("it is neither a file nor a folder")
	case isArchive(r.Location):
		if r.unpacked, err = os.MkdirTemp("", "packcook-archive-"); err != nil {
			return "", err
		}
		r.files = folder(r.unpacked)
		return pack.IndexFile, unpack(r.Location, r.unpacked)
	default:
		r.Dir = filepath.Dir(r.Location)
		r.files = folder(r.Dir)
		return filepath.Base(r.Location), nil
	}
}

// cause words an error without the name that it is about, which for a URL may hold a password.
func cause(err error) string {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err.Error()
	}
	if inner, ok := errors.AsType[*url.Error](err); ok {
		return inner.Err.Error()
	}
	return err.Error()
}
