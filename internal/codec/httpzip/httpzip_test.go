package httpzip_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/packcook/packcook/internal/codec/httpzip"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// mixed returns bytes of three sorts, as in a mesh: numbers as text, then noise, then zeros.
func mixed(size int) []byte {
	source := rand.NewChaCha8([32]byte{})
	random := rand.New(source)
	var data []byte
	for len(data) < size/2 {
		data = fmt.Appendf(data, `{"time":%.3f},`, random.Float64())
	}
	data = append(data[:size/2], make([]byte, size-size/2)...)
	Must(source.Read(data[size/2:][:size/4]))
	return data
}

func TestEachCodingDecodesToItsContentAlone(t *testing.T) {
	// These sizes are on each side of the bounds at which Brotli's level and window change.
	for _, size := range []int{1, 1023, 1024, 2047, 2048, 65536, 2<<20 + 1} {
		content := mixed(size)
		other := bytes.Clone(content)
		other[size-1]++
		for _, coding := range httpzip.Codings {
			var compressed bytes.Buffer
			Check(coding.Compress(&compressed, section(content)))
			whole := compressed.Bytes()
			decodes := func(compressed, content []byte) bool {
				return coding.DecodesTo(bytes.NewReader(compressed), section(content))
			}
			if !decodes(whole, content) {
				t.Errorf("%s of %d bytes does not decode", coding.Suffix, size)
			}
			if decodes(whole, other) || decodes(whole, content[:size-1]) || decodes(whole[:len(whole)-1], content) {
				t.Errorf("%s of %d bytes passes for other bytes", coding.Suffix, size)
			}
		}
	}
}

func TestAFileThatDoesNotShrinkIsSentAsItIs(t *testing.T) {
	noise := mixed(1 << 20)[1<<19:][:1<<18]
	estimate, _, err := httpzip.EstimateSentBytes(section(noise))
	Check(err)
	if exact := Must(httpzip.SentBytes(section(noise))); exact != int64(len(noise)) || estimate != exact {
		t.Errorf("%d bytes of noise are sent as %d, or about %d", len(noise), exact, estimate)
	}
}

func TestAnEstimateIsNearTheTruth(t *testing.T) {
	for size, wantExact := range map[int]bool{0: true, 128 << 10: true, 128<<10 + 1: false, 8 << 20: false} {
		content := section(mixed(size))
		want := Must(httpzip.SentBytes(content))
		got, exact, err := httpzip.EstimateSentBytes(content)
		Check(err)
		if exact != wantExact || exact && got != want || got < want*92/100 || got > want*108/100 {
			t.Errorf("of %d bytes, %d are sent; got %d, exact: %v", size, want, got, exact)
		}
	}
}
