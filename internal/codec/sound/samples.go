package sound

import (
	"encoding/binary"
	"fmt"
	"math"
)

// These are the limits of Web Audio in Chromium.
const (
	maxChannels      = 32
	minRate, maxRate = 3000, 768_000
)

// The format tags of WAV that browsers decode.
const (
	tagPCM   = 1
	tagFloat = 3
	tagALaw  = 6
	tagMuLaw = 7
)

const wavHeaderSize = 44

// samples is a sound that can be written as a WAV file. Its fields describe that file, and not the source.
type samples struct {
	tag            int
	channels, rate int
	sampleSize     int // in bytes
	// frames counts the moments, each of which has a sample for every channel.
	frames int
	// write fills its argument with all the frames.
	write func(dst []byte)
}

func (s *samples) dataSize() int64 { return int64(s.frames) * int64(s.channels*s.sampleSize) }

func checkLayout(channels, rate int) error {
	if channels < 1 || channels > maxChannels {
		return fmt.Errorf("%d channels, where the limit is 1 to %d", channels, maxChannels)
	}
	if rate < minRate || rate > maxRate {
		return fmt.Errorf("a sample rate of %d Hz, where the limit is %d to %d", rate, minRate, maxRate)
	}
	return nil
}

// converted returns the file that the samples make.
func (s *samples) converted() (*File, error) {
	size := wavHeaderSize + s.dataSize() + s.dataSize()%2
	if s.frames == 0 {
		return nil, ErrEmpty
	}
	if size > math.MaxUint32 {
		return nil, fmt.Errorf("a sound that takes %d MiB as a WAV file, where the limit is 4096", size>>20)
	}
	return &File{MediaType: "audio/wav", Memory: size, samples: s}, nil
}

func (s *samples) toWAV() []byte {
	order := binary.LittleEndian
	dataSize := int(s.dataSize())
	frameSize := s.channels * s.sampleSize
	file := make([]byte, wavHeaderSize+dataSize+dataSize%2)

	header := file[:0]
	header = append(header, "RIFF"...)
	header = order.AppendUint32(header, uint32(len(file)-8))
	header = append(header, "WAVEfmt \x10\x00\x00\x00"...)
	header = order.AppendUint16(header, uint16(s.tag))
	header = order.AppendUint16(header, uint16(s.channels))
	header = order.AppendUint32(header, uint32(s.rate))
	header = order.AppendUint32(header, uint32(s.rate*frameSize))
	header = order.AppendUint16(header, uint16(frameSize))
	header = order.AppendUint16(header, uint16(8*s.sampleSize))
	header = append(header, "data"...)
	header = order.AppendUint32(header, uint32(dataSize))
	s.write(file[len(header):][:dataSize])
	return file
}

// A plainCoding says how a source stores samples that are not compressed.
type plainCoding struct {
	tag       int
	size      int // of a sample, in bytes
	bigEndian bool
	// signedBytes marks 8-bit samples around 0. Those of WAV are around 128.
	signedBytes bool
}

func (c plainCoding) valid() bool {
	switch c.tag {
	case tagPCM:
		return c.size >= 1 && c.size <= 8
	case tagFloat:
		return c.size == 4 || c.size == 8
	}
	return c.size == 1
}

// plainSamples keeps up to 32 bits of each sample, which is as much as a browser does.
func plainSamples(coding plainCoding, channels, rate int, data []byte) *samples {
	s := &samples{
		tag:        coding.tag,
		channels:   channels,
		rate:       rate,
		sampleSize: min(coding.size, 4),
		frames:     len(data) / (channels * coding.size),
	}
	s.write = func(dst []byte) {
		var word [4]byte
		for src := data; len(dst) > 0; src = src[coding.size:] {
			binary.LittleEndian.PutUint32(word[:], coding.read(src))
			dst = dst[copy(dst, word[:s.sampleSize]):]
		}
	}
	return s
}

// read returns the bits that a WAV file has for the sample at the start of src.
func (c plainCoding) read(src []byte) uint32 {
	var bits uint64
	for i, b := range src[:c.size] {
		if c.bigEndian {
			bits = bits<<8 | uint64(b)
		} else {
			bits |= uint64(b) << (8 * i)
		}
	}
	switch {
	case c.tag == tagFloat && c.size == 8:
		return narrow(math.Float64frombits(bits))
	case c.size > 4:
		return uint32(bits >> (8 * (c.size - 4)))
	case c.size == 1 && c.signedBytes:
		return uint32(bits ^ 0x80)
	}
	return uint32(bits)
}

// narrow returns the bits of the nearest float32. NaN becomes silence, since processors disagree on its bits.
func narrow(value float64) uint32 {
	if math.IsNaN(value) {
		return 0
	}
	return math.Float32bits(float32(min(max(value, -math.MaxFloat32), math.MaxFloat32)))
}
