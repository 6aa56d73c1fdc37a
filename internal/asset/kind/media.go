package kind

import (
	"regexp"
	"strings"

	"github.com/packcook/packcook/pack/jsondoc"
)

var (
	urlScheme   = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`)
	webURL      = regexp.MustCompile(`^(?i)https?://[^/]`)
	unsafeInURL = regexp.MustCompile(`^//|[\s\x00-\x1f\x7f]`)
)

func checkVideo(s *subject) {
	v := s.Payload.Get("url")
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
	switch written := s.Payload.Get("mediaType"); {
	case !written.Exists():
		s.Payload.Add("mediaType", jsondoc.Quote(source.MediaType))
	case !s.studio:
		s.Need(written.Text() == source.MediaType, written, "the media type of the source artifact")
	}
}

func produceAudio(p *production) {
	if data := p.bulk("bytes"); data != nil {
		p.ship("source", p.source.Text("mediaType"), "browser-audio", data)
	}
}
