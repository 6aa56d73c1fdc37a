package source

import (
	"path"
	"slices"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// Ignore has the scan leave out what a host's filter names, and all that lies under it. The filter says so for each of
// some paths, and may be nil. It is not asked about a root, and cooks can still read what it names.
func (p *Project) Ignore(filter func(paths []string) ([]bool, error)) { p.filter = filter }

// withoutIgnored returns what a walk of the roots has found, less the paths and the faults that the filter leaves out.
func (p *Project) withoutIgnored(paths []string, faults pack.Diagnostics) ([]string, pack.Diagnostics) {
	if p.filter == nil {
		return paths, faults
	}
	places := slices.Clone(paths)
	for _, fault := range faults {
		places = append(places, fault.File)
	}
	isIgnored, err := p.askFilter(places)
	if err != nil {
		fault := pack.Fault(diag.ScanFailed, "the host's filter of paths", "an answer", err.Error(), "correct ignorePath")
		return nil, pack.Diagnostics{fault.Saying("the host could not say which paths to ignore: %v", err)}
	}
	isOfIgnored := func(fault *pack.Diagnostic) bool { return isIgnored(fault.File) }
	return slices.DeleteFunc(paths, isIgnored), slices.DeleteFunc(faults, isOfIgnored)
}

// askFilter puts one question about some paths and the folders above them, and returns a test for those paths.
func (p *Project) askFilter(paths []string) (isIgnored func(string) bool, err error) {
	var asked []string
	positions := map[string]int{}
	isBelowRoot := func(at string) bool { return at != "." && !p.isRoot(at) }
	for _, at := range paths {
		for ; isBelowRoot(at); at = path.Dir(at) {
			if _, known := positions[at]; known {
				break
			}
			positions[at] = len(asked)
			asked = append(asked, at)
		}
	}
	answers, err := p.filter(asked)
	return func(at string) bool {
		for ; isBelowRoot(at); at = path.Dir(at) {
			if answers[positions[at]] {
				return true
			}
		}
		return false
	}, err
}
