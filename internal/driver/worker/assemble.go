package worker

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/internal/sys/paths"
	"github.com/packcook/packcook/pack"
)

// assemble is PackAssemble. It makes the shipped folder from the index and from the trees of the cooks and of the link
// step, which hold exactly the files that the index names.
func (t *task) assemble(ctx context.Context) error {
	trees := t.args.operands
	out := t.disk.locate(t.args.out)
	assets := filepath.Join(out, pack.AssetsDir)
	if err := os.MkdirAll(assets, 0o777); err != nil {
		return err
	}
	if err := linkOrCopy(t.disk.locate(t.args.index), filepath.Join(out, pack.IndexFile)); err != nil {
		return err
	}
	return parallel.Each(ctx, runtime.GOMAXPROCS(0), len(trees), func(i int) error {
		tree := t.disk.locate(trees[i])
		files, err := os.ReadDir(tree)
		// A sandbox or a remote executor may leave out a tree that is empty.
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, file := range files {
			err := linkOrCopy(filepath.Join(tree, file.Name()), filepath.Join(assets, file.Name()))
			// Files are named by their content, so another tree's file of the same name will do.
			if err != nil && !errors.Is(err, fs.ErrExist) {
				return err
			}
		}
		return nil
	})
}

// linkOrCopy may make a hard link, which a build's own output never is, because Bazel's outputs are read-only.
func linkOrCopy(from, to string) error {
	// In a sandbox, an input is a symbolic link.
	if info, err := os.Lstat(from); err == nil && !info.Mode().IsRegular() {
		if from, err = paths.Resolve(from); err != nil {
			return err
		}
	}
	if err := os.Link(from, to); err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}
