package audio

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/sound"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A streamIndex lets the runtime fetch and verify a sound one second at a time.
type streamIndex struct {
	Format      string   `json:"format"`
	SampleRate  int      `json:"sampleRate"`
	Channels    int      `json:"channels"`
	Frames      int      `json:"frames"`
	DataOffset  int      `json:"dataOffset"`
	ChunkFrames int      `json:"chunkFrames"`
	Hashes      []string `json:"hashes"`
}

// streams reads the setting playback.
func streams(job *producer.Job, importSettings jsondoc.Value) bool {
	playback := importSettings.Get("playback")
	if !playback.Exists() || playback.Text() == "buffer" {
		return false
	}
	if playback.Text() != "stream" {
		const expected = `"buffer" or "stream"`
		job.Checker.Report(pack.Blocking, diag.ImportSettings, playback, expected, playback.Describe(), "correct it")
		return false
	}
	if job.Target == pack.Studio {
		const hint = "build with --target current to stream it"
		fault := pack.Fault(diag.FeatureDropped, playback.Path(), `"buffer"`, playback.Describe(), hint).AsWarning()
		job.Checker.Add(fault.Saying("studio-0.3 cannot stream, so the sound is loaded whole"), playback.Position())
		return false
	}
	return true
}

// asStream turns the artifact of a sound into that of a stream, and returns its index.
func asStream(name string, artifact *pack.Artifact) (*streamIndex, error) {
	pcm, err := sound.OpenPCM16(artifact.Data, kind.MaxStreamOffset)
	if err != nil {
		return nil, notStreamable(name, err.Error())
	}
	const sampleBytes = 2
	frameBytes := sampleBytes * pcm.Channels
	index := &streamIndex{
		Format:      kind.StreamFormat,
		SampleRate:  pcm.Rate,
		Channels:    pcm.Channels,
		Frames:      len(pcm.Samples) / frameBytes,
		DataOffset:  pcm.Offset,
		ChunkFrames: pcm.Rate,
	}
	switch {
	case pcm.Channels > 2 || pcm.Rate < kind.MinStreamRate || pcm.Rate > kind.MaxStreamRate:
		return nil, notStreamable(name, fmt.Sprintf("%d channels at %d Hz", pcm.Channels, pcm.Rate))
	case index.Frames > kind.MaxStreamSeconds*pcm.Rate:
		return nil, notStreamable(name, fmt.Sprintf("%d seconds of sound", index.Frames/pcm.Rate))
	}
	for second := range slices.Chunk(pcm.Samples, pcm.Rate*frameBytes) {
		digest := sha256.Sum256(second)
		index.Hashes = append(index.Hashes, hex.EncodeToString(digest[:]))
	}
	artifact.Data = pcm.File
	artifact.Codec = kind.StreamCodec
	artifact.Stream = true
	return index, nil
}

func notStreamable(name, actual string) error {
	const expected = "16-bit PCM of 1 or 2 channels, at 8,000 to 96,000 Hz, and of at most 16,384 seconds"
	hint := fmt.Sprintf(
		`set playback to "buffer", or convert it: ffmpeg -i %q -c:a pcm_s16le -ac 2 -ar 48000 out.wav`, name)
	fault := pack.Fault(diag.SourceInvalid, name, expected, actual, hint)
	return fault.Saying("%s cannot be streamed: found %s, where the engine needs %s", name, actual, expected)
}
