// Package release reads a built output back, ours or the engine plugin's, and judges it: its integrity, its
// freshness, its sizes and its difference from another.
//
// Nothing in a release is trusted. No name in it leads out of its folder, and a file past its size limit is refused
// unread. Opening a release reads only its index, and each body is read once, when a question first needs it.
// The package changes no release and runs no cook itself: a caller that wants sources compared passes a Project.
package release

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// rebuild is the repair for most faults of a release.
const rebuild = "run packcook build, and ship its whole output"

// A Release is an index, and the files that it names. It may also be a baseline, which has assets but no files.
type Release struct {
	// Location is the name or URL that it was opened by, less any password.
	Location string
	// Dir is the folder of the index, if that is on this machine.
	Dir    string
	Target pack.Target
	Assets []*Asset

	files storage
	// unpacked is the temporary folder of an archive.
	unpacked string
	// indexName is the index's among files.
	indexName string
	index     []byte
	root      jsondoc.Value
	byGUID    map[pack.GUID]*Asset
	bodies    []*body
	// recorded holds the shortDigest of each file's identity if the release is a baseline, and is otherwise nil.
	recorded map[string]bool

	scale scale
	// indexDigest is worked out once, when it is first needed.
	indexDigest string
	indexOnce   sync.Once
}

// An Asset is one row. Loading its body completes Digest, Refs, Bytes and Artifacts.
type Asset struct {
	GUID pack.GUID
	Kind string
	// Name is the object's own where that is known, and otherwise its row's.
	Name        string
	SourcePath  string
	SourceKey   string
	Fingerprint string
	// Digest identifies its content, or is "" until that is known.
	Digest string
	// Inputs is an object with a digest for each cause of change.
	Inputs jsondoc.Value
	Refs   []pack.GUID
	// Bytes counts its text in the body, and its artifacts, of which equal ones are listed once.
	Bytes     int64
	Artifacts []File

	row jsondoc.Value
	// publication and projection are those of the row, which may lie in the tables of the index.
	publication, projection jsondoc.Value
	// body is nil in a baseline.
	body *body
	// content is the asset's own item among the assets of its body.
	content jsondoc.Value
	// recordedCost is that of a scene in a baseline, if the baseline has it.
	recordedCost *Cost
}

// A File is one that a release ships.
type File struct {
	Name   string
	Digest string
	Bytes  int64
}

// A Link names an asset. One with no row has only its GUID.
type Link struct {
	GUID string `json:"guid"`
	Kind string `json:"kind,omitzero"`
	Name string `json:"name,omitzero"`
}

func (a *Asset) link() Link { return Link{GUID: a.GUID.String(), Kind: a.Kind, Name: a.Name} }

func (a *Asset) subject() string { return "the " + a.Kind + " " + a.GUID.String() }

// fault reports something about the asset, in one file, that a new build repairs.
func (a *Asset) fault(code pack.Code, file, expected, actual string) *pack.Diagnostic {
	return pack.Fault(code, a.subject(), expected, actual, rebuild).At(file, pack.Position{})
}

// Users returns, for each GUID, the assets that refer to it.
func (r *Release) Users() map[pack.GUID][]*Asset {
	users := map[pack.GUID][]*Asset{}
	for _, a := range r.Assets {
		for _, ref := range a.Refs {
			list := users[ref]
			if len(list) == 0 || list[len(list)-1] != a {
				users[ref] = append(list, a)
			}
		}
	}
	return users
}

// Files returns every file that the index names, sorted. The bodies must be loaded.
func (r *Release) Files() []File {
	files := map[string]File{}
	for _, b := range r.bodies {
		for _, file := range b.downloads() {
			files[file.Name] = file
		}
	}
	for _, a := range r.Assets {
		if name := r.receiptName(a); name != "" {
			size, _ := r.files.Size(name)
			files[name] = File{Name: name, Bytes: size}
		}
	}
	return slices.SortedFunc(maps.Values(files), func(a, b File) int { return strings.Compare(a.Name, b.Name) })
}

// receiptName returns "" for an asset that has no receipt.
func (r *Release) receiptName(a *Asset) string {
	link := a.row.Get("cookReceiptUrl").Text()
	if link == "" {
		return ""
	}
	return r.files.locate(link)
}

// TotalBytes is the size of the index and its Files.
func (r *Release) TotalBytes() int64 {
	total := int64(len(r.index))
	for _, file := range r.Files() {
		total += file.Bytes
	}
	return total
}

// Size words a number of bytes.
func Size(bytes int64) string { return humanize.Bytes(uint64(max(0, bytes))) }

// each does some work for every item, on all cores.
func each[T any](ctx context.Context, items []T, work func(int, T)) error {
	return parallel.Do(ctx, runtime.GOMAXPROCS(0), len(items), func(i int) { work(i, items[i]) })
}
