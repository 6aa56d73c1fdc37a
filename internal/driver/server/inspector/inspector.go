// Package inspector answers the requests of the dev server's page: its data, and pictures and sounds of the assets.
//
// It only reads what the server has published, and works only when a page asks. No answer waits for a change, since a
// browser gives all the tabs of one server six connections: a page polls instead. Pictures are made one at a time,
// which leaves the other cores to the cooks and bounds the memory.
//
// These are its routes. A picture that cannot be made is a 422, whose text says why.
//
//	data.json?since=VERSION  the page's data, or 204 if that is still its version
//	facts/GUID               what a viewer needs to know of an asset
//	thumbnail/GUID           a small picture
//	texture/GUID             a level of a texture or a sky: cooked, from its source, or their difference
//	loss/GUID                how far a texture is from its source
//	frame/GUID               a scene, a mesh or a material, from some orbit at some time of a clip
//	text/GUID                a line of text in a font
//	sound/GUID               a sound's file
package inspector

import (
	"net/http"
	"strings"
	"sync"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/release/preview"
	"github.com/packcook/packcook/internal/release/stage"
	"github.com/packcook/packcook/pack"
)

// Since is the parameter in which a page that polls names the data that it has.
const Since = "since"

// A State is what a server has published.
type State struct {
	// Identity is comparable, and differs from that of every other state.
	Identity any
	// Catalog is nil until a generation has been accepted.
	Catalog *link.Snapshot
	Files   release.Shelf
	Target  pack.Target
	// Diagnostics have no host path, and ForBrowser takes those out of any other.
	Diagnostics pack.Diagnostics
	ForBrowser  func(*pack.Diagnostic) *pack.Diagnostic
	// Server goes to the page as it is.
	Server any
	// Project returns the settings of the project, which have no producers.
	Project func() config.Options
}

// An Inspector serves one binding. It is safe for concurrent use, and its zero value is ready.
type Inspector struct {
	overview overview

	// drawing is held while a picture is made, and guards all that follows.
	drawing    sync.Mutex
	thumbnails preview.Thumbnails
	textures   preview.TextureCache
	// These keep what the last few requests have read, since a person asks for one asset many times.
	stages    recent[*stage.Stage]
	clips     recent[*stage.Clip]
	fonts     recent[*preview.Font]
	originals recent[*preview.Texture]
}

// Serve answers a route, and reports whether there is such a route.
func (in *Inspector) Serve(w http.ResponseWriter, r *http.Request, route string, st *State) bool {
	if route == "data.json" {
		in.overview.serve(w, r, st)
		return true
	}
	name, guidText, _ := strings.Cut(route, "/")
	guid, isGUID := pack.ParseGUID(guidText)
	view := views[name]
	if view == nil || !isGUID || st.Catalog == nil || st.Catalog.Row(guid) == nil {
		return false
	}
	q := &query{Inspector: in, State: st, request: r, values: r.URL.Query(), row: st.Catalog.Row(guid)}
	result, err := q.run(view)
	if err != nil {
		// The text is a sentence for the page, and may quote a path or a user's words.
		http.Error(w, st.ForBrowser(&pack.Diagnostic{Message: err.Error()}).Message, http.StatusUnprocessableEntity)
		return true
	}
	result.send(w, r)
	return true
}

// release returns some rows, which must be current, in the form that the readers of releases take.
func (st *State) release(rows []link.Row) *release.Release {
	r, _ := release.From(link.AppendRows(nil, rows), st.Files) // The rows are our own.
	return r
}
