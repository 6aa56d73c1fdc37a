package catalog

import "github.com/packcook/packcook/pack"

// An Authority says whether a catalog may be published.
type Authority string

// A catalog is degraded if any of its diagnostics is blocking.
const (
	Authoritative Authority = "authoritative"
	Degraded      Authority = "degraded"
)

// A Result is the catalog of one generation. A degraded one is never written as an index.
type Result struct {
	Entries     []Entry          `json:"entries"`
	Authority   Authority        `json:"authority"`
	Diagnostics pack.Diagnostics `json:"diagnostics"`
}

// NewResult sorts the diagnostics, and derives the authority from them.
func NewResult(entries []Entry, diagnostics pack.Diagnostics) Result {
	authority := Authoritative
	if diagnostics.Blocked() {
		authority = Degraded
	}
	return Result{Entries: entries, Authority: authority, Diagnostics: diagnostics.Sorted()}
}
