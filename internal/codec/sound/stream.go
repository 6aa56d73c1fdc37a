package sound

// This file is for media that a browser plays while it downloads.

import (
	"errors"
	"fmt"
)

// Container returns "mp4", "webm" or "ogg" for a file in one of the containers that sound and video share.
// It does not look at the tracks.
func Container(data []byte) (string, error) {
	switch {
	case hasAt(data, 4, "ftyp") && !isWholeMP4(data):
		return "", ErrTruncated
	case hasAt(data, 4, "ftyp"):
		return "mp4", nil
	case hasAt(data, 0, webmSignature):
		return "webm", nil
	case hasAt(data, 0, oggSignature):
		return "ogg", nil
	}
	if name := otherFormat(data); name != "" {
		return "", errors.New(name)
	}
	return "", unknownFormat(data)
}

// A PCM16 is a WAV file of 16-bit samples, and where those lie in it.
type PCM16 struct {
	File           []byte
	Channels, Rate int
	// Samples is the part of File that starts at Offset, in whole frames.
	Samples []byte
	Offset  int
}

// OpenPCM16 takes what File.Playable returned. If the samples start after mostOffset, the file is written anew.
func OpenPCM16(file []byte, mostOffset int) (*PCM16, error) {
	if !hasAt(file, 0, "RIFF") {
		return nil, errors.New("a compressed sound")
	}
	w, err := readWAV(file)
	if err != nil {
		return nil, err
	}
	if w.tag != tagPCM || w.bits != 16 {
		return nil, fmt.Errorf("samples of %d bits, in the WAV format %d", w.bits, w.tag)
	}
	samples := plainSamples(plainCoding{tag: tagPCM, size: 2}, w.channels, w.rate, w.data)
	offset := cap(file) - cap(w.data) // The samples are a slice of the file.
	if offset > mostOffset {
		file = samples.toWAV()
		offset = wavHeaderSize
	}
	pcm := &PCM16{File: file, Channels: w.channels, Rate: w.rate, Offset: offset}
	pcm.Samples = file[offset:][:samples.dataSize()]
	return pcm, nil
}
