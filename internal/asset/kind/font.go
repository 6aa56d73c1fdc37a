package kind

import (
	"strconv"

	"github.com/packcook/packcook/pack/jsondoc"
)

// fontRefFields are the fields in which a font names other assets. A script writes them without the "Guid".
var fontRefFields = []struct{ authored, shipped, kind string }{
	{authored: "atlas", shipped: "atlasGuid", kind: Texture},
	{authored: "sampler", shipped: "samplerGuid", kind: Sampler},
}

func checkFont(s *subject) {
	for _, field := range fontRefFields {
		if written := Obsolete(s.Payload, field.authored, field.shipped); written.Exists() {
			hint := "replace " + field.authored + " with " + field.shipped
			s.fault(written, "the field "+field.shipped, "the field "+field.authored+", as a script writes it", hint)
			continue
		}
		s.requiredRef(s.Payload.Get(field.shipped), field.kind)
	}
	if common := s.Payload.Get("common"); s.Object(common) {
		s.numberFields(common, "lineHeight", "base", "distanceRange", "pxRange", "atlasWidth", "atlasHeight")
	}
	glyphs := s.Payload.Get("glyphs")
	s.Object(glyphs)
	for codePoint, glyph := range glyphs.Members() {
		s.glyph(codePoint, glyph)
	}
}

// glyph is strict because the loaders drop a malformed glyph without a word.
func (s *subject) glyph(codePoint string, glyph jsondoc.Value) {
	const codePointBits = 21
	_, err := strconv.ParseUint(codePoint, 10, codePointBits)
	if !s.Need(err == nil, glyph, "a glyph under its decimal code point") || !s.Object(glyph) {
		return
	}
	s.numberFields(glyph, "advance", "bearingX", "bearingY")
	s.numberFields(glyph.Get("size"), "w", "h")
	s.numberFields(glyph.Get("region"), "x", "y", "w", "h")
}

func produceFont(p *production) {
	for _, field := range fontRefFields {
		if p.source.Has(field.authored) {
			p.source.Set(field.shipped, p.source.Take(field.authored))
		}
		convert(p.source, field.shipped, p.text)
	}
	jsonCopy(p)
}

func raiseFont(r *reading) {
	for _, field := range fontRefFields {
		r.value.Set(field.authored, r.bytes(r.value.Take(field.shipped)))
	}
}
