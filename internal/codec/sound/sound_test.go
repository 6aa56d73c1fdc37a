package sound

import (
	"errors"
	"math"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// expectShips checks the file that a source becomes.
func expectShips(t *testing.T, source, mediaType, want string) {
	t.Helper()
	file, err := Open([]byte(source))
	if err != nil {
		t.Errorf("refused: %v", err)
		return
	}
	if got := string(file.Playable()); got != want || file.MediaType != mediaType {
		t.Errorf("got %s %.120q, want %s %.120q", file.MediaType, got, mediaType, want)
	}
}

func TestWhatBrowsersDecodeIsUnchanged(t *testing.T) {
	unchanged := func(mediaType, source string) {
		t.Helper()
		expectShips(t, source, mediaType, source)
	}
	samples := strings.Repeat("\x01\x02", 12)
	unchanged("audio/wav", Sound("odd"))
	unchanged("audio/wav", format{tag: tagPCM, channels: 2, blockSize: 6, bits: 24}.extensible(24).file(samples))
	unchanged("audio/wav", format{tag: tagFloat, channels: 1, blockSize: 4, bits: 32}.file(samples))
	unchanged("audio/wav", format{tag: tagMuLaw, channels: 1, blockSize: 1, bits: 8}.file(samples))
	unchanged("audio/wav", wav(RIFFChunk("LIST", "odd")+"\x00", mono16.chunk(), RIFFChunk("data", samples)))
	for _, wrongSize := range []uint32{0, uint32(len(samples) + 44), 0x7ffff000, math.MaxUint32} {
		unchanged("audio/wav", wav(mono16.chunk(), "data"+little(wrongSize)+samples))
	}

	unchanged("audio/mpeg", id3Tag+mp3WithSize(3)+"TAG")
	unchanged("audio/mpeg", mp3WithSize(100))
	unchanged("audio/mpeg", mp3At128k+mp3At128k+mp3At128k[:99])
	unchanged("audio/aac", aacInADTS+aacInADTS)
	unchanged("audio/flac", id3Tag+flacStart+"\xff\xf8")
	unchanged("audio/ogg", page(0, "\x01vorbis")+page(480, "samples")+"TAG")
	unchanged("audio/ogg", page(0, "OpusHead")+page(480, "samples"))
	unchanged("audio/mp4", mp4(mp4Track("vide", "avc1")+mp4Track("soun", "mp4a"))+"TAG and more")
	unchanged("audio/webm", webM("V_VP9", "A_OPUS"))
}

func TestWrappingIsRemoved(t *testing.T) {
	mp3 := strings.Repeat(mp3At128k, 6)
	expectShips(t, format{tag: tagMP3, channels: 2, blockSize: 1}.file(mp3), "audio/mpeg", mp3)
	expectShips(t, id3Tag+"\x00\xff\xfb\x90junk"+mp3, "audio/mpeg", mp3)
	expectShips(t, id3Tag+webM("A_VORBIS"), "audio/webm", webM("A_VORBIS"))
}

// The samples that this test wants are those that SoX decodes.
func TestADPCMBecomesPCM(t *testing.T) {
	stereo := format{tag: tagPCM, channels: 2, blockSize: 4, bits: 16}
	fromIMA := little([]int16{
		100, 32000, 106, 32767, 137, 32767, 69, -28669, 119, -32768, 37, -32768, 4, -4099, 114, -375, 128, -3760,
	})
	fromMicrosoft := little([]int16{100, -15000, 110, -20000, 140, -32768, 153, 20370, 278, 32767, 99, -15849})
	expectShips(t, ima.file(imaBlock+imaBlock), "audio/wav", stereo.file(fromIMA+fromIMA))
	expectShips(t, microsoft.file(microsoftBlock), "audio/wav", stereo.file(fromMicrosoft))

	shortLastBlock := microsoft.file(microsoftBlock + microsoftBlock[:15])
	expectShips(t, shortLastBlock, "audio/wav", stereo.file(fromMicrosoft+fromMicrosoft[:3*4]))

	// Only a stated length that ends in the last block is believed.
	for stated, frames := range map[uint32]int{11: 11, 4: 18, 99: 18} {
		source := wav(ima.chunk(), RIFFChunk("fact", little(stated)), RIFFChunk("data", imaBlock+imaBlock))
		expectShips(t, source, "audio/wav", stereo.file((fromIMA + fromIMA)[:4*frames]))
	}
}

func TestPlainSamplesAreRewritten(t *testing.T) {
	converts := func(source string, want format, data string) {
		t.Helper()
		expectShips(t, source, "audio/wav", want.file(data))
	}
	mono := func(tag, bits uint16) format { return format{tag: tag, channels: 1, blockSize: bits / 8, bits: bits} }
	doubles, singles := []float64{0.25, -1, math.NaN()}, little([]float32{0.25, -1, 0})
	converts(mono(tagFloat, 64).file(little(doubles)), mono(tagFloat, 32), singles)
	converts(mono(tagPCM, 64).file("lowsHIGH"), mono(tagPCM, 32), "HIGH")
	converts(mono(tagPCM, 32).extensible(24).file("\x00abc"), mono(tagPCM, 32), "\x00abc")
	converts(format{tag: tagPCM, channels: 1, bits: 12}.file("\x10a\x20b"), mono16, "\x10a\x20b")

	data := RIFFChunk("data", "abcd")
	converts(wav(data, mono16.chunk()), mono16, "abcd")
	converts(wav(mono16.chunk(), RIFFChunk("LIST", "odd"), data), mono16, "abcd")
	sizes := RIFFChunk("ds64", little([]uint64{0, 4, 2}))
	converts("RF64\xff\xff\xff\xffWAVE"+sizes+mono16.chunk()+"data\xff\xff\xff\xffabcdmore", mono16, "abcd")
	bigFormat := bigChunk("fmt ", big([]uint16{tagPCM, 1}, []uint32{8000, 16000}, []uint16{2, 16}))
	converts(bigChunk("RIFX", "WAVE"+bigFormat+bigChunk("data", "badc")), mono16, "abcd")

	converts(aiff("", 2, 24, "cbafedmore"), mono(tagPCM, 24), "abcdef")
	converts(aiff("", 2, 8, "\x00\xff"), mono(tagPCM, 8), "\x80\x7f")
	converts(aiff("sowt", 2, 16, "abcd"), mono16, "abcd")
	converts(aiff("ulaw", 2, 16, "ab"), mono(tagMuLaw, 8), "ab")
	converts(aiff("FL64", 3, 64, big(doubles)), mono(tagFloat, 32), singles)
}

func TestRefusalsNameTheirCause(t *testing.T) {
	refuses := func(source, want string) {
		t.Helper()
		if _, err := Open([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	for _, empty := range []string{"", id3Tag, mono16.file(""), mono16.file("x"), flacStart, page(0, "OpusHead")} {
		refuses(empty, "no sound in it")
	}
	refuses("\n <!DOCTYPE html><title>Not found</title>", "a web page")
	refuses(`{"error": 404}`, `an unknown kind that starts with "{\"error\": 404}"`)
	refuses("MThd\x00\x00\x00\x06", "MIDI")
	refuses(RIFFChunk("RIFF", "AVI "+strings.Repeat(mp3At128k, 9)), "not a WAV file")
	refuses(mp2At128k+mp2At128k, "MP2")

	refuses(format{tag: 0x31, channels: 1}.file("data"), "coded as GSM")
	refuses(format{tag: 0x1234, channels: 1}.extensible(0).file("data"), "coded as format 0x1234")
	refuses(format{tag: tagIMAADPCM, channels: 1, bits: 3}.file("data"), "3-bit ADPCM")
	refuses(format{tag: tagPCM, channels: 1, blockSize: 4, bits: 24}.file("data"), "24-bit samples in frames of 4")
	refuses(format{tag: tagPCM, channels: 33, bits: 8}.file("data"), "33 channels")
	refuses(strings.Replace(mono16.file("data"), little(uint32(8000)), little(uint32(2999)), 1), "2999 Hz")
	refuses(microsoft.file("\x07"+microsoftBlock[1:]), "malformed WAV")
	refuses(aiff("ima4", 1, 16, "data"), `coded as "ima4"`)

	refuses(page(0, "Speex   ")+page(160, "samples"), "no Vorbis, Opus or FLAC")
	refuses(mp4(mp4Track("soun", "alac")), "Apple Lossless")
	refuses(mp4(mp4Track("vide", "avc1")), "no sound track")
	refuses(webM("A_AC3"), `coded as "A_AC3"`)
	refuses(webM("V_VP9"), "no sound track")
}

// wholeFiles are those whose framing shows any cut of their second half.
var wholeFiles = []string{
	mono16.file(strings.Repeat("samples.", 99)),
	aiff("", 400, 16, strings.Repeat("samples.", 100)),
	mp3WithSize(3),
	page(0, "\x01vorbis") + page(480, strings.Repeat("samples.", 20)),
	mp4(mp4Track("soun", "mp4a")),
	webM("A_OPUS"),
}

func TestAFileCutShortIsRefused(t *testing.T) {
	for _, file := range wholeFiles {
		for _, length := range []int{len(file) / 2, len(file) * 9 / 10} {
			if _, err := Open([]byte(file[:length])); !errors.Is(err, ErrTruncated) {
				t.Errorf("the first %d bytes of %.12q gave %v", length, file, err)
			}
		}
	}
}

// FuzzOpen checks that whatever ships would ship unchanged if it were a source.
func FuzzOpen(f *testing.F) {
	for _, file := range wholeFiles {
		f.Add([]byte(file))
	}
	f.Add([]byte(ima.file(imaBlock)))
	f.Add([]byte(microsoft.file(microsoftBlock)))
	f.Add([]byte(mono16.extensible(12).file("abcd")))
	f.Add([]byte(id3Tag + flacStart + "\xff\xf8"))
	f.Add([]byte(aacInADTS + aacInADTS))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Open(data)
		if err != nil {
			return
		}
		playable := string(file.Playable())
		if file.Memory != 0 && file.Memory != int64(len(playable)) {
			t.Errorf("%d bytes, and an estimate of %d", len(playable), file.Memory)
		}
		expectShips(t, playable, file.MediaType, playable)
	})
}
