package sound

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"
)

// aiffCodings has the kinds of AIFF-C that are not compressed. A size of 0 is taken from the file.
var aiffCodings = map[string]plainCoding{
	"none": {tag: tagPCM, bigEndian: true, signedBytes: true},
	"twos": {tag: tagPCM, bigEndian: true, signedBytes: true},
	"sowt": {tag: tagPCM, signedBytes: true},
	"raw":  {tag: tagPCM, size: 1},
	"in24": {tag: tagPCM, size: 3, bigEndian: true},
	"in32": {tag: tagPCM, size: 4, bigEndian: true},
	"fl32": {tag: tagFloat, size: 4, bigEndian: true},
	"fl64": {tag: tagFloat, size: 8, bigEndian: true},
	"alaw": {tag: tagALaw, size: 1},
	"ulaw": {tag: tagMuLaw, size: 1},
}

// openAIFF converts an AIFF or AIFF-C file, which only Safari decodes.
func openAIFF(file []byte) (*File, error) {
	const commonSize = 18
	common, data, err := readAIFF(file)
	if err != nil {
		return nil, err
	}
	if len(common) < commonSize {
		return nil, malformed("AIFF")
	}
	channels := int(binary.BigEndian.Uint16(common))
	statedFrames := int(binary.BigEndian.Uint32(common[2:]))
	bits := int(binary.BigEndian.Uint16(common[6:]))
	rate := readExtended(common[8:])
	if err := checkLayout(channels, rate); err != nil {
		return nil, err
	}

	compression := "NONE"
	if hasAt(file, 8, "AIFC") && len(common) >= commonSize+4 {
		compression = string(common[commonSize:][:4])
	}
	coding, ok := aiffCodings[strings.ToLower(strings.TrimSpace(compression))]
	if !ok {
		return nil, unsupportedCodec("an AIFF", strconv.Quote(compression))
	}
	if coding.size == 0 {
		coding.size = (bits + 7) / 8
	}
	if !coding.valid() {
		return nil, malformed("AIFF")
	}
	s := plainSamples(coding, channels, rate, data)
	if statedFrames > 0 {
		s.frames = min(s.frames, statedFrames)
	}
	return s.converted()
}

// readAIFF returns the chunk that describes the sound, and the samples.
func readAIFF(file []byte) (common, data []byte, err error) {
	// The samples follow an offset, a block size, and as many more bytes as the offset says.
	const prefixSize = 8
	for c := range chunks(file, binary.BigEndian) {
		switch c.name {
		case "COMM":
			common = c.content()
		case "SSND":
			data, err = c.soundData(len(file), binary.BigEndian)
		}
	}
	if err != nil || len(data) < prefixSize {
		return nil, nil, ErrTruncated
	}
	start := prefixSize + int64(binary.BigEndian.Uint32(data))
	return common, data[min(start, int64(len(data))):], nil
}

// readExtended returns the whole number nearest to an 80-bit float, or 0 if that is negative or absurdly large.
func readExtended(data []byte) int {
	const exponentBias = 16383
	exponent := int(binary.BigEndian.Uint16(data)) - exponentBias
	if exponent > 30 {
		return 0
	}
	significand := float64(binary.BigEndian.Uint64(data[2:]))
	return int(math.Round(math.Ldexp(significand, exponent-63)))
}
