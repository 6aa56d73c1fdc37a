package inspector

import (
	"bytes"
	"context"
	"errors"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/pack"
)

// A query is one request about one asset.
type query struct {
	*Inspector
	*State
	request *http.Request
	values  url.Values
	row     *link.Row
}

// An answer is a file for the page.
type answer struct {
	content   []byte
	mediaType string
	// lasts says that the browser may keep it, since the page asks with another stamp once it is outdated.
	lasts bool
}

var errNotCooked = errors.New("it is not cooked")

// run waits for its turn, and does nothing for a page that has gone on to something else by then.
func (q *query) run(view func(*query) (answer, error)) (answer, error) {
	if q.row.Lifecycle != catalog.Current {
		return answer{}, errNotCooked
	}
	q.drawing.Lock()
	defer q.drawing.Unlock()
	if err := context.Cause(q.request.Context()); err != nil {
		return answer{}, err
	}
	return view(q)
}

func (a answer) send(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", a.mediaType)
	if a.lasts {
		w.Header().Set("Cache-Control", "private, max-age=3600")
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(a.content))
}

// number returns a parameter, held within bounds. One that is absent or no number is 0 before that.
func (q *query) number(name string, least, most float64) float64 {
	value, _ := strconv.ParseFloat(q.values.Get(name), 64)
	if math.IsNaN(value) {
		value = 0
	}
	return min(max(value, least), most)
}

// open returns a release of the asset of a current row and of all that it uses, and that asset, loaded.
func (q *query) open(row *link.Row) (*release.Release, *release.Asset) {
	rows := []link.Row{*row}
	listed := map[pack.GUID]bool{row.GUID: true}
	add := func(guid pack.GUID) {
		if used := q.Catalog.Row(guid); used != nil && used.Lifecycle == catalog.Current && !listed[guid] {
			listed[guid] = true
			rows = append(rows, *used)
		}
	}
	// Only its model's scene tells the materials of a mesh of studio-0.3.
	if q.Target == pack.Studio && row.Kind == kind.Mesh && row.Source.Imported() {
		for _, sibling := range row.Source.Assets {
			if sibling.Kind == kind.Scene {
				add(sibling.GUID)
			}
		}
	}
	for i := 0; i < len(rows); i++ {
		for _, ref := range rows[i].Refs {
			add(ref.GUID)
		}
	}
	r := q.release(rows)
	return r, r.Lookup(row.GUID)
}

// A recent has the results of the last few reads in one state.
type recent[T any] struct {
	identity any
	entries  []recentEntry[T]
}

type recentEntry[T any] struct {
	guid  pack.GUID
	value T
}

// get returns what is kept for an asset in a state, or else reads it.
func (c *recent[T]) get(st *State, guid pack.GUID, read func() (T, error)) (T, error) {
	// Two tabs side by side then take nothing from each other.
	const mostEntries = 3
	if c.identity != st.Identity {
		*c = recent[T]{identity: st.Identity}
	}
	if i := slices.IndexFunc(c.entries, func(e recentEntry[T]) bool { return e.guid == guid }); i >= 0 {
		return c.entries[i].value, nil
	}
	value, err := read()
	if err == nil {
		kept := c.entries[:min(len(c.entries), mostEntries-1)]
		c.entries = append([]recentEntry[T]{{guid: guid, value: value}}, kept...)
	}
	return value, err
}
