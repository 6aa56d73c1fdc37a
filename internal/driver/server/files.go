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

// nameOf returns the name of a file, given what follows asset/ in its URL. It never names a file on the disk.
func (st *state) nameOf(file string) (name string, ok bool) {
	name, ok = strings.CutPrefix(file, pack.AssetsDir+"/")
	return name, ok && st.catalog != nil
}

func (st *state) find(file string) (found link.PublishedFile) {
	if name, ok := st.nameOf(file); ok {
		found = st.catalog.File(name)
	}
	return found
}

func (st *state) publishes(file string) bool { return st.find(file).Owner != nil }

func (q request) noBody() *refusal {
	return refuse(http.StatusNotFound, "pack-body-not-found",
		object{"url": q.URL.Path, "hint": "read the Catalog again; a URL lasts only as long as its content"})
}

// serveFile sends a file that the state publishes.
func (q request) serveFile(st *state, file string) *refusal {
	found := st.find(file)
	content, err := found.Open()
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
	if found.Owner == nil {
		return q.noBody()
	}
	content, err := found.Open()
	if err != nil && st.degraded() {
		return fenced(st)
	}
	if err != nil {
		return q.noBody()
	}
	defer content.Close()
	return q.send(found, content)
}

func (q request) send(file link.PublishedFile, content io.ReadSeeker) *refusal {
	name := file.Info().Name
	if strings.HasSuffix(name, ".json") {
		text, err := io.ReadAll(content)
		if err != nil {
			return q.noBody()
		}
		sendJSON(q.w, http.StatusOK, file.Owner.Rebind(name, text, q.binding.ScopeID, file.Owner.Generation()))
		return nil
	}
	// The media type is a user's text, so it is parsed and written again before it goes into a header.
	mediaType, parameters, _ := mime.ParseMediaType(file.Owner.MediaTypes[file.Position])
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
	if found := s.find(name); found.Owner != nil {
		return found.Info().Size, true
	}
	return 0, false
}

func (s shelf) Read(name string, buffer []byte) ([]byte, error) {
	found := s.find(name)
	if found.Owner == nil {
		return nil, io.ErrUnexpectedEOF
	}
	content, err := found.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	start := len(buffer)
	size := int(found.Info().Size)
	buffer = slices.Grow(buffer, size)[:start+size]
	_, err = io.ReadFull(content, buffer[start:])
	return buffer, err
}
