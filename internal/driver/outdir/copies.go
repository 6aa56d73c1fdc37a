package outdir

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/codec/httpzip"
	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/internal/sys/stamp"
)

// unfinishedSuffix follows a file's name on a copy that is being written.
const unfinishedSuffix = ".part"

// Copies are the stamps of a file's compressed copies, in the order of httpzip.Codings.
// A zero stamp says that the coding does not shrink the file, which therefore has no such copy.
type Copies [len(httpzip.Codings)]stamp.Stamp

// Names returns the names of the copies that a file has.
func (c Copies) Names(file string) (names []string) {
	for i, coding := range httpzip.Codings {
		if c[i] != (stamp.Stamp{}) {
			names = append(names, file+coding.Suffix)
		}
	}
	return names
}

func (c Copies) match(path string) bool {
	for i, coding := range httpzip.Codings {
		if c[i] != (stamp.Stamp{}) && !c[i].Matches(path+coding.Suffix) {
			return false
		}
	}
	return true
}

func isCopy(name string) bool {
	endsName := func(c httpzip.Coding) bool { return strings.HasSuffix(name, c.Suffix) }
	return slices.ContainsFunc(httpzip.Codings[:], endsName)
}

// CopiesIntact reports whether a file's copies are still as Precompress left them.
func (d *Dir) CopiesIntact(file string, written Copies) bool { return written.match(d.path(file)) }

// Precompress makes sure that a placed file has a copy in each coding that shrinks it. It keeps a copy that is there
// and right, since checking one is far quicker than making it. Calls for different files may be concurrent.
func (d *Dir) Precompress(ctx context.Context, file string) (copies Copies, err error) {
	names := []string{file + unfinishedSuffix}
	for _, coding := range httpzip.Codings {
		names = append(names, file+coding.Suffix)
	}
	if err := d.ledger.claim(names); err != nil {
		return copies, err
	}
	err = withContent(d.path(file), func(content *io.SectionReader) (err error) {
		for i, coding := range httpzip.Codings {
			if copies[i], err = d.placeCopy(ctx, file, coding, content); err != nil {
				return err
			}
		}
		return nil
	})
	return copies, err
}

func (d *Dir) placeCopy(
	ctx context.Context, file string, coding httpzip.Coding, content *io.SectionReader,
) (stamp.Stamp, error) {
	path := d.path(file + coding.Suffix)
	if found, err := stamp.Of(path); err == nil && found.Size < content.Size() && decodesTo(path, coding, content) {
		d.ledger.adopt(file + coding.Suffix)
		return found, nil
	}
	unfinished := d.path(file + unfinishedSuffix)
	if err := errors.Join(disk.Vacate(path), disk.Vacate(unfinished)); err != nil {
		return stamp.Stamp{}, err
	}
	shrank, err := compress(ctx, coding, content, unfinished)
	if err != nil || !shrank {
		return stamp.Stamp{}, err
	}
	return install(unfinished, path)
}

func decodesTo(path string, coding httpzip.Coding, content *io.SectionReader) bool {
	file, err := disk.OpenToRead(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return coding.DecodesTo(file, content)
}

// compress creates a file at path that has content in a coding, and leaves it only if it is the smaller of the two.
func compress(ctx context.Context, coding httpzip.Coding, content *io.SectionReader, path string) (bool, error) {
	written, err := create(path, func(w io.Writer) error {
		buffered := bufio.NewWriterSize(interruptible{ctx: ctx, Writer: w}, 64<<10)
		if err := coding.Compress(buffered, content); err != nil {
			return err
		}
		return buffered.Flush()
	})
	if err != nil {
		return false, err
	}
	if written.Size >= content.Size() {
		return false, disk.Vacate(path)
	}
	return true, nil
}

// An interruptible writer fails once its context ends, since compressing one large file may take minutes.
type interruptible struct {
	ctx context.Context
	io.Writer
}

func (w interruptible) Write(data []byte) (int, error) {
	if err := context.Cause(w.ctx); err != nil {
		return 0, err
	}
	return w.Writer.Write(data)
}

// install gives a finished copy the name that a server looks for.
func install(finished, path string) (stamp.Stamp, error) {
	if err := disk.Rename(finished, path); err != nil {
		return stamp.Stamp{}, err
	}
	return stamp.Of(path)
}

func withContent(path string, use func(*io.SectionReader) error) error {
	file, err := disk.OpenToRead(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return use(io.NewSectionReader(file, 0, info.Size()))
}
