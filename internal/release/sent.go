package release

import (
	"bytes"
	"context"
	"io"

	"github.com/packcook/packcook/internal/codec/httpzip"
	"github.com/packcook/packcook/pack"
)

// maxExactBytes is the most that a scale compresses in full unless it must, which takes one core a third of a second.
const maxExactBytes = 32 << 20

// A scale finds the sizes of files as they are sent. It goes by gzip even where a Brotli copy lies beside a file, so
// that a folder, its archive and its server all weigh the same, on any machine.
type scale struct {
	// known is by each file's identity, so a release and its baseline agree on the files that both have.
	known map[string]sent
	// exact forbids estimates.
	exact bool
}

// A sent is a number of bytes on the wire.
type sent struct {
	bytes     int64
	estimated bool
}

// weigh returns what some files of a release take together. Each must be listed once.
func (s *scale) weigh(ctx context.Context, r *Release, files []File) (sent, error) {
	exact := s.exact || storedBytes(files) <= maxExactBytes
	var pending []File
	for _, file := range files {
		if earlier, isKnown := s.known[file.identity()]; !isKnown || exact && earlier.estimated {
			pending = append(pending, file)
		}
	}
	weights := make([]sent, len(pending))
	if err := each(ctx, pending, func(i int, file File) { weights[i] = r.weighFile(file, exact) }); err != nil {
		return sent{}, err
	}
	if s.known == nil {
		s.known = make(map[string]sent, len(pending))
	}
	for i, file := range pending {
		s.known[file.identity()] = weights[i]
	}
	return s.sum(files), nil
}

// sum adds up files that have been weighed.
func (s *scale) sum(files []File) (total sent) {
	for _, file := range files {
		weight := s.known[file.identity()]
		total.bytes += weight.bytes
		total.estimated = total.estimated || weight.estimated
	}
	return total
}

func storedBytes(files []File) (total int64) {
	for _, file := range files {
		total += file.Bytes
	}
	return total
}

// weighFile counts a file that cannot be read at its stated size. Reporting that is the work of Verify.
func (r *Release) weighFile(file File, exact bool) sent {
	var weight sent
	err := r.withContent(file, func(content *io.SectionReader) (err error) {
		if exact {
			weight.bytes, err = httpzip.SentBytes(content)
			return err
		}
		weight.bytes, exact, err = httpzip.EstimateSentBytes(content)
		weight.estimated = !exact
		return err
	})
	if err != nil {
		return sent{bytes: file.Bytes, estimated: true}
	}
	return weight
}

// indexFile stands for the index among the files that a player downloads.
func (r *Release) indexFile() File {
	r.indexOnce.Do(func() { r.indexDigest = shortDigest(r.index) })
	return File{Name: pack.IndexFile, Digest: r.indexDigest, Bytes: int64(len(r.index))}
}

// withContent lends a file to a function. Of one on this machine, only the parts that it asks for are read.
func (r *Release) withContent(file File, use func(*io.SectionReader) error) error {
	inMemory := func(data []byte) error { return use(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))) }
	if file == r.indexFile() {
		return inMemory(r.index)
	}
	dir, local := r.files.(folder)
	if !local {
		data, err := r.files.read(file.Name, nil, maxArtifactBytes)
		if err != nil {
			return err
		}
		return inMemory(data)
	}
	opened, size, err := dir.open(file.Name, maxArtifactBytes)
	if err != nil {
		return err
	}
	defer opened.Close()
	return use(io.NewSectionReader(opened, 0, size))
}

// SentSize words a number of bytes on the wire, which may be an estimate.
func SentSize(bytes int64, estimated bool) string {
	if estimated {
		return "about " + Size(bytes)
	}
	return Size(bytes)
}
