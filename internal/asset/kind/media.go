package kind

import (
	"regexp"
	"strings"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

var (
	urlScheme   = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`)
	webURL      = regexp.MustCompile(`^(?i)https?://[^/]`)
	unsafeInURL = regexp.MustCompile(`^//|[\s\x00-\x1f\x7f]`)
)

func checkVideo(s *subject) {
	v := s.Payload.Get("url")
	if source := s.Artifact("source"); source != nil && !v.Exists() && !s.studio {
		if !source.Stream {
			s.fault(s.Payload, "a url, or a source artifact that is streamed", "neither", `set its delivery to "stream"`)
		}
		return
	}
	url := s.Text(v)
	if url == "" || s.studio {
		return
	}
	isWebOrRelative := webURL.MatchString(url) || !urlScheme.MatchString(url)
	s.Need(isWebOrRelative && !unsafeInURL.MatchString(url), v, "an http, https or relative URL with no white space")
}

func checkAudio(s *subject) {
	source := s.needArtifact("source")
	if source == nil {
		return
	}
	subtype, isAudio := strings.CutPrefix(source.MediaType, "audio/")
	hasParameters := strings.Contains(subtype, ";")
	if !isAudio || subtype == "" || hasParameters && !s.studio {
		s.fault(s.Payload, "a source artifact of type audio/<subtype>", jsondoc.Quote(source.MediaType), "")
	}
	if len(source.Data) == 0 {
		s.fault(s.Payload, "sound in the source artifact", "an empty file", "")
	}
	if s.Payload.Get("stream").Exists() || source.Stream {
		s.audioStream(source)
	}
	switch written := s.Payload.Get("mediaType"); {
	case !written.Exists():
		s.Payload.Add("mediaType", jsondoc.Quote(source.MediaType))
	case !s.studio:
		s.Need(written.Text() == source.MediaType, written, "the media type of the source artifact")
	}
}

// What the runtime demands of a sound that it streams.
const (
	StreamFormat     = "wav-pcm16/1"
	MinStreamRate    = 8000
	MaxStreamRate    = 96000
	MaxStreamSeconds = 16384
	// MaxStreamOffset is the furthest into its file that the first sample may lie.
	MaxStreamOffset = 1 << 20
)

// StreamCodec is that of a streamed sound's artifact.
var StreamCodec = pack.Codec{Name: "forgeax-pcm16-stream", Version: "1"}

// audioStream tests the index by which the runtime fetches a sound in parts.
func (s *subject) audioStream(source *pack.Artifact) {
	index := s.Payload.Get("stream")
	if !s.Closed(index, "format", "sampleRate", "channels", "frames", "dataOffset", "chunkFrames", "hashes") {
		return
	}
	if !source.Stream || source.Codec != StreamCodec || source.MediaType != "audio/wav" {
		const hint = `import the sound through a sidecar, with playback set to "stream"`
		s.fault(index, "a streamed WAV artifact with the codec "+StreamCodec.Name, "another artifact", hint)
	}
	const wavHeaderBytes, sampleBytes = 44, 2
	s.OneOf(index.Get("format"), StreamFormat)
	rate, hasRate := s.Integer(index.Get("sampleRate"), MinStreamRate, MaxStreamRate)
	channels, hasChannels := s.Integer(index.Get("channels"), 1, 2)
	offset, hasOffset := s.Integer(index.Get("dataOffset"), wavHeaderBytes, MaxStreamOffset)
	if !hasRate || !hasChannels || !hasOffset {
		return
	}
	s.Integer(index.Get("chunkFrames"), rate, rate)
	storedFrames := (len(source.Data) - offset) / (channels * sampleBytes)
	if frames, ok := s.Integer(index.Get("frames"), 1, min(storedFrames, MaxStreamSeconds*rate)); ok {
		seconds := (frames + rate - 1) / rate
		s.Need(index.Get("hashes").Len() == seconds, index.Get("hashes"), "one digest for each second")
	}
}

func produceAudio(p *production) {
	if data := p.bulk("bytes"); data != nil {
		p.ship("source", p.source.Text("mediaType"), "browser-audio", data)
	}
}
