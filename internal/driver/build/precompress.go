package build

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/driver/outdir"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

// precompress puts compressed copies beside the files that players download. It opens only those that the last build
// did not have, and those whose copies have been touched since.
func (b *build) precompress(ctx context.Context, dir *outdir.Dir, generation link.Generation) ([]copiedFile, error) {
	known := make(map[string]outdir.Copies, len(b.earlier.copied))
	for _, file := range b.earlier.copied {
		known[file.name] = file.copies
	}
	files := downloadsOf(generation)
	copied := make([]copiedFile, len(files))
	err := parallel.Each(ctx, b.options.Jobs, len(files), func(i int) (err error) {
		name := files[i].Name
		copies, isKnown := known[name]
		if !isKnown || !dir.CopiesIntact(name, copies) {
			copies, err = dir.Precompress(ctx, name)
		}
		copied[i] = copiedFile{name: name, copies: copies}
		return err
	})
	return copied, err
}

// downloadsOf returns each body and artifact once. The largest come first, so that no core is left with one at the end.
// Receipts are left out, because no runtime fetches them.
func downloadsOf(generation link.Generation) []pack.FileInfo {
	var files []pack.FileInfo
	for _, declaration := range generation.Declarations {
		for _, file := range declaration.Files {
			if !strings.HasSuffix(file.Name, cooked.ReceiptSuffix) {
				files = append(files, file)
			}
		}
	}
	slices.SortFunc(files, func(a, b pack.FileInfo) int {
		return cmp.Or(cmp.Compare(b.Size, a.Size), strings.Compare(a.Name, b.Name))
	})
	return slices.CompactFunc(files, func(a, b pack.FileInfo) bool { return a.Name == b.Name })
}
