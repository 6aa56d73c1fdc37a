// Package outdir publishes a generation into an output folder, all or nothing.
//
// Shipped files are named by their content, so new ones go in beside the live generation. The index is then replaced in
// one step, and only after that do old files go. A ledger says which files are packcook's to delete, and a lock makes
// the builds of one folder take turns.
package outdir

import (
	"context"
	"errors"
	"io"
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

// A Dir is a locked output folder. Intact and Place may be concurrent. Files are named within its assets folder.
type Dir struct {
	root, assets string
	lock         *flock.Flock
	ledger       *ledger
	createAssets func() error

	// slots has one for each file that this build has tried to place, since many cooks may ship the same one.
	mu    sync.Mutex
	slots map[string]*slot
}

// Open locks the folder, after waiting for any other build of it.
func Open(ctx context.Context, root string) (*Dir, error) {
	if err := disk.MkdirAll(root); err != nil {
		return nil, err
	}
	d := &Dir{root: root, assets: filepath.Join(root, pack.AssetsDir), slots: map[string]*slot{}}
	d.createAssets = sync.OnceValue(func() error { return disk.MkdirAll(d.assets) })
	d.lock = flock.New(filepath.Join(root, lockFile), flock.SetPermissions(0o666))
	_, err := d.lock.TryLockContext(ctx, 10*time.Millisecond)
	if err != nil {
		return nil, err
	}
	if d.ledger, err = readLedger(root); err != nil {
		return nil, errors.Join(err, d.lock.Close())
	}
	return d, nil
}

// IndexIntact reports whether the index is still as ReplaceIndex left it.
func (d *Dir) IndexIntact(written stamp.Stamp) bool {
	return written.Matches(filepath.Join(d.root, pack.IndexFile))
}

// ReplaceIndex is the step that makes a generation live.
func (d *Dir) ReplaceIndex(write func(io.Writer) error) (stamp.Stamp, error) {
	next := filepath.Join(d.root, nextIndexFile)
	index := filepath.Join(d.root, pack.IndexFile)
	_ = disk.Remove(next) // A killed build may have left one.
	_, err := create(next, write)
	if err == nil {
		err = disk.Rename(next, index)
	}
	if err != nil {
		_ = disk.Remove(next) // The first error says more.
		return stamp.Stamp{}, err
	}
	d.ledger.commit()
	return stamp.Of(index)
}

// Prune deletes the files that packcook wrote and that are not among live, which names those of the index.
func (d *Dir) Prune(live []string) error { return d.ledger.prune(d.assets, live) }

// Close unlocks the folder. Unless the generation went live, it first takes back the files that Place added.
func (d *Dir) Close() error { return errors.Join(d.ledger.close(d.assets), d.lock.Close()) }
