package squeeze

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// roundTrip fails unless another implementation decodes the frame to the data. It returns the size of the frame.
func roundTrip(t testing.TB, data []byte, sections ...Section) int {
	t.Helper()
	frame := Compress(data, sections)
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderMaxWindow(1<<mostWindowLog), zstd.WithDecoderConcurrency(1))
	if err != nil {
		t.Fatal(err)
	}
	defer decoder.Close()
	// A stream keeps only its window, so it also notices a match that reaches too far.
	if err := decoder.Reset(bytes.NewReader(frame)); err != nil {
		t.Fatal(err)
	}
	var decoded bytes.Buffer
	if _, err := decoder.WriteTo(&decoded); err != nil || !bytes.Equal(decoded.Bytes(), data) {
		t.Fatalf("%d bytes in %+v decode to %d others: %v", len(data), sections, decoded.Len(), err)
	}
	return len(frame)
}

func ofFloats(data []byte) Section { return Section{End: len(data), Step: 4, Piece: 4} }

// patchwork returns runs of noise and copies of earlier bytes. Their lengths, and the noise, vary from call to call.
func patchwork(random *rand.Rand, size int) []byte {
	alphabet := 1 + random.IntN(1<<random.IntN(9))
	longestNoise, longestCopy := 1<<random.IntN(16), 1<<random.IntN(14)
	var data []byte
	offsets := []int{1, 4, 8, 48}
	for len(data) < size {
		for range random.IntN(longestNoise + 1) {
			data = append(data, byte(random.IntN(alphabet)))
		}
		offset := &offsets[random.IntN(len(offsets))]
		if random.IntN(4) == 0 {
			*offset = 1 + random.IntN(len(data)+1)
		}
		for length := random.IntN(longestCopy + 4); length > 0 && *offset <= len(data); length-- {
			data = append(data, data[len(data)-*offset])
		}
	}
	return data[:size]
}

func TestAnyDataInAnySectionsDecodes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		var data []byte
		var sections []Section
		for range 1 + random.IntN(4) {
			data = append(data, patchwork(random, random.IntN(1<<random.IntN(19)))...)
			sections = append(sections, Section{
				End:        len(data),
				Step:       1 + random.IntN(4),
				Piece:      1 + random.IntN(7),
				BlockBytes: []int{0, 0, 50, 4096}[random.IntN(4)],
			})
		}
		roundTrip(t, data, sections...)
	}
}

func TestABlockOfVeryManySequencesDecodes(t *testing.T) {
	content := bytes.Repeat([]byte{7}, 1+leastMatch*40000)
	sequences := slices.Repeat([]sequence{{length: leastMatch, offset: 1}}, 40000)
	sequences[0].literals = 1
	w := blockWriter{frame: appendFrameHeader(nil, len(content)), recent: firstOffsets}
	w.write(content, sequences, true)
	decoded, err := zstd.DecodeTo(nil, w.frame)
	if err != nil || !bytes.Equal(decoded, content) {
		t.Errorf("the block decodes to %d other bytes: %v", len(decoded), err)
	}
}

func TestNoMatchReachesPastTheWindow(t *testing.T) {
	start := patchwork(rand.New(rand.NewPCG(3, 4)), 4096)
	data := slices.Concat(start, make([]byte, 1<<mostWindowLog), start)
	roundTrip(t, data, ofFloats(data))
}

// vertices returns rows of a position, a normal and a constant. Each vector is rounded, and occurs a few times.
func vertices(count int) []byte {
	random := rand.New(rand.NewPCG(5, 6))
	vector := func(steps float64) (data []byte) {
		for range 3 {
			value := math.Round((2*random.Float64()-1)*steps) / steps
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(value)))
		}
		return data
	}
	constant := vector(1e6)
	positions, normals := [][]byte{vector(4096)}, [][]byte{vector(128)}
	var data []byte
	for i := range count {
		if i%3 == 0 {
			positions = append(positions, vector(4096))
			normals = append(normals, vector(128))
		}
		data = append(data, positions[max(len(positions)-1-random.IntN(20), 0)]...)
		data = append(data, normals[len(normals)-1]...)
		data = append(data, constant...)
	}
	return data
}

func TestVerticesComeOutSmallerThanFromAGeneralCompressor(t *testing.T) {
	data := vertices(5000)
	general := len(zstd.EncodeTo(nil, data))
	if size := roundTrip(t, data, ofFloats(data)); size > general*95/100 {
		t.Errorf("the frame has %d bytes, and that of the general compressor %d", size, general)
	}
}

func TestAFrameDoesNotDependOnEarlierOnes(t *testing.T) {
	data := vertices(1000)
	first := Compress(data, []Section{ofFloats(data)})
	other := vertices(3000)[4:]
	Compress(other, []Section{{End: len(other), Step: 1, Piece: 3}})
	if !bytes.Equal(Compress(data, []Section{ofFloats(data)}), first) {
		t.Error("the same data gave two frames")
	}
}

func FuzzCompress(f *testing.F) {
	f.Add(vertices(20), uint16(100))
	f.Fuzz(func(t *testing.T, data []byte, cut uint16) {
		first := Section{End: min(int(cut), len(data)), Step: 2, Piece: 2, BlockBytes: 64}
		roundTrip(t, data, first, ofFloats(data))
	})
}

func BenchmarkCompress(b *testing.B) {
	data := vertices(20000)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		Compress(data, []Section{ofFloats(data)})
	}
}
