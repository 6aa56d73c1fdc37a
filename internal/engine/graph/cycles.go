package graph

import (
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

const (
	cycleHint = "refer to one of the assets by its GUID without reading it"
	// mostNamed bounds the declarations that one message names.
	mostNamed = 8
)

// cycleFault words a ring of reads for the declaration at one position of it.
func cycleFault(read pack.GUID, ring []string, position int) *pack.Diagnostic {
	var names []string
	for step := range min(len(ring), mostNamed) {
		names = append(names, ring[(position+step)%len(ring)])
	}
	if len(ring) > mostNamed {
		names = append(names, "…")
	}
	chain := strings.Join(append(names, ring[position]), " → ")
	fault := pack.Fault(diag.ContentCycle, "readByGuid("+read.String()+")",
		"content that does not depend on this script's own", "the cycle "+chain, cycleHint)
	return fault.Saying("the asset %s cannot be read, because it depends on its own reader: %s", read, chain)
}

// A Failure is a declaration whose cook failed.
type Failure struct {
	Path     string
	Manifest *cooked.Manifest
	// Earlier is the manifest of its last good cook, or nil.
	Earlier *cooked.Manifest
	// Derived has the packageId from which the cook derived each GUID.
	Derived map[pack.GUID]pack.GUID
}

// A miss is an asset that a failed cook waited for in vain.
type miss struct {
	guid pack.GUID
	// owner is the failed declaration that the asset is known to belong to, or nil.
	owner *Failure
}

// ExplainStalls names the cycles among scripts that failed for want of each other's assets.
//
// Neither script of such a pair ever makes anything, so the graph sees only two waits for unknown GUIDs. A GUID is
// known to belong to a script if its reader derived it from that script's packageId, or if that script has made it
// before. Where nothing is known, the scripts that stalled together are named as a possible cycle.
func ExplainStalls(failures []*Failure) (diagnostics pack.Diagnostics) {
	misses := missesOf(failures)
	next := func(reader *Failure) (*Failure, bool) { return misses[reader].owner, misses[reader].owner != nil }
	for _, ring := range rings(failures, next) {
		paths := pathsOf(ring)
		for i, reader := range ring {
			diagnostics = append(diagnostics, reader.place(cycleFault(misses[reader].guid, paths, i)))
		}
	}
	unexplained := slices.DeleteFunc(slices.Clone(failures), func(reader *Failure) bool {
		missed, stalled := misses[reader]
		return !stalled || missed.owner != nil || !reader.Manifest.Scripted()
	})
	if len(unexplained) > 1 {
		diagnostics = append(diagnostics, unexplained[0].place(stallFault(pathsOf(unexplained))))
	}
	return diagnostics
}

// missesOf returns one miss for each failure that has any, with an owner if possible.
func missesOf(failures []*Failure) map[*Failure]miss {
	owners := map[want]*Failure{}
	for _, failure := range failures {
		for _, manifest := range []*cooked.Manifest{failure.Earlier, failure.Manifest} {
			for thing := range thingsOf(manifest) {
				owners[thing] = failure
			}
		}
	}
	misses := map[*Failure]miss{}
	for _, reader := range failures {
		for _, read := range reader.Manifest.Inputs.Reads {
			if read.Kind != cooked.ReadAsset || !read.Absent() || misses[reader].owner != nil {
				continue
			}
			guid := pack.MustGUID(read.Ref)
			owner := owners[want{guid: guid}]
			if packageID, derived := reader.Derived[guid]; derived && owner == nil {
				owner = owners[want{guid: packageID, isPackage: true}]
			}
			misses[reader] = miss{guid: guid, owner: owner}
		}
	}
	return misses
}

func stallFault(paths []string) *pack.Diagnostic {
	names := strings.Join(paths[:min(len(paths), mostNamed)], ", ")
	fault := pack.Fault(diag.ContentCycle, "the scripts "+names, "assets that some script makes",
		"scripts that each wait for an asset that none has made", "if they read each other's assets, "+cycleHint)
	return fault.Saying("%d scripts each waited for an asset that none could make, so they may form a cycle: %s",
		len(paths), names)
}

func (f *Failure) place(d *pack.Diagnostic) *pack.Diagnostic {
	return d.At(f.Path, pack.Position{Line: 1, Column: 1})
}

func pathsOf(failures []*Failure) (paths []string) {
	for _, failure := range failures {
		paths = append(paths, failure.Path)
	}
	return paths
}
