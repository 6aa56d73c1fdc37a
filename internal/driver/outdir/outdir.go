// Package outdir publishes a generation into an output folder, all or nothing.
//
// Shipped files are named by their content, so new ones go in beside the live generation. The index is then replaced in
// one step, and only after that do old files go. A ledger says which files are packcook's to delete, and a lock makes
// the builds of one folder take turns.
//
// A web server sends a file's compressed copy in its place, unchecked. So at no moment is there a copy that is torn, or
// that is of other bytes than the file beside it.
package outdir

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/pack"
)

const lockFile = ".packcook.lock"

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

// A Retention says which files of earlier generations stay, for the players who are still using those.
type Retention struct {
	// For is how long a file stays after the last index that named it was replaced, and Now is the present time.
	For time.Duration
	Now time.Time
	// Copies says that a file's compressed copies stay with it.
	Copies bool
}

func (r Retention) keeps(name string, replaced time.Time) bool {
	return r.For > 0 && r.Now.Sub(replaced) < r.For && (r.Copies || !isCopy(name))
}

// Prune deletes the files that packcook wrote, but for those that retention keeps and those among live, which names
// the files of the index and their copies.
func (d *Dir) Prune(live []string, retention Retention) error {
	return d.ledger.prune(d.assets, live, retention)
}

// Close unlocks the folder. Unless the generation went live, it first takes back the files that Place added.
func (d *Dir) Close() error { return errors.Join(d.ledger.close(d.assets), d.lock.Close()) }
