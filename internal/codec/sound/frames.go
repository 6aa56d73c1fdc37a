package sound

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// A frameKind is a format that has no container, and is only a row of frames.
type frameKind int

const (
	notAFrame frameKind = iota
	mp3Frame
	mp2Frame
	aacFrame
)

// A frame is what a frame's header says.
type frame struct {
	kind frameKind
	// rateCode stands for the sample rate, which all frames of a file share.
	rateCode int
	size     int
}

// The bit rates of MPEG audio in kbit/s, by the index in a header. Index 0 is a free rate, which browsers refuse.
var (
	mpeg1Layer3Rates = [16]int{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}
	mpeg1Layer2Rates = [16]int{0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384}
	mpeg2Rates       = [16]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}
)

// readFrame reads the header at the start of data, of MPEG audio or of AAC in ADTS.
func readFrame(data []byte) frame {
	const adtsHeaderSize = 7
	if len(data) < adtsHeaderSize || data[0] != 0xff || data[1] < 0xe0 {
		return frame{}
	}
	if data[1]&0xf6 != 0xf0 {
		return readMPEGFrame(data)
	}
	size := int(binary.BigEndian.Uint32(data[2:]) >> 5 & 0x1fff)
	if size < adtsHeaderSize {
		return frame{}
	}
	return frame{kind: aacFrame, rateCode: int(data[2] >> 2 & 15), size: size}
}

func readMPEGFrame(header []byte) frame {
	const mpeg1, layer3, layer2 = 3, 1, 2
	version := header[1] >> 3 & 3
	layer := header[1] >> 1 & 3
	// MPEG-2 halves the sample rates of MPEG-1, and MPEG-2.5 halves them again. Version 1 is reserved.
	divisor := [4]int{4, 0, 2, 1}[version]
	baseRate := [4]int{44100, 48000, 32000, 0}[header[2]>>2&3]

	kind, bitRates, sampleCount := mp3Frame, &mpeg2Rates, 1152
	switch {
	case layer == layer3 && version == mpeg1:
		bitRates = &mpeg1Layer3Rates
	case layer == layer3:
		sampleCount = 576
	case layer == layer2 && version == mpeg1:
		kind = mp2Frame
		bitRates = &mpeg1Layer2Rates
	case layer == layer2:
		kind = mp2Frame
	default:
		return frame{}
	}
	bitRate := 1000 * bitRates[header[2]>>4]
	if divisor == 0 || baseRate == 0 || bitRate == 0 {
		return frame{}
	}
	rate := baseRate / divisor
	padding := int(header[2] >> 1 & 1)
	return frame{kind: kind, rateCode: rate, size: sampleCount/8*bitRate/rate + padding}
}

// walkFrames follows the whole frames of one kind from the start of data. It returns how many there are, up to
// most, and what follows them.
func walkFrames(data []byte, most int) (count int, rest []byte) {
	first := readFrame(data)
	for ; count < most && first.kind != notAFrame; count++ {
		next := readFrame(data)
		if next.kind != first.kind || next.rateCode != first.rateCode || next.size > len(data) {
			break
		}
		data = data[next.size:]
	}
	return count, data
}

// findFrames returns the offset of the first frame, or -1. A header has so few fixed bits that one alone proves
// nothing, and a file that starts with something else needs more proof still.
func findFrames(data []byte) int {
	const proofAtStart, proofAfterJunk, mostJunk = 2, 5, 64 << 10
	for offset := range min(len(data), mostJunk) {
		proof := proofAfterJunk
		if offset == 0 {
			proof = proofAtStart
		}
		if count, _ := walkFrames(data[offset:], proof); count == proof {
			return offset
		}
	}
	return -1
}

// openFrames recognises MP3 and AAC. content is the file without its leading tags.
func openFrames(file, content []byte) (*File, error) {
	start := findFrames(content)
	if start < 0 && readFrame(content).size > len(content)/2 {
		return nil, ErrTruncated
	}
	if start < 0 {
		return nil, unknownFormat(content)
	}
	content = content[start:]
	if start > 0 {
		file = content // Browsers differ in how much junk they search through.
	}
	switch readFrame(content).kind {
	case mp2Frame:
		return nil, errors.New("an MP2 file")
	case aacFrame:
		return unchanged(file, "audio/aac", nil)
	}
	return unchanged(file, "audio/mpeg", checkMP3Length(content))
}

// checkMP3Length refuses a file that ends within a frame, and before the length that its encoder stated. Either
// sign alone is common in a file that someone trimmed on purpose.
func checkMP3Length(data []byte) error {
	if statedMP3Size(data) <= int64(len(data)) {
		return nil
	}
	_, rest := walkFrames(data, len(data))
	if hasAt(rest, 0, "\xff") && (len(rest) < 8 || readFrame(rest).size > len(rest)) {
		return ErrTruncated
	}
	return nil
}

// statedMP3Size returns the size that encoders write into an otherwise empty first frame, or 0.
func statedMP3Size(data []byte) int64 {
	// The name comes right after the frame's side information. Flags follow, and then a count of frames and the size.
	const lastNameEnd, fieldsSize, hasFramesAndSize = 42, 12, 3
	if len(data) < lastNameEnd+fieldsSize {
		return 0
	}
	for _, name := range []string{"Xing", "Info"} {
		at := bytes.Index(data[:lastNameEnd], []byte(name))
		if fields := data[at+len(name):]; at >= 0 && fields[3]&hasFramesAndSize == hasFramesAndSize {
			return int64(binary.BigEndian.Uint32(fields[8:]))
		}
	}
	return 0
}
