package release

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"io"
	"os"

	"github.com/klauspost/compress/zstd"

	"github.com/packcook/packcook/pack"
)

// Archive writes the index and exactly the files that it names as a .tar.zst. The same release always gives the same bytes.
func (r *Release) Archive(ctx context.Context, w io.Writer) error {
	dir, local := r.files.(folder)
	if !local {
		return pack.Fault(pack.CodeCatalogInvalid, r.Location, "a release on this machine", "a server", "give an output folder")
	} else if err := r.Load(ctx); err != nil {
		return err
	}
	compressed, err := zstd.NewWriter(w, zstd.WithEncoderConcurrency(2)) // fixed, so that no machine's cores can show in the bytes
	if err != nil {
		return err
	}
	members := tar.NewWriter(compressed)
	buffer := make([]byte, 256<<10)
	add := func(name string, size int64, content io.Reader) error {
		if err := members.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: size}); err != nil {
			return err
		}
		_, err := io.CopyBuffer(members, io.LimitReader(content, size), buffer)
		return err
	}
	err = add(pack.IndexFile, int64(len(r.index)), bytes.NewReader(r.index))
	for _, file := range r.Files() {
		if err = errors.Join(err, context.Cause(ctx)); err != nil {
			break
		}
		var content *os.File
		var size int64
		if content, size, err = dir.open(file.Name); err == nil {
			err = errors.Join(add(file.Name, size, content), content.Close())
		}
	}
	if err == nil {
		err = members.Close()
	}
	return errors.Join(err, compressed.Close())
}
