// Package sound recognises sound files by their content, and makes them fit for a browser's decodeAudioData.
//
// A file that browsers decode is left as it is, and only its framing is read. One whose samples are plain or in
// ADPCM, but which browsers do not decode, is converted to a WAV file that sounds the same. Anything else is an
// error, and so is a file that has no samples, or fewer than its framing promises. The text of an error is a phrase
// for what was found, such as "a web page".
//
// Compressed audio is never decoded. So damage inside it goes unnoticed, and so does a lost end where the framing
// gives no length in bytes, as in FLAC and AAC.
package sound

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// Errors to test for with errors.Is.
var (
	ErrEmpty     = errors.New("a file with no sound in it")
	ErrTruncated = errors.New("a file that is cut short")
)

const webmSignature = "\x1a\x45\xdf\xa3"

// A File is a sound that a browser can be given. It refers to the bytes that Open was given, which must not change.
type File struct {
	// MediaType is that of the bytes which Playable returns.
	MediaType string
	// Memory is how many bytes Playable allocates.
	Memory int64

	// Exactly one of these is set: the bytes to ship, or the samples to write a WAV file of.
	ready   []byte
	samples *samples
}

// Playable returns a file that browsers decode.
func (f *File) Playable() []byte {
	if f.samples != nil {
		return f.samples.toWAV()
	}
	return f.ready
}

// Open recognises a sound, whatever its file is called.
func Open(data []byte) (*File, error) {
	// Taggers put ID3 before files of every kind. It is dropped from those that browsers know by their first bytes.
	content, err := skipID3(data)
	if err != nil {
		return nil, err
	}
	switch {
	case len(content) == 0:
		return nil, ErrEmpty
	case hasAt(content, 8, "WAVE") && hasAt(content, 0, "RIFF", "RIFX", "RF64"):
		return openWAV(content)
	case hasAt(content, 0, "FORM") && hasAt(content, 8, "AIFF", "AIFC"):
		return openAIFF(content)
	case hasAt(content, 0, oggSignature):
		return unchanged(content, "audio/ogg", checkOgg(content))
	case hasAt(content, 0, flacSignature):
		return unchanged(data, "audio/flac", checkFLAC(content))
	case hasAt(content, 4, "ftyp"):
		return unchanged(content, "audio/mp4", checkMP4(content))
	case hasAt(content, 0, webmSignature):
		return unchanged(content, "audio/webm", checkWebM(content))
	}
	if name := otherFormat(content); name != "" {
		return nil, errors.New(name)
	}
	return openFrames(data, content)
}

// unchanged returns a file that ships as it is, unless its check has failed.
func unchanged(data []byte, mediaType string, fault error) (*File, error) {
	if fault != nil {
		return nil, fault
	}
	return &File{MediaType: mediaType, ready: data}, nil
}

// hasAt reports whether data has one of the texts at an offset.
func hasAt(data []byte, offset int, texts ...string) bool {
	for _, text := range texts {
		if offset <= len(data) && bytes.HasPrefix(data[offset:], []byte(text)) {
			return true
		}
	}
	return false
}

// skipID3 returns what follows the ID3v2 tags at the start of a file.
func skipID3(data []byte) ([]byte, error) {
	const headerSize, hasFooter = 10, 0x10
	for hasAt(data, 0, "ID3") && len(data) >= headerSize {
		size := 0
		for _, digit := range data[6:headerSize] {
			size = size<<7 | int(digit&0x7f)
		}
		if data[5]&hasFooter != 0 {
			size += headerSize
		}
		if headerSize+size > len(data) {
			return nil, ErrTruncated
		}
		data = data[headerSize+size:]
	}
	return data, nil
}

// otherFormats names files that turn up under the name of a sound. No signature here starts another.
var otherFormats = map[string]string{
	"MThd":             "a MIDI file, which holds notes and no sound",
	"\x30\x26\xb2\x75": "a Windows Media file",
	"caff":             "a Core Audio file",
	".snd":             "a Sun AU file",
	"riff":             "a Wave64 file",
	"wvpk":             "a WavPack file",
	"#!AMR":            "an AMR file",
	"\x0b\x77":         "a Dolby AC-3 file",
	"FLV\x01":          "a Flash video",
	"RIFF":             "a RIFF file that is not a WAV file",
	"PK\x03\x04":       "a ZIP archive",
}

// otherFormat names a file that is no sound for a browser, or returns "". It spares the search for MP3 frames,
// which some of these have inside them.
func otherFormat(data []byte) string {
	for signature, name := range otherFormats {
		if hasAt(data, 0, signature) {
			return name
		}
	}
	if strings.HasPrefix(http.DetectContentType(data), "text/html") {
		return "a web page"
	}
	return ""
}

func unknownFormat(data []byte) error {
	return fmt.Errorf("a file of an unknown kind that starts with %q", data[:min(len(data), 16)])
}

func unsupportedCodec(container, codec string) error {
	return fmt.Errorf("%s file whose sound is coded as %s", container, codec)
}

func malformed(container string) error { return fmt.Errorf("a malformed %s file", container) }
