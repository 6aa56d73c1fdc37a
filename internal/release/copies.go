package release

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/packcook/packcook/internal/codec/httpzip"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// checkCopies reports each compressed copy that is not of the file beside it, since players would get the copy.
// The bodies must be loaded. Only a folder whose index has a copy counts as precompressed.
func (r *Release) checkCopies(ctx context.Context) (pack.Diagnostics, error) {
	dir, local := r.files.(folder)
	copiesIndex := func(coding httpzip.Coding) bool {
		_, exists := dir.Size(pack.IndexFile + coding.Suffix)
		return exists
	}
	if !local || r.indexName != pack.IndexFile || !slices.ContainsFunc(httpzip.Codings[:], copiesIndex) {
		return nil, nil
	}
	files := r.downloadsFor(r.Assets)
	faults := make([]pack.Diagnostics, len(files))
	err := each(ctx, files, func(i int, file File) {
		for _, coding := range httpzip.Codings {
			if errors.Is(r.compareCopy(dir, file, coding), errOtherBytes) {
				faults[i] = append(faults[i], wrongCopy(file.Name, file.Name+coding.Suffix))
			}
		}
	})
	return slices.Concat(faults...), err
}

var errOtherBytes = errors.New("other bytes")

// compareCopy returns errOtherBytes for a wrong copy, and another error if it or its file is missing.
func (r *Release) compareCopy(dir folder, file File, coding httpzip.Coding) error {
	compressed, _, err := dir.open(file.Name+coding.Suffix, maxArtifactBytes)
	if err != nil {
		return err
	}
	defer compressed.Close()
	return r.withContent(file, func(content *io.SectionReader) error {
		if !coding.DecodesTo(compressed, content) {
			return errOtherBytes
		}
		return nil
	})
}

func wrongCopy(file, copyName string) *pack.Diagnostic {
	const hint = "run packcook build --precompress, or delete the copy"
	fault := pack.Fault(diag.CopyDamaged, copyName, "the bytes of "+file+", compressed", errOtherBytes.Error(), hint)
	return fault.Saying("the copy does not hold the bytes of %s, and a web server would send it in its place", file).
		At(copyName, pack.Position{})
}
