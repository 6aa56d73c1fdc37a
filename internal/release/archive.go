package release

import (
	"archive/tar"
	"context"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/packcook/packcook/pack"
)

// Archive writes the index and exactly the files that it names as a .tar.zst. The same release always gives the same bytes.
func (r *Release) Archive(ctx context.Context, w io.Writer) error {
	if _, local := r.files.(folder); !local {
		return pack.Fault(pack.CodeCatalogInvalid, r.Location, "a release on this machine", "a server", "give an output folder")
	} else if err := r.Load(ctx); err != nil {
		return err
	}
	compressed, err := zstd.NewWriter(w, zstd.WithEncoderConcurrency(2)) // fixed, so that no machine's cores can show in the bytes
	if err != nil {
		return err
	}
	members := tar.NewWriter(compressed)
	add := func(name string, data []byte) error {
		if err := members.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(data))}); err != nil {
			return err
		}
		_, err := members.Write(data)
		return err
	}
	err = add(pack.IndexFile, r.index)
	var buffer []byte
	for _, file := range r.Files() {
		if err = errors.Join(err, context.Cause(ctx)); err != nil {
			break
		}
		if buffer, err = r.files.read(file.Name, buffer[:0]); err == nil {
			err = add(file.Name, buffer)
		}
	}
	if err == nil {
		err = members.Close()
	}
	return errors.Join(err, compressed.Close())
}
