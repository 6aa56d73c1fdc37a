// Package catalog turns what declarations say, and what their cooks made, into
// the rows of pack-index.json, and checks them as a whole. It reads no file.
package catalog

import (
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// A Package is one declaration at its place in a project.
type Package struct {
	Path       string // of the declaration file
	SourcePath string // of the file that rows name: the Pack, or a sidecar's source
	Folder     string // under pack.AssetsDir
	// Manifest holds only the Declaration until the package is cooked.
	*cooked.Manifest
	// Live is nil in a static build.
	Live *Live
}

// An Authority says whether a catalog may be published.
type Authority string

// The authorities.
const (
	Authoritative Authority = "authoritative"
	Degraded      Authority = "degraded"
)

// A Result is the catalog of one generation. A degraded one has no index.
type Result struct {
	Entries     []Entry          `json:"entries"`
	Authority   Authority        `json:"authority"`
	Diagnostics pack.Diagnostics `json:"diagnostics"`
}

// NewResult derives the authority from the diagnostics.
func NewResult(entries []Entry, diagnostics pack.Diagnostics) Result {
	result := Result{entries, Authoritative, diagnostics.Sorted()}
	if diagnostics.Blocked() {
		result.Authority = Degraded
	}
	return result
}
