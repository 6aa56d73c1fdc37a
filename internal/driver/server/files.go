package server

import (
	"cmp"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/pack"
)

// A publishedFile is one of a declaration's Files. The zero publishedFile is none.
type publishedFile struct {
	owner    *link.Declaration
	position int
}

func (f publishedFile) info() pack.FileInfo { return f.owner.Files[f.position] }

func (f publishedFile) open() (io.ReadSeekCloser, error) { return f.owner.Live.Open(f.info().Name) }

// locate splits what follows asset/ in a URL. No part of it ever names a file on the disk.
func (st *state) locate(file string) (declaration *link.Declaration, name string) {
	rest, ok := strings.CutPrefix(file, pack.AssetsDir+"/")
	if !ok || st.catalog == nil {
		return nil, ""
	}
	folder, name, _ := strings.Cut(rest, "/")
	return st.catalog.Declaration(folder), name
}

func (st *state) find(file string) (found publishedFile) {
	if declaration, name := st.locate(file); declaration != nil {
		found.owner, found.position = declaration.File(name)
	}
	return found
}

func (st *state) publishes(file string) bool { return st.find(file).owner != nil }

func (q request) noBody() *refusal {
	return refuse(http.StatusNotFound, "pack-body-not-found",
		object{"url": q.URL.Path, "hint": "read the Catalog again; a URL lasts only as long as its content"})
}

// serveFile sends a file that the state publishes.
func (q request) serveFile(st *state, file string) *refusal {
	found := st.find(file)
	content, err := found.open()
	if err != nil {
		return q.serveHealed(file)
	}
	defer content.Close()
	return q.send(found, content)
}

// serveHealed sends a file that the DDC had lost, once it has been cooked again.
func (q request) serveHealed(file string) *refusal {
	st, refused := q.accepted(q.healing(q.Context()))
	if refused != nil {
		return refused
	}
	found := st.find(file)
	if found.owner == nil {
		return q.noBody()
	}
	content, err := found.open()
	if err != nil && st.degraded() {
		return fenced(st)
	}
	if err != nil {
		return q.noBody()
	}
	defer content.Close()
	return q.send(found, content)
}

func (q request) send(file publishedFile, content io.ReadSeeker) *refusal {
	name := file.info().Name
	if strings.HasSuffix(name, ".json") {
		text, err := io.ReadAll(content)
		if err != nil {
			return q.noBody()
		}
		sendJSON(q.w, http.StatusOK, file.owner.Rebind(name, text, q.binding.ScopeID, file.owner.Generation()))
		return nil
	}
	// The media type is a user's text, so it is parsed and written again before it goes into a header.
	mediaType, parameters, _ := mime.ParseMediaType(file.owner.MediaTypes[file.position])
	header := q.w.Header()
	header.Set("Content-Type", cmp.Or(mime.FormatMediaType(mediaType, parameters), "application/octet-stream"))
	header.Set("Content-Security-Policy", "sandbox") // An artifact may be HTML.
	header.Set("Cache-Control", "private, max-age=31536000, immutable")
	header.Set("ETag", `"`+strings.TrimSuffix(name, ".bin")+`"`)
	http.ServeContent(q.w, q.Request, "", time.Time{}, content)
	return nil
}

// A shelf lets the code that reads releases read the files of a state.
type shelf struct{ *state }

func (s shelf) Size(name string) (int64, bool) {
	if found := s.find(name); found.owner != nil {
		return found.info().Size, true
	}
	return 0, false
}

func (s shelf) Read(name string, buffer []byte) ([]byte, error) {
	found := s.find(name)
	if found.owner == nil {
		return nil, io.ErrUnexpectedEOF
	}
	content, err := found.open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	start := len(buffer)
	size := int(found.info().Size)
	buffer = slices.Grow(buffer, size)[:start+size]
	_, err = io.ReadFull(content, buffer[start:])
	return buffer, err
}
