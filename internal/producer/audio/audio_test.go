package audio_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/producer/audio"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

const webPage = "<!doctype html><title>Not found</title>"

// build cooks one source, and returns the output folder and the diagnostics.
func build(t *testing.T, name, source string, sidecar Object) (out, diagnostics string) {
	dir := t.TempDir()
	Files{"assets/" + name: source, "assets/" + name + ".meta.json": Sidecar(1, "audio", "audio", sidecar)}.Write(dir)
	result := Must(cook.Build(context.Background(), cook.Options{Project: dir, Producers: standard.Producers()}))
	return filepath.Join(dir, "dist"), result.Diagnostics.Text()
}

func TestTheContentGivesTheMediaType(t *testing.T) {
	for _, name := range []string{"beep.mp3", "beep.bin"} {
		out, _ := build(t, name, Sound("beep"), nil)
		asset := Load(t, out)[GUID(1)]
		want := Object{
			"payload":   Object{"mediaType": "audio/wav"},
			"artifacts": Object{"source": Object{"mediaType": "audio/wav"}},
		}
		if !Near(asset.Entry, want, 0) || string(asset.Artifacts["source"]) != Sound("beep") {
			t.Errorf("%s ships as %v", name, asset.Entry)
		}
	}
}

func TestADPCMShipsAsPCM(t *testing.T) {
	// The file is mono IMA ADPCM at 8000 Hz. Its one block has only a header, with the sample 0x1234.
	format := RIFFChunk("fmt ", "\x11\x00\x01\x00\x40\x1f\x00\x00\x00\x00\x00\x00\x04\x00\x04\x00")
	out, _ := build(t, "old.wav", RIFFChunk("RIFF", "WAVE"+format+RIFFChunk("data", "\x34\x12\x00\x00")), nil)

	pcm := RIFFChunk("fmt ", "\x01\x00\x01\x00\x40\x1f\x00\x00\x80\x3e\x00\x00\x02\x00\x10\x00")
	want := RIFFChunk("RIFF", "WAVE"+pcm+RIFFChunk("data", "\x34\x12"))
	if got := Load(t, out)[GUID(1)].Artifacts["source"]; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAWebPageIsRefused(t *testing.T) {
	_, got := build(t, "song.mp3", webPage, nil)
	if !strings.Contains(got, "song.mp3 cannot ship as a sound: found a web page [source-validation-failed]") {
		t.Error(got)
	}
	if _, err := (audio.Producer{}).Outline("song.mp3", []byte(webPage)); err == nil {
		t.Error("it would get a sidecar")
	}
}

func TestAMisspelledSettingIsRefused(t *testing.T) {
	_, got := build(t, "beep.wav", Sound("beep"), Object{"importSettings": Object{"playbak": "buffer"}})
	if !strings.Contains(got, `did you mean "playback"`) {
		t.Error(got)
	}
}

func TestAStreamHasADigestForEachSecond(t *testing.T) {
	// The file is stereo 16-bit PCM at 8000 Hz.
	format := RIFFChunk("fmt ", "\x01\x00\x02\x00\x40\x1f\x00\x00\x00\x7d\x00\x00\x04\x00\x10\x00")
	first, rest := strings.Repeat("abcd", 8000), strings.Repeat("efgh", 100)
	// The runtime looks no further than 1 MiB for the samples, so a file with a larger cover picture is written anew.
	for tagBytes, offset := range map[int]int{10: 62, 2 << 20: 44} {
		tag := RIFFChunk("id3 ", strings.Repeat("t", tagBytes))
		file := RIFFChunk("RIFF", "WAVE"+format+tag+RIFFChunk("data", first+rest)+RIFFChunk("LIST", "INFO"))
		out, _ := build(t, "theme.wav", file, Object{"importSettings": Object{"playback": "stream"}})
		asset := Load(t, out)[GUID(1)]
		want := Object{
			"payload": Object{"stream": Object{
				"format": "wav-pcm16/1", "sampleRate": 8000, "channels": 2, "frames": 8100, "chunkFrames": 8000,
				"dataOffset": offset, "hashes": []string{SHA256(first), SHA256(rest)},
			}},
			"artifacts": Object{"source": Object{"delivery": "stream", "assetCodec": Object{"name": "forgeax-pcm16-stream"}}},
		}
		if !Near(asset.Entry, want, 0) || !strings.HasPrefix(string(asset.Artifacts["source"][offset:]), first+rest) {
			t.Error(asset.Entry)
		}
	}
}

func TestOnlyPCM16IsStreamed(t *testing.T) {
	refusals := map[string]string{"stream": "found samples of 8 bits", "streamed": `"buffer" or "stream"`}
	for playback, want := range refusals {
		_, got := build(t, "beep.wav", Sound("beep"), Object{"importSettings": Object{"playback": playback}})
		if !strings.Contains(got, want) {
			t.Error(got)
		}
	}
}
