package catalog

import (
	"path"

	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// A Lifecycle is the state of a row's cooked product.
type Lifecycle string

// The lifecycles.
const (
	Current Lifecycle = "current"
	Missing Lifecycle = "missing"
	Failed  Lifecycle = "failed"
)

// An Entry is one catalog row. It shares its package's manifest.
type Entry struct {
	*pack.Declared
	Package   *Package
	Lifecycle Lifecycle
	// Output is nil until the package is cooked, and so is the body.
	Output *cooked.Output

	body   *cooked.Body
	first  int // the position of the body's first asset
	target pack.Target
	base   string
}

// AppendEntries appends the rows of a package, cooked or not. Their URLs start
// with base, and are relative to the index if that is "".
func AppendEntries(entries []Entry, p *Package, target pack.Target, base string) []Entry {
	lifecycle := Current
	if len(p.Bodies) == 0 {
		lifecycle = Missing
		if p.Diagnostics.Blocked() || p.Live != nil && len(p.Live.Failure) > 0 {
			lifecycle = Failed
		}
	}
	body, first := 0, 0
	for i := range p.Assets {
		entry := Entry{Declared: &p.Assets[i], Package: p, Lifecycle: lifecycle, first: i - i%cooked.MaxBodyAssets, target: target, base: base}
		if lifecycle == Current {
			if i == first+p.Bodies[body].Count {
				body, first = body+1, i
			}
			entry.Output, entry.body, entry.first = &p.Outputs[i], &p.Bodies[body], first
		}
		entries = append(entries, entry)
	}
	return entries
}

// DisplayName follows the target: 0.3 names a lone asset after its file, whatever it declares.
func (e *Entry) DisplayName() string {
	if e.Name == "" || e.target == pack.Studio && len(e.Package.Assets) == 1 {
		return path.Base(e.Package.SourcePath)
	}
	return e.Name
}

// PackageURL locates the row's Pack v2 body. In a static build it is "" until there is one.
func (e *Entry) PackageURL() string {
	if e.Package.Live != nil {
		return e.url(e.Package.bodyName(e.first / cooked.MaxBodyAssets))
	}
	if e.body == nil {
		return ""
	}
	return e.url(e.body.File)
}

func (e *Entry) url(file string) string {
	return cooked.URL(e.base, e.Package.Folder, file)
}
