package release

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"

	"github.com/klauspost/compress/zstd"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

const (
	// maxArchiveBytes bounds what an archive may unpack to.
	maxArchiveBytes = 64 << 30
	// The threads compress sections of a fixed size, so their number does not show in the bytes. With only one, the
	// library would not cut sections. Each holds a section in memory.
	leastThreads, mostThreads = 2, 4
)

// Archive writes the index and exactly the files that it names as a .tar.zst.
// The same release always gives the same bytes.
func (r *Release) Archive(ctx context.Context, w io.Writer) error {
	dir, local := r.files.(folder)
	if !local {
		hint := "give an output folder"
		return pack.Fault(diag.CatalogInvalid, r.Location, "a release on this machine", "a server", hint).
			Saying("%s is a server, and only a release on this machine can be archived", r.Location)
	}
	if err := r.Load(ctx); err != nil {
		return err
	}
	threads := min(max(runtime.GOMAXPROCS(0), leastThreads), mostThreads)
	compressed, err := zstd.NewWriter(w, zstd.WithEncoderConcurrency(threads), zstd.WithConcurrentBlocks(true))
	if err != nil {
		return err
	}
	members := archiver{tar: tar.NewWriter(compressed), buffer: make([]byte, 256<<10)}
	err = members.addAll(ctx, r, dir)
	return errors.Join(err, compressed.Close())
}

// An archiver writes members that have no time, owner or mode of their own.
type archiver struct {
	tar    *tar.Writer
	buffer []byte
}

func (a archiver) addAll(ctx context.Context, r *Release, dir folder) error {
	if err := a.add(pack.IndexFile, int64(len(r.index)), bytes.NewReader(r.index)); err != nil {
		return err
	}
	for _, file := range r.Files() {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		content, size, err := dir.open(file.Name, maxArtifactBytes)
		if err != nil {
			return err
		}
		if err := errors.Join(a.add(file.Name, size, content), content.Close()); err != nil {
			return err
		}
	}
	return a.tar.Close()
}

func (a archiver) add(name string, size int64, content io.Reader) error {
	if err := a.tar.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: size}); err != nil {
		return err
	}
	_, err := io.CopyBuffer(a.tar, io.LimitReader(content, size), a.buffer)
	return err
}

// isArchive tells by a file's first bytes, whatever its name.
func isArchive(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false // reading it as an index reports that
	}
	defer file.Close()
	start := make([]byte, zstd.HeaderMaxSize)
	length, _ := io.ReadFull(file, start)
	return new(zstd.Header).Decode(start[:length]) == nil
}

// unpack writes the regular files of an archive into dir, and ignores its links and other members.
func unpack(archive, dir string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	stream, err := zstd.NewReader(file)
	if err != nil {
		return err
	}
	defer stream.Close()
	members := tar.NewReader(stream)
	room := int64(maxArchiveBytes)
	for {
		member, err := members.Next()
		switch {
		case errors.Is(err, io.EOF):
			_, err = io.Copy(io.Discard, stream) // the checksum comes last
			return err
		case err != nil:
			return fmt.Errorf("a damaged archive: %w", err)
		case member.Typeflag != tar.TypeReg:
			continue
		}
		if err := checkMember(member, room); err != nil {
			return err
		}
		room -= member.Size
		if err := extract(filepath.Join(dir, member.Name), members); err != nil {
			return fmt.Errorf("%s: %s", member.Name, cause(err))
		}
	}
}

// checkMember refuses a member by its header, before any of it is unpacked. room is what is left of the limit.
func checkMember(member *tar.Header, room int64) error {
	if !filepath.IsLocal(member.Name) {
		return fmt.Errorf("the member %q leads out of the archive", member.Name)
	}
	if member.Size > room {
		return fmt.Errorf("the member %q takes the archive past its limit of 64 GiB", member.Name)
	}
	var limit int64 = maxArtifactBytes
	if path.Clean(member.Name) == pack.IndexFile {
		limit = maxDocumentBytes
	}
	if err := checkSize(member.Size, limit); err != nil {
		return fmt.Errorf("the member %q has %w", member.Name, err)
	}
	return nil
}

func extract(name string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
