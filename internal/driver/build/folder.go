package build

import (
	"context"
	"path/filepath"
	"sync/atomic"

	"github.com/packcook/packcook/internal/driver/outdir"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/pass"
	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/internal/sys/stamp"
	"github.com/packcook/packcook/pack"
)

// stamps find a cook's files in the output again. They match the manifest's Files by position, and are nil if those
// were not placed.
type stamps []stamp.Stamp

type (
	step   = pass.Step[stamps]
	record = pass.Record[stamps]
)

// A driver is the part of pass.Driver that a build and a survey have in common.
type driver struct {
	earlier *state
	// out is the output folder.
	out string
}

func (d driver) Recall(path string) record { return d.earlier.recall(path) }

func (driver) Discover(*cooked.Inputs) record { return record{} }

func (d driver) Open(_ stamps, name string) ([]byte, error) {
	return disk.ReadFile(filepath.Join(d.out, pack.AssetsDir, name))
}

func (driver) Cook(ctx context.Context, attempt pass.Attempt) (*action.Product, error) {
	return attempt.Reader.Cook(ctx)
}

// A survey drives a pass that needs only manifests, so it writes nothing and misses no file.
type survey struct{ driver }

func (survey) Holds(*step, *record) bool                 { return true }
func (survey) Place(*step, pass.Placing) (stamps, error) { return nil, nil }
func (survey) Settled(*step)                             {}

// A folder drives a pass into a locked output folder.
type folder struct {
	driver
	dir *outdir.Dir
	// doomed is set once the build is sure to fail. It goes on, to report every fault, but writes no more output.
	doomed atomic.Bool
}

func (f *folder) Holds(_ *step, earlier *record) bool {
	if len(earlier.Placement) != len(earlier.Manifest.Files) {
		return false
	}
	for i, file := range earlier.Manifest.Files {
		if !f.dir.Intact(file.Name, earlier.Placement[i]) {
			return false
		}
	}
	return true
}

func (f *folder) Place(s *step, result pass.Placing) (stamps, error) {
	if f.doomed.Load() {
		return nil, nil
	}
	return f.dir.Place(result.Manifest.Files, stampsByName(s.Earlier), result.Write)
}

func (f *folder) Settled(s *step) {
	if s.Diagnostics.Blocked() {
		f.doomed.Store(true)
	}
}

// stampsByName lets a file that two cooks have in common stay where it is, unread.
func stampsByName(r record) map[string]stamp.Stamp {
	if len(r.Placement) == 0 {
		return nil
	}
	byName := make(map[string]stamp.Stamp, len(r.Placement))
	for i, placed := range r.Placement {
		byName[r.Manifest.Files[i].Name] = placed
	}
	return byName
}
