package sound

import (
	"cmp"
	"encoding/binary"
	"errors"
	"strconv"
)

// otherMP4Codecs names the commonest of the codecs that only some browsers decode, or none.
var otherMP4Codecs = map[string]string{
	"alac": "Apple Lossless",
	"ac-3": "Dolby AC-3",
	"ec-3": "Dolby E-AC-3",
	"samr": "AMR",
	"drms": "encrypted AAC",
	"enca": "encrypted audio",
}

// A box is a named part of an MP4 file. Some boxes hold others.
type box struct {
	name    string
	content []byte
}

// readBoxes returns the boxes that data holds. If one runs past the end, it is returned as overrun with no content.
func readBoxes(data []byte) (boxes []box, overrun box) {
	// The size counts the header. A size of 1 stands for a longer one after the name, and 0 for all that is left.
	for len(data) >= 8 {
		name := string(data[4:8])
		size := uint64(binary.BigEndian.Uint32(data))
		headerSize := uint64(8)
		if size == 1 && len(data) >= 16 {
			size = binary.BigEndian.Uint64(data[8:])
			headerSize = 16
		} else if size == 0 {
			size = uint64(len(data))
		}
		if size < headerSize || size > uint64(len(data)) {
			return boxes, box{name: name}
		}
		boxes = append(boxes, box{name: name, content: data[headerSize:size]})
		data = data[size:]
	}
	return boxes, box{}
}

// findBoxes returns the content of each box at the end of a path of names.
func findBoxes(data []byte, path ...string) [][]byte {
	if len(path) == 0 {
		return [][]byte{data}
	}
	var found [][]byte
	boxes, _ := readBoxes(data)
	for _, b := range boxes {
		if b.name == path[0] {
			found = append(found, findBoxes(b.content, path[1:]...)...)
		}
	}
	return found
}

func isWholeMP4(data []byte) bool {
	// The box moov describes the tracks, and mdat has their data. Anything else that overruns is a tag or junk.
	_, overrun := readBoxes(data)
	return overrun.name != "mdat" && len(findBoxes(data, "moov")) > 0 && len(findBoxes(data, "mdat")) > 0
}

// checkMP4 looks at the codec of the first sound track.
func checkMP4(data []byte) error {
	if !isWholeMP4(data) {
		return ErrTruncated
	}
	for _, media := range findBoxes(data, "moov", "trak", "mdia") {
		handlers := findBoxes(media, "hdlr")
		if len(handlers) == 0 || !hasAt(handlers[0], 8, "soun") {
			continue
		}
		// After a version and a count comes a box that is named after the codec.
		const codecStart, codecEnd = 12, 16
		descriptions := findBoxes(media, "minf", "stbl", "stsd")
		if len(descriptions) == 0 || len(descriptions[0]) < codecEnd {
			return malformed("MP4")
		}
		if hasAt(descriptions[0], codecStart, "mp4a", "Opus", "fLaC", ".mp3") {
			return nil
		}
		codec := string(descriptions[0][codecStart:codecEnd])
		return unsupportedCodec("an MP4", cmp.Or(otherMP4Codecs[codec], strconv.Quote(codec)))
	}
	return errors.New("an MP4 file with no sound track")
}
