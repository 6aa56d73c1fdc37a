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
	if url := s.Text(v); url != "" && !s.studio {
		s.Need(!unsafeInURL.MatchString(url) && (webURL.MatchString(url) || !urlScheme.MatchString(url)), v,
			"an http, https or relative URL with no white space")
	}
}

func checkAudio(s *subject) {
	source := s.needArtifact("source")
	if source == nil {
		return
	}
	subtype, isAudio := strings.CutPrefix(source.MediaType, "audio/")
	if !isAudio || subtype == "" || !s.studio && strings.Contains(subtype, ";") {
		s.fault(s.Payload, "a source artifact of type audio/<subtype>", jsondoc.Quote(source.MediaType), "")
	}
	if len(source.Data) == 0 {
		s.fault(s.Payload, "sound in the source artifact", "an empty file", "")
	}
	if written := s.Payload.Get("mediaType"); !written.Exists() {
		s.Payload.Add("mediaType", jsondoc.Quote(source.MediaType))
	} else if !s.studio {
		s.Need(written.Text() == source.MediaType, written, "the media type of the source artifact")
	}
}
