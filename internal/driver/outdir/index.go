package outdir

import (
	"context"
	"io"
	"path/filepath"

	"github.com/packcook/packcook/internal/codec/httpzip"
	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/internal/sys/stamp"
	"github.com/packcook/packcook/pack"
)

const nextIndexFile = ".packcook.index"

// An Index is the one that a generation is to have.
type Index struct {
	Write func(io.Writer) error
	// Files are those that it names, and their copies.
	Files []string
	// Precompress asks for copies of the index itself.
	Precompress bool
}

// IndexStamps find the index and its copies again.
type IndexStamps struct {
	File   stamp.Stamp
	Copies Copies
}

func (d *Dir) indexPath() string     { return filepath.Join(d.root, pack.IndexFile) }
func (d *Dir) nextIndexPath() string { return filepath.Join(d.root, nextIndexFile) }

// IndexIntact reports whether the index and its copies are still as ReplaceIndex left them.
func (d *Dir) IndexIntact(written IndexStamps) bool {
	return written.File.Matches(d.indexPath()) && written.Copies.match(d.indexPath())
}

// ReplaceIndex is the step that makes a generation live.
func (d *Dir) ReplaceIndex(ctx context.Context, index Index) (IndexStamps, error) {
	d.discardNextIndex() // A killed build may have left one.
	shrank, err := d.writeNextIndex(ctx, index)
	if err == nil {
		err = d.ledger.announce(index.Files)
	}
	var written IndexStamps
	if err == nil {
		written, err = d.swapIndex(shrank)
	}
	if err != nil {
		d.discardNextIndex()
	}
	return written, err
}

// discardNextIndex ignores errors. A file that stays makes the next step fail, and after a failure the first error
// says more.
func (d *Dir) discardNextIndex() {
	_ = disk.Remove(d.nextIndexPath())
	for _, coding := range httpzip.Codings {
		_ = disk.Remove(d.nextIndexPath() + coding.Suffix)
	}
}

// writeNextIndex does all that needs space or time, under names that no server looks for.
// It reports, for each coding, whether there is a copy.
func (d *Dir) writeNextIndex(ctx context.Context, index Index) (shrank [len(httpzip.Codings)]bool, err error) {
	next := d.nextIndexPath()
	if _, err := create(next, index.Write); err != nil || !index.Precompress {
		return shrank, err
	}
	err = withContent(next, func(content *io.SectionReader) error {
		return parallel.Each(ctx, len(shrank), len(shrank), func(i int) (err error) {
			shrank[i], err = compress(ctx, httpzip.Codings[i], content, next+httpzip.Codings[i].Suffix)
			return err
		})
	})
	return shrank, err
}

// swapIndex deletes the old copies first and brings in the new ones last. Meanwhile a server sends the index itself.
// The old copies go whoever made them, since a server would send them in place of the new index.
func (d *Dir) swapIndex(shrank [len(httpzip.Codings)]bool) (written IndexStamps, err error) {
	for _, coding := range httpzip.Codings {
		if err := disk.Vacate(d.indexPath() + coding.Suffix); err != nil {
			return written, err
		}
	}
	if err := disk.Rename(d.nextIndexPath(), d.indexPath()); err != nil {
		return written, err
	}
	d.ledger.commit()
	for i, coding := range httpzip.Codings {
		if !shrank[i] {
			continue
		}
		if written.Copies[i], err = install(d.nextIndexPath()+coding.Suffix, d.indexPath()+coding.Suffix); err != nil {
			return written, err
		}
	}
	written.File, err = stamp.Of(d.indexPath())
	return written, err
}
