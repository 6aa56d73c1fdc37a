// Package httpzip compresses files in the two ways that every browser accepts over HTTP, and tells how large a file is
// on the wire.
//
// A file's compressed bytes depend on its content alone, and never on its name or time. Brotli's encoder weighs its
// choices in floating point, so another kind of processor may give other bytes, which decode alike.
package httpzip

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"math/bits"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
)

// A Coding is one value of the header Content-Encoding.
type Coding struct {
	// Suffix is what a web server expects after a file's name, on its copy in this coding.
	Suffix string
	// Compress writes all of content in this coding.
	Compress func(w io.Writer, content *io.SectionReader) error

	open func(io.Reader) (io.Reader, error)
}

// Codings are gzip and Brotli.
var Codings = [...]Coding{
	{
		Suffix:   ".gz",
		Compress: compressGzip,
		open:     func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
	},
	{
		Suffix:   ".br",
		Compress: compressBrotli,
		open:     func(r io.Reader) (io.Reader, error) { return brotli.NewReader(r), nil },
	},
}

// DecodesTo reports whether compressed is whole, and holds exactly content.
func (c Coding) DecodesTo(compressed io.Reader, content *io.SectionReader) bool {
	decoded, err := c.open(compressed)
	if err != nil {
		return false
	}
	got := sha256.New()
	want := sha256.New()
	_, decodingErr := io.Copy(got, io.LimitReader(decoded, content.Size()+1))
	_, readingErr := io.Copy(want, fromStart(content))
	return decodingErr == nil && readingErr == nil && bytes.Equal(got.Sum(nil), want.Sum(nil))
}

// gzipLevel gives sizes within 5% of those of zlib's level 6, which most servers and CDNs run. It is as near to those
// as the standard library is, at twice its speed.
const gzipLevel = 7

// gzipWriters are reused, since each has a megabyte of tables.
var gzipWriters = sync.Pool{New: func() any {
	compressor, _ := gzip.NewWriterLevel(nil, gzipLevel) // The level is valid.
	return compressor
}}

func compressGzip(w io.Writer, content *io.SectionReader) error {
	compressor := gzipWriters.Get().(*gzip.Writer)
	defer gzipWriters.Put(compressor)
	compressor.Reset(w)
	return feed(compressor, content)
}

// On meshes and clips, Brotli's level 10 is 10 to 15% smaller than any of 5 to 9, and takes twenty times as long as 5.
// Level 11 gains 3% more, for over twice the time again.
const (
	quickLevel    = 5
	thoroughLevel = 10
	// Below these sizes the thorough level saves only a few bytes, and above them it takes over a second.
	minThoroughBytes = 2 << 10
	maxThoroughBytes = 2 << 20
)

// compressBrotli is thorough only where that pays, which is never on a file that is compressed already.
func compressBrotli(w io.Writer, content *io.SectionReader) error {
	if content.Size() < minThoroughBytes || content.Size() > maxThoroughBytes {
		return brotliAt(quickLevel, w, content)
	}
	var quick bytes.Buffer
	if err := brotliAt(quickLevel, &quick, content); err != nil {
		return err
	}
	if int64(quick.Len()) < content.Size()*9/10 {
		return brotliAt(thoroughLevel, w, content)
	}
	_, err := quick.WriteTo(w)
	return err
}

func brotliAt(level int, w io.Writer, content *io.SectionReader) error {
	// The encoder's memory follows its window, so that is no larger than the file needs.
	const smallestWindow, largestWindow = 10, 22
	window := min(max(bits.Len64(uint64(content.Size())), smallestWindow), largestWindow)
	return feed(brotli.NewWriterOptions(w, brotli.WriterOptions{Quality: level, LGWin: window}), content)
}

func feed(compressor io.WriteCloser, content *io.SectionReader) error {
	// The limit keeps the buffer of the copy as small as the content.
	_, err := io.Copy(compressor, io.LimitReader(fromStart(content), content.Size()))
	return errors.Join(err, compressor.Close())
}

// fromStart returns a reader with a position of its own, so that content can be read many times.
func fromStart(content *io.SectionReader) io.Reader {
	return io.NewSectionReader(content, 0, content.Size())
}
