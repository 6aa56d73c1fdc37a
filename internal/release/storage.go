package release

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/internal/sys/bulk"
	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/internal/sys/paths"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A Shelf has the files of a release, by their paths under the folder of the index.
type Shelf interface {
	// Read appends a file to buffer.
	Read(name string, buffer []byte) ([]byte, error)
	// Size returns false if there is no such file, or if finding out would take a download.
	Size(name string) (int64, bool)
}

// A storage has the files of a release, and knows how the index names them.
// The names of a server's files are URLs.
type storage interface {
	// read appends a file to buffer. It refuses one of more than limit bytes, unread if its size is known.
	read(name string, buffer []byte, limit int64) ([]byte, error)
	// Size is that of a Shelf.
	Size(name string) (int64, bool)
	// locate turns a URL of the index into a name.
	locate(link string) string
}

// The sizes past which the files of a release are refused. The index, a baseline, a body and a receipt are documents.
const (
	maxDocumentBytes = jsondoc.MaxBytes
	maxArtifactBytes = packfile.MaxArtifactBytes
)

func checkSize(size, limit int64) error {
	if size > limit {
		return source.TooLarge(size, limit)
	}
	return nil
}

// localName turns a URL of the index into a path. It drops any base URL, which is all that precedes the assets folder.
func localName(link string) string {
	link, _, _ = strings.Cut(link, "?")
	if at := strings.LastIndex("/"+link, "/"+pack.AssetsDir+"/"); at >= 0 {
		link = link[at:]
	}
	if decoded, err := url.PathUnescape(link); err == nil {
		link = decoded
	}
	return path.Clean(strings.TrimLeft(link, "/"))
}

// shelved is the storage of a caller's own Shelf.
type shelved struct{ Shelf }

func (shelved) locate(link string) string { return localName(link) }

func (s shelved) read(name string, buffer []byte, limit int64) ([]byte, error) {
	size, _ := s.Size(name)
	if err := checkSize(size, limit); err != nil {
		return nil, err
	}
	return s.Read(name, buffer)
}

// A folder is the storage of a release on this machine.
type folder string

// locate keeps as much of the end of a base as it takes to find the file, since Vite's assetsDir lies there.
func (f folder) locate(link string) string {
	name := localName(link)
	base, hasBase := strings.CutSuffix(link, "/"+name)
	if !hasBase {
		return name
	}
	longer := name
	for _, parent := range slices.Backward(strings.Split("/"+base, "/")) {
		if _, exists := f.Size(longer); exists {
			return longer
		}
		longer = path.Join(parent, longer)
	}
	return name
}

func (f folder) Size(name string) (int64, bool) {
	if !filepath.IsLocal(name) {
		return 0, false
	}
	info, err := os.Stat(filepath.Join(string(f), name))
	if err != nil || !paths.IsFile(info) {
		return 0, false
	}
	return info.Size(), true
}

func (f folder) open(name string, limit int64) (*os.File, int64, error) {
	size, ok := f.Size(name)
	if !ok {
		return nil, 0, errors.New("no such file in the output")
	}
	if err := checkSize(size, limit); err != nil {
		return nil, 0, err
	}
	file, err := disk.OpenToRead(filepath.Join(string(f), name))
	return file, size, err
}

func (f folder) read(name string, buffer []byte, limit int64) ([]byte, error) {
	file, size, err := f.open(name, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	start := len(buffer)
	end := start + int(size)
	if end > cap(buffer) {
		buffer = append(bulk.Bytes(end)[:0], buffer...)
	}
	buffer = buffer[:end]
	_, err = io.ReadFull(file, buffer[start:])
	return buffer, err
}

// A server is the storage of a release that is fetched over HTTP.
type server struct {
	ctx   context.Context
	index *url.URL
}

var client = http.Client{Timeout: 5 * time.Minute}

// locate keeps the name of a file on the index's own server relative, so that no name holds a password.
func (s server) locate(link string) string {
	address, err := s.index.Parse(link)
	if err != nil {
		return link
	}
	if address.Host == s.index.Host && address.Scheme == s.index.Scheme {
		return address.RequestURI()
	}
	return address.String()
}

func (server) Size(string) (int64, bool) { return 0, false }

func (s server) read(name string, buffer []byte, limit int64) ([]byte, error) {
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
	if err := checkSize(response.ContentLength, limit); err != nil {
		return nil, err
	}
	// A server need not state the length, so one more byte is asked for than may come.
	grown := bytes.NewBuffer(buffer)
	size, err := grown.ReadFrom(io.LimitReader(response.Body, limit+1))
	return grown.Bytes(), cmp.Or(err, checkSize(size, limit))
}
