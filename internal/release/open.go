// Package release reads a built output, ours or the engine plugin's, and judges
// it: its integrity, its freshness, its sizes and its difference from another.
package release

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/sys/bulk"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// maxArchiveBytes bounds what an archive may unpack to.
const maxArchiveBytes = 64 << 30

// A store has the files of a release. A name is a path under the index's folder, or a whole URL.
type store interface {
	// locate turns a URL of the index into a name.
	locate(link string) string
	// read appends a file to buffer.
	read(name string, buffer []byte) ([]byte, error)
	// size returns false if finding it out would take a download.
	size(name string) (int64, bool)
}

// Open reads the index of an output folder, an index file, a .tar.zst, a server's URL, or a baseline file. Close it after use.
func Open(ctx context.Context, location string) (*Release, error) {
	r, index := &Release{Location: location}, pack.IndexFile
	info, err := os.Stat(location)
	switch address, _ := url.Parse(location); {
	case address != nil && (address.Scheme == "http" || address.Scheme == "https"):
		if path.Ext(address.Path) != ".json" {
			address = address.JoinPath(index)
		}
		r.Location, r.files, index, err = address.Redacted(), server{ctx, address}, address.String(), nil
	case err != nil:
	case info.IsDir():
		r.Dir, r.files = location, folder(location)
	case strings.HasSuffix(strings.ToLower(location), ".zst"):
		if r.temporary, err = os.MkdirTemp("", "packcook-archive-"); err == nil {
			r.files, err = folder(r.temporary), unpack(location, r.temporary)
		}
	default:
		r.Dir, r.files, index = filepath.Dir(location), folder(filepath.Dir(location)), filepath.Base(location)
	}
	if err == nil {
		r.index, err = r.files.read(index, nil)
	}
	if err != nil {
		err = pack.Fault(pack.CodeCatalogInvalid, r.Location, "an output folder, its "+pack.IndexFile+", an archive or a URL", cause(err), "correct the path, or "+rebuild)
	} else {
		err = r.parse()
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// A Shelf has the files of a release that is in no folder, by their paths under the index's.
type Shelf interface {
	// Read appends a file to buffer.
	Read(name string, buffer []byte) ([]byte, error)
	Size(name string) (int64, bool)
}

type shelf struct {
	folder
	Shelf
}

func (s shelf) read(name string, buffer []byte) ([]byte, error) { return s.Read(name, buffer) }
func (s shelf) size(name string) (int64, bool)                  { return s.Size(name) }

// From is Open for an index in memory.
func From(index []byte, files Shelf) (*Release, error) {
	r := &Release{files: shelf{Shelf: files}, index: index}
	return r, r.parse()
}

// Close deletes what an archive was unpacked to.
func (r *Release) Close() { _ = os.RemoveAll(r.temporary) }

// cause words an error without the name that it is about.
func cause(err error) string {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	} else if inner, ok := errors.AsType[*url.Error](err); ok {
		err = inner.Err
	}
	return err.Error()
}

type folder string

// locate drops any base URL, which is all that precedes the assets folder.
func (folder) locate(link string) string {
	link, _, _ = strings.Cut(link, "?")
	if at := strings.LastIndex("/"+link, "/"+pack.AssetsDir+"/"); at >= 0 {
		link = link[at:]
	}
	if decoded, err := url.PathUnescape(link); err == nil {
		link = decoded
	}
	return path.Clean(strings.TrimLeft(link, "/"))
}

func (f folder) open(name string) (*os.File, int64, error) {
	size, ok := f.size(name)
	switch {
	case !ok:
		return nil, 0, errors.New("no such file in the output")
	case size > jsondoc.MaxBytes && path.Ext(name) == ".json":
		return nil, 0, source.TooLarge(size, jsondoc.MaxBytes)
	case size > pack.MaxArtifactBytes:
		return nil, 0, source.TooLarge(size, pack.MaxArtifactBytes)
	}
	file, err := os.Open(filepath.Join(string(f), name))
	return file, size, err
}

func (f folder) read(name string, buffer []byte) ([]byte, error) {
	file, size, err := f.open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	start := len(buffer)
	if start+int(size) > cap(buffer) {
		buffer = append(bulk.Bytes(start + int(size))[:0], buffer...)
	}
	buffer = buffer[:start+int(size)]
	_, err = io.ReadFull(file, buffer[start:])
	return buffer, err
}

func (f folder) size(name string) (int64, bool) {
	if !filepath.IsLocal(name) {
		return 0, false
	}
	info, err := os.Stat(filepath.Join(string(f), name))
	if err != nil || !info.Mode().IsRegular() {
		return 0, false
	}
	return info.Size(), true
}

type server struct {
	ctx   context.Context
	index *url.URL
}

var client = http.Client{Timeout: 5 * time.Minute}

// locate keeps a file on the index's own server relative, so that no name holds a password.
func (s server) locate(link string) string {
	address, err := s.index.Parse(link)
	if err != nil {
		return link
	} else if address.Host == s.index.Host && address.Scheme == s.index.Scheme {
		return address.RequestURI()
	}
	return address.String()
}

func (server) size(string) (int64, bool) { return 0, false }

func (s server) read(name string, buffer []byte) ([]byte, error) {
	address, err := s.index.Parse(name)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(s.ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, errors.New("the answer " + response.Status)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, pack.MaxArtifactBytes))
	return append(buffer, data...), err
}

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
	for members, room := tar.NewReader(stream), int64(maxArchiveBytes); ; {
		member, err := members.Next()
		switch {
		case errors.Is(err, io.EOF):
			_, err = io.Copy(io.Discard, stream) // the checksum comes last
			return err
		case err != nil:
			return fmt.Errorf("a damaged archive: %w", err)
		case member.Typeflag != tar.TypeReg:
			continue
		case !filepath.IsLocal(member.Name) || member.Size > room:
			return fmt.Errorf("the member %q, which leads out of the archive or past its limit of 64 GiB", member.Name)
		}
		room -= member.Size
		if err := save(filepath.Join(dir, member.Name), members); err != nil {
			return fmt.Errorf("%s: %s", member.Name, cause(err))
		}
	}
}

func save(name string, content io.Reader) error {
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
