package report

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/pack"
)

// Data is all that the page shows. The types of this file must match those of page/data.ts.
type Data struct {
	Target  pack.Target `json:"target"`
	Profile string      `json:"profile,omitzero"`
	// TotalBytes are those of the assets, of the index, and of whatever else the release stores, such as receipts.
	TotalBytes int64 `json:"totalBytes"`
	IndexBytes int64 `json:"indexBytes"`
	// SentBytes is what a player of the whole release downloads. The inspector does not have it.
	SentBytes      int64 `json:"sentBytes,omitzero"`
	SentIsEstimate bool  `json:"sentIsEstimate,omitzero"`

	Assets []Asset `json:"assets"`
	// Thumbnails are data URLs, each of which may stand for several assets.
	Thumbnails []string `json:"thumbnails,omitzero"`
	// Unpictured counts the assets that got no thumbnail because the page was full.
	Unpictured int `json:"unpictured,omitzero"`

	// Checks are those of the gate. The inspector has none.
	Checks []release.Check `json:"checks,omitzero"`
	// Problems has the blocking ones first. ProblemCounts also counts those that it has no room for.
	Problems      []Problem             `json:"problems"`
	ProblemCounts map[pack.Severity]int `json:"problemCounts"`

	Patch *Patch `json:"patch,omitzero"`
	// Server is the state of the dev server, which only the inspector has.
	Server any `json:"server,omitzero"`
}

// A Patch is what a player who has the baseline downloads.
type Patch struct {
	Bytes          int64 `json:"bytes"`
	SentBytes      int64 `json:"sentBytes"`
	SentIsEstimate bool  `json:"sentIsEstimate,omitzero"`
	IsUpperBound   bool  `json:"isUpperBound,omitzero"`
}

// An Asset is one line of the page's table. It refers to others by their positions in Data.Assets.
type Asset struct {
	GUID string `json:"guid"`
	Kind string `json:"kind"`
	Name string `json:"name"`
	Path string `json:"path"`
	Uses []int  `json:"uses,omitzero"`
	// Bytes leaves out SharedBytes, which are those of its files that are charged to another asset.
	Bytes       int64 `json:"bytes"`
	SharedBytes int64 `json:"sharedBytes,omitzero"`
	GPUBytes    int64 `json:"gpuBytes,omitzero"`
	// Cost is that of a scene, with all that it loads. CostBefore is that in the baseline, if it loads anything new.
	Cost       *release.Cost `json:"cost,omitzero"`
	CostBefore *release.Cost `json:"costBefore,omitzero"`

	// IsImported says that it comes from an art file with a sidecar.
	IsImported bool `json:"isImported,omitzero"`
	// IsLevel says that it is a scene that someone wrote, rather than the scene of an imported model.
	IsLevel bool `json:"isLevel,omitzero"`
	// Unused says that no level leads to the asset.
	Unused bool `json:"unused,omitzero"`
	// Copies is the same number, from 1, for all the assets whose artifacts are equal.
	Copies int `json:"copies,omitzero"`

	// Encoding is that of its main artifact, in a person's words.
	Encoding string           `json:"encoding,omitzero"`
	Texture  *release.Texture `json:"texture,omitzero"`
	// Thumbnail is a position in Data.Thumbnails.
	Thumbnail *int `json:"thumbnail,omitzero"`

	Change *Change `json:"change,omitzero"`

	// Lifecycle is the asset's state in the dev server, unless that is "current".
	Lifecycle string `json:"lifecycle,omitzero"`
	// Stamp changes whenever the asset, or anything that it uses, does. Only the inspector's pictured assets have one.
	Stamp string `json:"stamp,omitzero"`
}

// A Change says how and why an asset differs from the baseline.
type Change struct {
	// Sort is "added", "changed", "retyped" or "removed".
	Sort   string   `json:"sort"`
	Causes []string `json:"causes,omitzero"`
	// From and Was are the earlier source and kind, if those differ.
	From string `json:"from,omitzero"`
	Was  string `json:"was,omitzero"`
	// BytesBefore counts shared files too. It is 0 if the baseline does not tell it.
	BytesBefore int64 `json:"bytesBefore,omitzero"`
}

// A Problem is a diagnostic.
type Problem struct {
	Severity pack.Severity `json:"severity"`
	Code     pack.Code     `json:"code"`
	File     string        `json:"file,omitzero"`
	Line     int           `json:"line,omitzero"`
	Message  string        `json:"message"`
	Hint     string        `json:"hint,omitzero"`
	// GUID is the first that the message names.
	GUID string `json:"guid,omitzero"`
}

// maxProblems keeps the page small when a whole release is stale.
const maxProblems = 200

var anyGUID = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// SetProblems lists each diagnostic once, the gravest first. Of equally grave ones, those about a whole file come
// before those about one asset, which they often cause.
func (d *Data) SetProblems(diagnostics pack.Diagnostics) {
	gravity := []pack.Severity{pack.Blocking, pack.Warning, pack.Info}
	d.Problems = []Problem{}
	d.ProblemCounts = map[pack.Severity]int{}
	listed := map[pack.Diagnostic]bool{}
	for _, found := range diagnostics {
		if listed[*found] {
			continue
		}
		listed[*found] = true
		d.ProblemCounts[found.Severity]++
		d.Problems = append(d.Problems, Problem{
			Severity: found.Severity,
			Code:     found.Code,
			File:     found.File,
			Line:     found.Line,
			Message:  found.Message,
			Hint:     found.Hint,
			GUID:     anyGUID.FindString(found.Message),
		})
	}
	slices.SortStableFunc(d.Problems, func(a, b Problem) int {
		byGravity := slices.Index(gravity, a.Severity) - slices.Index(gravity, b.Severity)
		return cmp.Or(byGravity, len(a.GUID)-len(b.GUID))
	})
	d.Problems = d.Problems[:min(len(d.Problems), maxProblems)]
}
