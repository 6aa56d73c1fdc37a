package sound

import (
	"errors"
	"fmt"
	"math/bits"
)

// The ids of the Matroska elements that matter here, without the bit that marks their length.
const (
	idSegment = 0x08538067
	idTracks  = 0x0654ae6b
	idTrack   = 0x2e
	idCodec   = 0x06
	idCluster = 0x0f43b675
)

// cutVariableInt reads a number whose leading zeros give its length. A number of all ones means "unknown", and is
// returned as -1. ok is false if data ends first.
func cutVariableInt(data []byte) (value int64, rest []byte, ok bool) {
	if len(data) == 0 {
		return 0, nil, false
	}
	length := 1 + bits.LeadingZeros8(data[0])
	if length > min(len(data), 8) {
		return 0, nil, false
	}
	for _, b := range data[:length] {
		value = value<<8 | int64(b)
	}
	allOnes := int64(1)<<(7*length) - 1
	value &= allOnes
	if value == allOnes {
		value = -1
	}
	return value, data[length:], true
}

// checkWebM reads elements up to the first cluster of samples, and looks at the codec of the first sound track.
func checkWebM(data []byte) error {
	var codec []byte
	for {
		id, afterID, _ := cutVariableInt(data)
		size, rest, ok := cutVariableInt(afterID)
		if !ok || size > int64(len(rest)) {
			return ErrTruncated
		}
		switch {
		case id == idCluster:
			return checkWebMCodec(codec)
		case id == idSegment || id == idTracks || id == idTrack:
			data = rest // These hold other elements, which are read next.
			continue
		case size < 0:
			return malformed("WebM")
		case id == idCodec && codec == nil && hasAt(rest[:size], 0, "A_"):
			codec = rest[:size]
		}
		data = rest[size:]
	}
}

func checkWebMCodec(codec []byte) error {
	switch {
	case codec == nil:
		return errors.New("a WebM file with no sound track")
	case hasAt(codec, 0, "A_OPUS", "A_VORBIS", "A_AAC", "A_FLAC", "A_MPEG/L3", "A_PCM/INT/LIT", "A_PCM/FLOAT"):
		return nil
	}
	return unsupportedCodec("a WebM", fmt.Sprintf("%.20q", codec))
}
