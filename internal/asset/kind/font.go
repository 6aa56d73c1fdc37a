package kind

import "strconv"

func checkFont(s *subject) {
	if !s.renamed(s.Payload, "atlas", "atlasGuid") {
		s.requiredRef(s.Payload.Get("atlasGuid"), Texture)
	}
	if !s.renamed(s.Payload, "sampler", "samplerGuid") {
		s.requiredRef(s.Payload.Get("samplerGuid"), Sampler)
	}
	if common := s.Payload.Get("common"); s.Object(common) {
		s.numberFields(common, "lineHeight", "base", "distanceRange", "pxRange", "atlasWidth", "atlasHeight")
	}
	glyphs := s.Payload.Get("glyphs")
	s.Object(glyphs)
	for codePoint, glyph := range glyphs.Members() { // the loaders drop a malformed glyph without a word
		_, err := strconv.ParseUint(codePoint, 10, 21)
		if s.Need(err == nil, glyph, "a glyph under its decimal code point") && s.Object(glyph) {
			s.numberFields(glyph, "advance", "bearingX", "bearingY")
			s.numberFields(glyph.Get("size"), "w", "h")
			s.numberFields(glyph.Get("region"), "x", "y", "w", "h")
		}
	}
}
