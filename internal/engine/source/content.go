package source

// This file says what a file's content counts as, so that a checkout gives the same keys on every system.

import (
	"bytes"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/zeebo/blake3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/packcook/packcook/pack"
)

// A File is an input as it counts: text is UTF-8, with no byte order mark and with LF line ends.
type File struct {
	Data   []byte
	Digest pack.Digest
	// Fresh marks a file that changed after the Tree was opened.
	Fresh bool
}

// lfsPointer starts the few lines that Git LFS leaves in place of a file that it has not fetched.
const lfsPointer = "version https://git-lfs.github.com/spec/"

var errLFSPointer = errors.New("a Git LFS pointer in place of the content")

// isText has the same list as vite/protocol/text.js.
func isText(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".json", ".gltf", ".wgsl", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".ies", ".txt",
		".fbx", ".obj", ".mtl", ".stl", ".html", ".css", ".svg", ".cube":
		return true
	}
	return false
}

// NewFile returns the content of a file with this name as it counts.
func NewFile(name string, data []byte) (File, error) {
	if bytes.HasPrefix(data, []byte(lfsPointer)) {
		return File{}, errLFSPointer
	}
	if isText(name) {
		decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		if err != nil {
			return File{}, err
		}
		// A NUL shows that the name misleads. A GLB called .gltf, or a video called .ts, stays as it is.
		if bytes.IndexByte(decoded, 0) < 0 {
			data = bytes.ReplaceAll(decoded, []byte("\r\n"), []byte("\n"))
		}
	}
	return File{Data: data, Digest: pack.DigestOf(data)}, nil
}

// streamDigest returns the digest that NewFile would give, and holds only a small part of the file at a time.
func streamDigest(name string, file *io.SectionReader) (pack.Digest, error) {
	start := make([]byte, len(lfsPointer))
	if _, err := file.ReadAt(start, 0); err == nil && string(start) == lfsPointer {
		return pack.Digest{}, errLFSPointer
	}
	if isText(name) {
		text := transform.NewReader(file, transform.Chain(unicode.BOMOverride(transform.Nop), lineFeeds{}))
		digest, err := hashAll(text)
		if !errors.Is(err, errNotText) {
			return digest, err
		}
	}
	return hashAll(io.NewSectionReader(file, 0, file.Size()))
}

func hashAll(content io.Reader) (digest pack.Digest, err error) {
	hash := blake3.New()
	if _, err := io.Copy(hash, content); err != nil {
		return digest, err
	}
	hash.Sum(digest[:0])
	return digest, nil
}

var errNotText = errors.New("a NUL in a text")

// lineFeeds is a transform.Transformer that turns CRLF into LF. It fails with errNotText at a NUL.
type lineFeeds struct{ transform.NopResetter }

func (lineFeeds) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for ; read < len(src); read++ {
		char := src[read]
		isLast := read == len(src)-1
		switch {
		case char == 0:
			return written, read, errNotText
		case char == '\r' && isLast && !atEOF:
			return written, read, transform.ErrShortSrc
		case char == '\r' && !isLast && src[read+1] == '\n':
			continue
		case written == len(dst):
			return written, read, transform.ErrShortDst
		}
		dst[written] = char
		written++
	}
	return written, read, nil
}
