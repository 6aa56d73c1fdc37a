package sound

import (
	"encoding/binary"
	"errors"
)

const (
	oggSignature  = "OggS"
	flacSignature = "fLaC"
)

// An oggPage is a piece of one of the streams in an Ogg file.
type oggPage struct {
	stream uint32
	// position is how far into its sound the page reaches. It is 0 or less on a page that ends no samples.
	position int64
	content  []byte
}

// cutOggPage returns the page at the start of data and what follows it, or false if data ends first.
func cutOggPage(data []byte) (page oggPage, rest []byte, ok bool) {
	const headerSize = 27
	if len(data) < headerSize {
		return oggPage{}, nil, false
	}
	// The header ends with a count of segments, and is followed by the size of each.
	start := headerSize + int(data[headerSize-1])
	end := start
	for _, size := range data[headerSize:min(start, len(data))] {
		end += int(size)
	}
	if end > len(data) {
		return oggPage{}, nil, false
	}
	page = oggPage{
		stream:   binary.LittleEndian.Uint32(data[14:]),
		position: int64(binary.LittleEndian.Uint64(data[6:])),
		content:  data[start:end],
	}
	return page, data[end:], true
}

// checkOgg looks for a stream of Vorbis, Opus or FLAC that has samples. Bytes after the last page are ignored.
func checkOgg(data []byte) error {
	fault := errors.New("an Ogg file with no Vorbis, Opus or FLAC in it")
	var soundStream uint32
	found := false
	for hasAt(data, 0, oggSignature) {
		page, rest, ok := cutOggPage(data)
		if !ok {
			return ErrTruncated
		}
		data = rest
		switch {
		case !found && hasAt(page.content, 0, "\x01vorbis", "OpusHead", "\x7fFLAC"):
			found = true
			soundStream = page.stream
			fault = ErrEmpty
		case found && page.stream == soundStream && page.position > 0:
			fault = nil
		}
	}
	return fault
}

// checkFLAC walks the blocks of metadata, and looks for a frame after them.
func checkFLAC(data []byte) error {
	const headerSize, isLast, streamInfoSize = 4, 0x80, 34
	blocks := data[len(flacSignature):]
	if len(blocks) < headerSize+streamInfoSize {
		return ErrTruncated
	}
	// The first block describes the stream. It has 20 bits for the sample rate, and then 3 for the channels.
	layout := binary.BigEndian.Uint32(blocks[headerSize+10:])
	if err := checkLayout(1+int(layout>>9&7), int(layout>>12)); err != nil {
		return err
	}
	for last := false; !last; {
		if len(blocks) < headerSize {
			return ErrTruncated
		}
		last = blocks[0]&isLast != 0
		end := headerSize + int(binary.BigEndian.Uint32(blocks)&0xffffff)
		if end > len(blocks) {
			return ErrTruncated
		}
		blocks = blocks[end:]
	}
	if len(blocks) == 0 {
		return ErrEmpty
	}
	return nil
}
