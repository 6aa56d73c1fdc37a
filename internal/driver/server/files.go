package server

import (
	"cmp"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/pack"
)

// locate splits what follows asset/ in a URL. No part of it ever names a file on the disk.
func locate(st *state, file string) (p *link.Declaration, name string) {
	rest, ok := strings.CutPrefix(file, pack.AssetsDir+"/")
	if folder, name, _ := strings.Cut(rest, "/"); ok {
		return st.catalog.Declaration(folder), name
	}
	return nil, ""
}

func find(st *state, file string) (owner *link.Declaration, position int) {
	if p, name := locate(st, file); p != nil {
		return p.File(name)
	}
	return nil, -1
}

func published(st *state, file string) bool {
	owner, _ := find(st, file)
	return owner != nil
}

func (q request) noBody() *refusal {
	return refuse(http.StatusNotFound, "pack-body-not-found", object{"url": q.URL.Path, "hint": "read the Catalog again; a URL lasts only as long as its content"})
}

func (q request) serveFile(st *state, file string) *refusal {
	owner, position := find(st, file)
	content, err := owner.Live.Open(owner.Files[position].Name)
	if err != nil {
		st, refused := q.accepted(q.heal(q.Context()))
		if refused != nil {
			return refused
		} else if owner, position = find(st, file); owner == nil {
			return q.noBody()
		} else if content, err = owner.Live.Open(owner.Files[position].Name); err != nil && st.degraded() {
			return fenced(st)
		} else if err != nil {
			return q.noBody()
		}
	}
	defer content.Close()
	return q.send(owner, position, content)
}

func (q request) send(owner *link.Declaration, position int, content io.ReadSeeker) *refusal {
	info, header := owner.Files[position], q.w.Header()
	if strings.HasSuffix(info.Name, ".json") {
		text, err := io.ReadAll(content)
		if err != nil {
			return q.noBody()
		}
		sendJSON(q.w, http.StatusOK, owner.Rebind(info.Name, text, q.binding.ScopeID, owner.Generation()))
		return nil
	}
	mediaType, parameters, _ := mime.ParseMediaType(owner.MediaTypes[position])
	header.Set("Content-Type", cmp.Or(mime.FormatMediaType(mediaType, parameters), "application/octet-stream"))
	header.Set("Content-Security-Policy", "sandbox") // an artifact may be HTML
	header.Set("Cache-Control", "private, max-age=31536000, immutable")
	header.Set("ETag", `"`+strings.TrimSuffix(info.Name, ".bin")+`"`)
	http.ServeContent(q.w, q.Request, "", time.Time{}, content)
	return nil
}

// serveUnpublished looks up a row, or cooks the package of a body that is pending.
func (q request) serveUnpublished(st *state, file string) *refusal {
	if guid, ok := strings.CutPrefix(file, "__pack/lookup/"); ok {
		row := rowIn(st, guid)
		if row == nil {
			return refuse(http.StatusNotFound, "not-found", object{"guid": guid})
		}
		sendJSON(q.w, http.StatusOK, row.JSON)
		return nil
	}
	p, name := locate(st, file)
	if p == nil {
		return q.noBody()
	}
	body, pending := p.PendingBody(name)
	if !pending {
		return q.noBody()
	}
	row := &st.catalog.RowsOf(p.Folder)[body*cooked.MaxBodyAssets]
	st, fault, refused := q.cooked(st, row, false)
	if refused != nil {
		return refused
	} else if fault != nil {
		return failure("pack-cook-failed", fault, object{"url": q.URL.Path})
	}
	return q.serveFile(st, strings.TrimPrefix(st.catalog.Row(row.GUID).PackageURL(), q.binding.assetBase()))
}

// A shelf lets the code that reads releases read a state.
type shelf struct {
	*state
}

func (s shelf) Size(name string) (int64, bool) {
	if owner, position := find(s.state, name); owner != nil {
		return owner.Files[position].Size, true
	}
	return 0, false
}

func (s shelf) Read(name string, buffer []byte) ([]byte, error) {
	owner, position := find(s.state, name)
	if owner == nil {
		return nil, io.ErrUnexpectedEOF
	}
	content, err := owner.Live.Open(owner.Files[position].Name)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	start, size := len(buffer), int(owner.Files[position].Size)
	buffer = slices.Grow(buffer, size)[:start+size]
	_, err = io.ReadFull(content, buffer[start:])
	return buffer, err
}
