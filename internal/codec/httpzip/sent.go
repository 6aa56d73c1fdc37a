package httpzip

import (
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
)

// An estimate compresses one sample from each stretch of a file, and at least leastSamples of them.
const (
	sampleBytes  = 16 << 10
	stretchBytes = 1 << 20
	leastSamples = 4
	// historyBytes is how far back gzip looks for a match.
	historyBytes = 32 << 10
)

// SentBytes returns the size of a file on the wire, which is the smaller of its own and that of its gzip.
func SentBytes(content *io.SectionReader) (int64, error) {
	var compressed counter
	err := compressGzip(&compressed, content)
	return min(int64(compressed), content.Size()), err
}

// EstimateSentBytes is SentBytes from evenly spaced samples, which are as little as a sixty-fourth of a large file.
// It reports whether the file is so small that the answer is exact.
func EstimateSentBytes(content *io.SectionReader) (bytes int64, exact bool, err error) {
	size := content.Size()
	if size <= 2*leastSamples*sampleBytes {
		bytes, err = SentBytes(content)
		return bytes, true, err
	}
	samples := max(size/stretchBytes, leastSamples)
	stretch := size / samples
	buffer := make([]byte, historyBytes+sampleBytes)
	var compressed counter
	for i := range samples {
		start := i*stretch + (stretch-sampleBytes)/2
		history := min(start, historyBytes)
		piece := buffer[:history+sampleBytes]
		if _, err := content.ReadAt(piece, start-history); err != nil {
			return 0, false, err
		}
		if err := deflateAfter(&compressed, piece[:history], piece[history:]); err != nil {
			return 0, false, err
		}
	}
	return min(int64(compressed)*stretch/sampleBytes, size), false, nil
}

var deflaters = sync.Pool{New: func() any {
	compressor, _ := flate.NewWriter(nil, gzipLevel) // The level is valid.
	return compressor
}}

// deflateAfter compresses a sample as gzip would on coming to it, with the bytes before it to match against.
func deflateAfter(w io.Writer, history, sample []byte) error {
	compressor := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(compressor)
	compressor.ResetDict(w, history)
	_, err := compressor.Write(sample)
	return errors.Join(err, compressor.Close())
}

// A counter is a writer that keeps only the number of bytes.
type counter int64

func (c *counter) Write(data []byte) (int, error) {
	*c += counter(len(data))
	return len(data), nil
}
