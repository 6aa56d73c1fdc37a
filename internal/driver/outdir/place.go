package outdir

import (
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/internal/sys/stamp"
	"github.com/packcook/packcook/pack"
)

// A slot lets one cook at a time place a file. Once one has, the others only take its stamp.
type slot struct {
	mu     sync.Mutex
	placed bool
	stamp  stamp.Stamp
}

func (d *Dir) path(file string) string { return d.assets + string(filepath.Separator) + file }

// Intact reports whether a file is still as it was when Place stamped it.
func (d *Dir) Intact(file string, placed stamp.Stamp) bool { return placed.Matches(d.path(file)) }

// Place makes sure that the output has some files, and returns their stamps. It calls write only for a file that is
// absent or wrong. known holds stamps from an earlier build, by name, which spare it reading those files.
func (d *Dir) Place(
	files []pack.FileInfo, known map[string]stamp.Stamp, write func(i int, w io.Writer) error,
) ([]stamp.Stamp, error) {
	if len(files) == 0 {
		return nil, nil
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Name
	}
	if err := errors.Join(d.createAssets(), d.ledger.claim(names)); err != nil {
		return nil, err
	}
	stamps := make([]stamp.Stamp, len(files))
	for i, file := range files {
		stamps[i] = known[file.Name]
		if d.Intact(file.Name, stamps[i]) {
			continue
		}
		var err error
		if stamps[i], err = d.placeOnce(file, func(w io.Writer) error { return write(i, w) }); err != nil {
			return nil, err
		}
	}
	return stamps, nil
}

func (d *Dir) slotOf(name string) *slot {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.slots[name] == nil {
		d.slots[name] = new(slot)
	}
	return d.slots[name]
}

func (d *Dir) placeOnce(file pack.FileInfo, write func(io.Writer) error) (_ stamp.Stamp, err error) {
	s := d.slotOf(file.Name)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.placed {
		return s.stamp, nil
	}
	if s.stamp, err = create(d.path(file.Name), write); errors.Is(err, fs.ErrExist) {
		d.ledger.adopt(file.Name)
		s.stamp, err = repair(d.path(file.Name), file, write)
	}
	s.placed = err == nil
	return s.stamp, err
}

// create needs no temporary name. No index names the file yet, and half of one that a kill has left has no stamp, so
// the next build checks it.
func create(path string, write func(io.Writer) error) (stamp.Stamp, error) {
	file, err := disk.Open(path, os.O_EXCL)
	if err != nil {
		return stamp.Stamp{}, err
	}
	var written stamp.Stamp
	if err = write(file); err == nil {
		written, err = stamp.OfFile(file.OS)
	}
	if err = errors.Join(err, file.Close()); err != nil {
		_ = disk.Remove(path) // The first error says more.
	}
	return written, err
}

// repair keeps an existing file if it is right, and otherwise writes it anew.
func repair(path string, want pack.FileInfo, write func(io.Writer) error) (stamp.Stamp, error) {
	if found, err := stamp.Of(path); err == nil && found.Size == want.Size && digestOf(path) == want.Digest {
		return found, nil
	}
	if err := disk.Vacate(path); err != nil {
		return stamp.Stamp{}, err
	}
	return create(path, write)
}

// digestOf returns the zero digest for a file that cannot be read.
func digestOf(path string) (digest pack.SHA256) {
	file, err := disk.OpenToRead(path)
	if err != nil {
		return digest
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return digest
	}
	return pack.SHA256(hash.Sum(nil))
}
