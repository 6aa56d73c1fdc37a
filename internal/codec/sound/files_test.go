package sound

import (
	"encoding/binary"
	"strings"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// little and big return the bytes of numbers of fixed size, or of slices of them.
func little(values ...any) string { return encode(binary.LittleEndian, values) }
func big(values ...any) string    { return encode(binary.BigEndian, values) }

func encode(order binary.ByteOrder, values []any) string {
	var data []byte
	for _, value := range values {
		data = Must(binary.Append(data, order, value))
	}
	return string(data)
}

func zeros(count int) string { return strings.Repeat("\x00", count) }

// A format is the format chunk of a WAV file at 8000 Hz.
type format struct {
	tag, channels, blockSize, bits uint16
	extension                      string
}

var mono16 = format{tag: tagPCM, channels: 1, blockSize: 2, bits: 16}

func (f format) chunk() string {
	fields := little(f.tag, f.channels, uint32(8000), 8000*uint32(f.blockSize), f.blockSize, f.bits)
	if f.extension != "" {
		fields += little(uint16(len(f.extension))) + f.extension
	}
	return RIFFChunk("fmt ", fields)
}

func (f format) file(data string) string { return wav(f.chunk(), RIFFChunk("data", data)) }

func wav(chunks ...string) string { return RIFFChunk("RIFF", "WAVE"+strings.Join(chunks, "")) }

// extensible returns the format in its extensible form.
func (f format) extensible(bitsInUse uint16) format {
	f.extension = little(bitsInUse, uint32(0), f.tag) + "\x00\x00\x00\x00\x10\x00\x80\x00\x00\xaa\x00\x38\x9b\x71"
	f.tag = tagExtensible
	return f
}

func bigChunk(name, content string) string { return name + big(uint32(len(content))) + content }

// aiff returns a mono file at 8000 Hz. It is AIFF-C if it has a compression.
func aiff(compression string, frames uint32, bits uint16, data string) string {
	form := "AIFF"
	if compression != "" {
		form = "AIFC"
	}
	common := bigChunk("COMM", big(uint16(1), frames, bits)+"\x40\x0b\xfa"+zeros(7)+compression)
	return bigChunk("FORM", form+common+bigChunk("SSND", big(uint32(2), uint32(0))+"--"+data))
}

// The frames and containers below have real framing around content that is never read.
var (
	mp3At128k = "\xff\xfb\x90\x00" + zeros(413)
	mp2At128k = "\xff\xfd\x80\x00" + zeros(413)
	aacInADTS = "\xff\xf1\x50\x80\x02\x9f\xfc" + zeros(13)
	id3Tag    = "ID3\x03\x00\x00\x00\x00\x01\x00" + zeros(128)
	flacStart = "fLaC\x80\x00\x00\x22" + zeros(10) + "\x0a\xc4\x42\xf0" + zeros(20)
)

// mp3WithSize returns three frames, of which the first says that the file has some number of them.
func mp3WithSize(frames uint32) string {
	first := mp3At128k[:36] + "Info" + big(uint32(3), frames, frames*uint32(len(mp3At128k)))
	return first + mp3At128k[len(first):] + mp3At128k + mp3At128k
}

func page(position int64, content string) string {
	return "OggS\x00\x00" + little(position, uint32(7), uint64(0), uint8(1), uint8(len(content))) + content
}

func mp4Box(name, content string) string { return big(uint32(8+len(content))) + name + content }

func mp4Track(handler, codec string) string {
	description := mp4Box("minf", mp4Box("stbl", mp4Box("stsd", zeros(8)+mp4Box(codec, ""))))
	return mp4Box("trak", mp4Box("mdia", mp4Box("hdlr", zeros(8)+handler)+description))
}

func mp4(tracks string) string {
	return mp4Box("ftyp", "M4A ") + mp4Box("moov", tracks) + mp4Box("mdat", "samples")
}

func element(id, content string) string { return id + big(uint16(0x4000+len(content))) + content }

func webM(codecs ...string) string {
	var tracks string
	for _, codec := range codecs {
		tracks += element("\xae", element("\xd7", "\x01")+element("\x86", codec))
	}
	segment := element("\x16\x54\xae\x6b", tracks) + element("\x1f\x43\xb6\x75", "samples")
	return element("\x1a\x45\xdf\xa3", element("\x42\x82", "webm")) + element("\x18\x53\x80\x67", segment)
}

// The blocks of ADPCM are stereo. The second channel of each drives the decoder to its bounds.
var (
	ima      = format{tag: tagIMAADPCM, channels: 2, blockSize: 16, bits: 4, extension: "\x09\x00"}
	imaBlock = little([]int16{100, 10, 32000, 80}) + "\x71\x2f\x9c\x05" + "\x77\xff\x3f\x80"

	microsoft = format{
		tag: tagMicrosoftADPCM, channels: 2, blockSize: 18, bits: 4,
		extension: little([]int16{6, 7, 256, 0, 512, -256, 0, 0, 192, 64, 240, 0, 460, -208, 392, -232}),
	}
	microsoftBlock = "\x01\x05" + little([]int16{20, 3000, 110, -20000, 100, -15000}) + "\x18\xf7\x72\x8d"
)
