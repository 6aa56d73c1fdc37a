package remote

import (
	"context"
	"sync"

	"github.com/packcook/packcook/pack"
)

// keptBytes bounds the fetched files that stay in memory. They bridge the time until the build cache has them.
const keptBytes = 16 << 20

// downloads lets the entries that have one file share its download. The zero value is ready.
type downloads struct {
	mu     sync.Mutex
	byFile map[fileID]*download
	// kept has the finished ones that are still in byFile, the oldest first, and bytes is their size.
	kept  []*download
	bytes int64
}

type fileID struct {
	digest pack.SHA256
	size   int64
}

func idOf(file pack.FileInfo) fileID { return fileID{digest: file.Digest, size: file.Size} }

// A download has its data or its error once done is closed.
type download struct {
	file pack.FileInfo
	done chan struct{}
	data []byte
	err  error
}

// join returns the download of a file. If the caller leads it, it must finish it.
func (d *downloads) join(file pack.FileInfo) (joined *download, leads bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if known := d.byFile[idOf(file)]; known != nil {
		return known, false
	}
	if d.byFile == nil {
		d.byFile = map[fileID]*download{}
	}
	joined = &download{file: file, done: make(chan struct{})}
	d.byFile[idOf(file)] = joined
	return joined, true
}

func (d *downloads) finish(one *download, data []byte, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	one.data, one.err = data, err
	close(one.done)
	if err != nil {
		delete(d.byFile, idOf(one.file))
		return
	}
	d.kept = append(d.kept, one)
	d.bytes += one.file.Size
	d.shrinkTo(keptBytes)
}

func (d *downloads) shrinkTo(limit int64) {
	for d.bytes > limit {
		oldest := d.kept[0]
		d.kept[0] = nil
		d.kept = d.kept[1:]
		d.bytes -= oldest.file.Size
		delete(d.byFile, idOf(oldest.file))
	}
}

func (d *downloads) clear() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.shrinkTo(0)
}

func (d *download) await(ctx context.Context) ([]byte, error) {
	select {
	case <-d.done:
		return d.data, d.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
