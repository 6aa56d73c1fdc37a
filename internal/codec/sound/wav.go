package sound

import (
	"cmp"
	"encoding/binary"
	"fmt"
)

// The format tags of WAV that need more than plain reading.
const (
	tagMicrosoftADPCM = 2
	tagIMAADPCM       = 0x11
	tagMP3            = 0x55
	// tagExtensible says that the real tag is in the extension.
	tagExtensible = 0xfffe
)

// otherWAVCodecs names the commonest of the codecs that are refused.
var otherWAVCodecs = map[int]string{
	0x20:   "Yamaha ADPCM",
	0x22:   "TrueSpeech",
	0x31:   "GSM",
	0x50:   "MP2",
	0xff:   "AAC",
	0x161:  "WMA",
	0x166:  "XMA",
	0x2000: "Dolby AC-3",
}

// A wavFile is what the chunks of a WAV file say.
type wavFile struct {
	order          binary.ByteOrder
	tag            int
	channels, rate int
	// blockSize is the bytes of one frame, or of one block of ADPCM.
	blockSize int
	bits      int
	// extension is the part of the format chunk that depends on the tag.
	extension []byte
	// statedFrames is the length of a compressed sound, or 0 if the file does not give it.
	statedFrames int
	data         []byte
	// unusual marks framing that some browsers do not read, whatever the samples are.
	unusual bool
}

func openWAV(file []byte) (*File, error) {
	w, err := readWAV(file)
	if err != nil {
		return nil, err
	}
	if len(w.data) == 0 {
		return nil, ErrEmpty
	}
	if err := checkLayout(w.channels, w.rate); err != nil {
		return nil, err
	}
	switch w.tag {
	case tagPCM, tagFloat, tagALaw, tagMuLaw:
		return w.openPlain(file)
	case tagIMAADPCM:
		return w.openIMA()
	case tagMicrosoftADPCM:
		return w.openMicrosoft()
	case tagMP3:
		return openFrames(w.data, w.data)
	}
	return nil, unsupportedCodec("a WAV", cmp.Or(otherWAVCodecs[w.tag], fmt.Sprintf("format %#x", w.tag)))
}

func readWAV(file []byte) (*wavFile, error) {
	w := &wavFile{order: binary.LittleEndian, unusual: !hasAt(file, 0, "RIFF")}
	if hasAt(file, 0, "RIFX") {
		w.order = binary.BigEndian
	}
	var format, data chunk
	longDataSize := int64(-1)
	for c := range chunks(file, w.order) {
		switch content := c.content(); {
		case c.name == "fmt ":
			format = c
		case c.name == "data":
			data = c
		case c.name == "fact" && len(content) >= 4:
			w.statedFrames = int(w.order.Uint32(content))
		case c.name == "ds64" && len(content) >= 16:
			longDataSize = int64(w.order.Uint64(content[8:]))
		}
		if format.name != "" && data.name != "" {
			break
		}
	}
	if data.name == "" {
		return nil, ErrTruncated
	}
	if longDataSize >= 0 {
		data.size = longDataSize // RF64 keeps the size in a chunk of its own.
	}
	w.unusual = w.unusual || data.misplaced || len(format.rest) < len(data.rest)
	var err error
	w.data, err = data.soundData(len(file), w.order)
	if err != nil {
		return nil, err
	}
	return w, w.readFormat(format.content())
}

func (w *wavFile) readFormat(format []byte) error {
	const plainSize, extensionStart = 16, 18
	if len(format) < plainSize {
		return malformed("WAV")
	}
	w.tag = int(w.order.Uint16(format))
	w.channels = int(w.order.Uint16(format[2:]))
	w.rate = int(w.order.Uint32(format[4:]))
	w.blockSize = int(w.order.Uint16(format[12:]))
	w.bits = int(w.order.Uint16(format[14:]))
	w.extension = format[min(extensionStart, len(format)):]
	if w.tag != tagExtensible {
		return nil
	}

	// The extension has the bits that are in use, a mask of loudspeakers, and a GUID that starts with the real tag.
	if len(w.extension) < 8 {
		return malformed("WAV")
	}
	w.tag = int(w.order.Uint16(w.extension[6:]))
	bitsInUse := int(w.order.Uint16(w.extension))
	w.unusual = w.unusual || (bitsInUse != 0 && bitsInUse != w.bits)
	return nil
}

// openPlain ships the file as it is if browsers read it, and otherwise writes its samples anew.
func (w *wavFile) openPlain(file []byte) (*File, error) {
	coding := plainCoding{tag: w.tag, size: (w.bits + 7) / 8, bigEndian: w.order == binary.BigEndian}
	frameSize := coding.size * w.channels
	// Writers disagree on where a sample lies within a larger slot, so such a file has no one meaning.
	inLargerSlots := w.blockSize == (coding.size+1)*w.channels && coding.size > 1
	if !coding.valid() || inLargerSlots {
		return nil, fmt.Errorf("a WAV file with %d-bit samples in frames of %d bytes", w.bits, w.blockSize)
	}
	s := plainSamples(coding, w.channels, w.rate, w.data)
	if w.unusual || s.frames == 0 || w.bits != 8*s.sampleSize || w.blockSize != frameSize {
		return s.converted()
	}
	return unchanged(file, "audio/wav", nil)
}
