// Package outdir publishes a generation into an output directory, all or
// nothing. New files have new names, so they go in beside the live generation;
// the index is then replaced in one step, and only after that do old files go.
package outdir

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/internal/sys/stamp"
	"github.com/packcook/packcook/pack"
)

const (
	lockFile      = ".packcook.lock"
	nextIndexFile = ".packcook.index"
)

// A Dir is a locked output directory. Intact and Place may be concurrent.
// Names are "<folder>/<file>", under pack.AssetsDir.
type Dir struct {
	root, assets string
	lock         *flock.Flock
	ledger       *ledger
	createAssets func() error
}

// Open locks the directory, waiting for any other build of it.
func Open(ctx context.Context, root string) (*Dir, error) {
	if err := disk.MkdirAll(root); err != nil {
		return nil, err
	}
	d := &Dir{root: root, assets: filepath.Join(root, pack.AssetsDir)}
	d.lock = flock.New(filepath.Join(root, lockFile), flock.SetPermissions(0o666))
	d.createAssets = sync.OnceValue(func() error { return disk.MkdirAll(d.assets) })
	_, err := d.lock.TryLockContext(ctx, 10*time.Millisecond)
	if err != nil {
		return nil, err
	}
	if d.ledger, err = readLedger(root); err != nil {
		return nil, errors.Join(err, d.lock.Close())
	}
	return d, nil
}

func (d *Dir) name(folder, file string) string {
	const separator = string(filepath.Separator)
	return d.assets + separator + folder + separator + file
}

// Intact reports whether a file is still as it was when Place stamped it.
func (d *Dir) Intact(folder, file string, placed stamp.Stamp) bool {
	return placed.Matches(d.name(folder, file))
}

// Place makes sure that a folder has the files, and returns their stamps. It
// calls write only for a file that is absent or wrong. known holds stamps from
// an earlier build, by file name, which spare it reading those files.
func (d *Dir) Place(folder string, files []pack.FileInfo, known map[string]stamp.Stamp, write func(i int, w io.Writer) error) ([]stamp.Stamp, error) {
	if len(files) == 0 {
		return nil, nil
	}
	if err := errors.Join(d.createAssets(), d.ledger.claim(folder, files)); err != nil {
		return nil, err
	}
	if err := disk.Mkdir(filepath.Join(d.assets, folder)); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	stamps := make([]stamp.Stamp, len(files))
	for i, file := range files {
		name, content := d.name(folder, file.Name), func(w io.Writer) error { return write(i, w) }
		if stamps[i] = known[file.Name]; stamps[i].Matches(name) {
			continue
		}
		var err error
		if stamps[i], err = create(name, content); errors.Is(err, fs.ErrExist) {
			d.ledger.adopt(folder, file.Name)
			stamps[i], err = repair(name, file, content)
		}
		if err != nil {
			return nil, err
		}
	}
	return stamps, nil
}

// create needs no temporary name: no index names the file yet, and a partial
// one left by a kill has no stamp, so the next build checks it.
func create(name string, write func(io.Writer) error) (stamp.Stamp, error) {
	file, err := disk.Open(name, os.O_EXCL)
	if err != nil {
		return stamp.Stamp{}, err
	}
	var written stamp.Stamp
	if err = write(file); err == nil {
		written, err = stamp.OfFile(file.OS)
	}
	if err = errors.Join(err, file.Close()); err != nil {
		_ = disk.Remove(name)
	}
	return written, err
}

// repair keeps an existing file if it is right, and otherwise writes it anew.
func repair(name string, want pack.FileInfo, write func(io.Writer) error) (stamp.Stamp, error) {
	if found, err := stamp.Of(name); err == nil && found.Size == want.Size && digestOf(name) == want.Digest {
		return found, nil
	}
	if err := disk.Remove(name); err != nil {
		return stamp.Stamp{}, err
	}
	return create(name, write)
}

func digestOf(name string) (digest pack.SHA256) {
	file, err := os.Open(name)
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

// IndexIntact reports whether the index is still as ReplaceIndex left it.
func (d *Dir) IndexIntact(written stamp.Stamp) bool {
	return written.Matches(filepath.Join(d.root, pack.IndexFile))
}

// ReplaceIndex is the step that makes a generation live.
func (d *Dir) ReplaceIndex(write func(io.Writer) error) (stamp.Stamp, error) {
	next, index := filepath.Join(d.root, nextIndexFile), filepath.Join(d.root, pack.IndexFile)
	_ = disk.Remove(next) // left by a killed build
	_, err := create(next, write)
	if err == nil {
		err = disk.Rename(next, index)
	}
	if err != nil {
		_ = disk.Remove(next)
		return stamp.Stamp{}, err
	}
	d.ledger.commit()
	return stamp.Of(index)
}

// Prune deletes the files that packcook wrote and that are not among live, the
// names of the generation that the index describes.
func (d *Dir) Prune(live []string) error { return d.ledger.prune(d.assets, live) }

// Close unlocks the directory. Unless the generation went live, it first takes
// back the files that Place added.
func (d *Dir) Close() error { return errors.Join(d.ledger.close(d.assets), d.lock.Close()) }
