package inspector

import (
	"bytes"
	"context"
	"fmt"
	"hash/fnv"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/release/preview"
	"github.com/packcook/packcook/internal/release/report"
	"github.com/packcook/packcook/pack"
)

// versionHeader names the data in an answer.
const versionHeader = "X-Inspector-Version"

// An overview is the page's data. It is made once for each state, whatever the number of pages, and reads only the
// bodies of the rows that have changed.
type overview struct {
	mu sync.Mutex
	// identity is that of the state which text describes.
	identity any
	text     []byte
	version  string
	known    map[pack.GUID]description
}

// A description is that of an asset as it was last cooked.
type description struct {
	report.Item
	// row is the text of the row that it was made from, or nil if the body could not be read.
	row []byte
}

func (o *overview) serve(w http.ResponseWriter, r *http.Request, st *State) {
	text, version := o.of(st)
	if r.URL.Query().Get(Since) == version {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set(versionHeader, version)
	_, _ = w.Write(text) // An error means that the client is gone.
}

func (o *overview) of(st *State) (text []byte, version string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.identity != st.Identity {
		o.identity = st.Identity
		o.text = marshal(o.describe(st))
		// It follows the content, so that it also tells the data of one server from that of the next.
		hash := fnv.New64a()
		_, _ = hash.Write(o.text) // A hash cannot fail.
		o.version = fmt.Sprintf("%x", hash.Sum64())
	}
	return o.text, o.version
}

func marshal(value any) []byte {
	text, _ := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // Plain data cannot fail.
	return text
}

func (o *overview) describe(st *State) *report.Data {
	var rows []link.Row
	if st.Catalog != nil {
		rows = st.Catalog.Rows
	}
	o.learn(st, rows)
	data := &report.Data{Target: st.Target, Server: st.Server}
	diagnostics := slices.Clone(st.Diagnostics)
	items := make([]report.Item, len(rows))
	for i, row := range rows {
		items[i] = o.itemOf(row)
		data.IndexBytes += int64(len(row.JSON))
		data.Profile = row.Source.Profile
		if i == 0 || rows[i-1].Declaration != row.Declaration {
			diagnostics = append(diagnostics, row.Declaration.Live.Failure...)
		}
	}
	data.Assets = report.Relate(items)
	data.TotalBytes = data.IndexBytes
	for i := range data.Assets {
		data.TotalBytes += data.Assets[i].Bytes
	}
	addStamps(data.Assets, rows)
	data.SetProblems(slices.Concat(diagnostics.Sorted(), unimportedArt(st, rows)))
	return data
}

// learn describes the current rows that have changed, and forgets the assets that are gone.
func (o *overview) learn(st *State, rows []link.Row) {
	earlier := o.known
	o.known = make(map[pack.GUID]description, len(rows))
	var changed []link.Row
	for _, row := range rows {
		o.known[row.GUID] = earlier[row.GUID]
		if row.Lifecycle == catalog.Current && !bytes.Equal(earlier[row.GUID].row, row.JSON) {
			changed = append(changed, row)
		}
	}
	r := st.release(changed)
	// Other pages will want the result, so it does not end with the request that came first.
	_ = r.LoadIntact(context.Background())
	for i, a := range r.Assets {
		learned := description{Item: report.ItemOf(r, a)}
		if a.Payload().Exists() {
			learned.row = changed[i].JSON
		}
		o.known[a.GUID] = learned
	}
}

// itemOf gives an asset that has failed the refs of its last cook, so that what it used does not seem unused.
func (o *overview) itemOf(row link.Row) report.Item {
	last := o.known[row.GUID].Item
	if row.Lifecycle == catalog.Current {
		return last
	}
	return report.Item{
		Asset: report.Asset{
			GUID:       row.GUID.String(),
			Kind:       row.Kind,
			Name:       release.NameOf(row.Entry),
			Path:       row.Source.SourcePath,
			Lifecycle:  string(row.Lifecycle),
			IsImported: row.Source.Imported(),
		},
		ID:   row.GUID,
		Refs: last.Refs,
	}
}

// addStamps stamps each asset that has a viewer with the time at which it, or anything that it uses, last changed.
// Those times only rise, so that is the latest of them. Assets and rows have the same order.
func addStamps(assets []report.Asset, rows []link.Row) {
	latest := make([]int64, len(assets))
	var visit func(i int) int64
	visit = func(i int) int64 {
		if latest[i] == 0 {
			latest[i] = rows[i].Source.Revision.ObservedAt // Setting it first ends any ring of refs.
			for _, used := range assets[i].Uses {
				latest[i] = max(latest[i], visit(used))
			}
		}
		return latest[i]
	}
	for i := range assets {
		if preview.HasThumbnail(assets[i].Kind) || isPlayed(assets[i].Kind) {
			assets[i].Stamp = strconv.FormatInt(visit(i), 36)
		}
	}
}
