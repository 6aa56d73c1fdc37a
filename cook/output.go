package cook

import (
	"io"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/driver/outdir"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/sys/stamp"
	"github.com/packcook/packcook/pack"
)

// An output is where a driver puts cooked files. Its methods are safe for concurrent use.
type output interface {
	// recall returns an earlier cook that the driver's state does not know of, or the zero record.
	recall(d *Declaration, inputs cooked.Inputs) record
	// holds reports whether an earlier cook's files are still there.
	holds(folder string, r *record) bool
	// place stores the files of a manifest, which write gives by position.
	place(s *step, manifest *cooked.Manifest, identified bool, write func(int, io.Writer) error) (placement, error)
	read(s *step, name string) ([]byte, error)
}

// A placement finds a cook's files in an output again.
type placement struct {
	stamps []stamp.Stamp // in a directory; nil if they were not placed
	held   ddc.Key       // in a scope
	epoch  int           // of the scope, when they were last seen to be whole
}

func writerOf(files []pack.File) func(int, io.Writer) error {
	return func(i int, w io.Writer) error {
		_, err := w.Write(files[i].Data)
		return err
	}
}

// A directory is the output of Build.
type directory struct {
	*outdir.Dir // nil in a survey
	name        string
	doomed      *atomic.Bool
}

func (directory) recall(*Declaration, cooked.Inputs) record { return record{} }

func (d directory) holds(folder string, r *record) bool {
	if d.Dir == nil {
		return true
	} else if len(r.stamps) != len(r.manifest.Files) {
		return false
	}
	for i, file := range r.manifest.Files {
		if !d.Intact(folder, file.Name, r.stamps[i]) {
			return false
		}
	}
	return true
}

func (d directory) place(s *step, manifest *cooked.Manifest, _ bool, write func(int, io.Writer) error) (placed placement, err error) {
	if !d.doomed.Load() {
		placed.stamps, err = d.Place(s.declaration.Folder, manifest.Files, s.earlier.stampsByName(), write)
	}
	return placed, err
}

func (d directory) read(s *step, name string) ([]byte, error) {
	return os.ReadFile(filepath.Join(d.name, pack.AssetsDir, s.Folder, name))
}
