package kind

import (
	"errors"
	"fmt"
	"strings"

	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// MaxTextureSide is the most texels along a side that the engine uploads.
const MaxTextureSide = 16384

// texelBytes covers the uncompressed formats whose size can be checked.
var texelBytes = map[string]int{
	"r8unorm": 1, "rg8unorm": 2, "rgba8unorm": 4, "rgba8unorm-srgb": 4, "bgra8unorm": 4, "bgra8unorm-srgb": 4,
	"r16float": 2, "rg16float": 4, "rgba16float": 8, "r32float": 4, "rg32float": 8, "rgba32float": 16,
}

type textureExtent struct {
	width, height, layers, depth, levels int
}

func checkTexture(s *subject) {
	keys := []string{"body", "atlas"}
	if s.studio && len(s.Artifacts) > 0 {
		keys = append(keys, s.Artifacts[0].Key)
	}
	body := s.needArtifact(keys...)
	space := s.OneOf(s.Payload.Get("colorSpace"), "srgb", "linear")
	if body == nil {
		return
	}
	if body.Codec.Name == "basis" {
		s.basisTexture(body, space)
		return
	}
	format := s.Text(s.Payload.Get("format"))
	if space != "" && (s.studio || strings.HasPrefix(format, "rgba8")) {
		s.Need(strings.HasSuffix(format, "-srgb") == (space == "srgb"), s.Payload.Get("format"), "a format that ends in -srgb exactly when colorSpace is srgb")
	}
	shaped, sized := s.Payload.Get("shape").Exists(), s.Payload.Get("width").Exists()
	switch {
	case s.studio && shaped && !sized:
		s.otherEra(s.Payload.Get("width"), "width and height", "replace shape and mips with width, height and mipmap")
	case !s.studio && sized && !shaped:
		s.otherEra(s.Payload.Get("shape"), "shape and mips", "replace width, height and mipmap with shape and mips")
	case s.studio:
		s.texels(body, format, s.flatExtent(s.Payload))
	default:
		s.texels(body, format, s.shapedExtent())
	}
}

func (s *subject) flatExtent(v jsondoc.Value) textureExtent {
	extent := textureExtent{layers: 1, depth: 1, levels: 1}
	extent.width, _ = s.Integer(v.Get("width"), 1, MaxTextureSide)
	extent.height, _ = s.Integer(v.Get("height"), 1, MaxTextureSide)
	return extent
}

func (s *subject) shapedExtent() textureExtent {
	shape, mips := s.Payload.Get("shape"), s.Payload.Get("mips")
	if !s.Object(shape) || !s.Object(mips) {
		return textureExtent{}
	}
	dimension := s.OneOf(shape.Get("viewDimension"), "2d", "2d-array", "3d")
	extent := s.flatExtent(shape.Get("extent"))
	third := func(key, of string, size *int) {
		if v := shape.Get("extent").Get(key); dimension == of {
			*size, _ = s.Integer(v, 1, MaxTextureSide)
		} else {
			s.Need(!v.Exists(), v, "no "+key+" outside a "+of+" texture")
		}
	}
	third("layers", "2d-array", &extent.layers)
	third("depth", "3d", &extent.depth)
	if s.OneOf(mips.Get("kind"), "none", "generate", "packed") == "packed" {
		extent.levels, _ = s.Integer(mips.Get("levelCount"), 1, 15)
	}
	return extent
}

// texels tests that an artifact is as long as its extent says.
func (s *subject) texels(body *pack.Artifact, format string, e textureExtent) {
	size := 0
	for level := range e.levels {
		size += max(e.width>>level, 1) * max(e.height>>level, 1) * max(e.depth>>level, 1) * e.layers * texelBytes[format]
	}
	if valid := e.width*e.height*e.depth > 0; valid && size > 0 && size != len(body.Data) {
		s.fault(s.Payload, fmt.Sprintf("%d bytes of %s texels in artifact %q", size, format, body.Key), fmt.Sprint(len(body.Data)),
			"correct the size or the format; import a PNG or JPEG through a sidecar")
	}
}

// BasisProfiles gives the assetCodec.profile of each encoding.
var BasisProfiles = map[ktx2.Model]string{ktx2.ETC1S: "etc1s", ktx2.UASTC: "uastc-ldr", ktx2.UASTCHDR: "uastc-hdr"}

func (s *subject) basisTexture(body *pack.Artifact, space string) {
	switch codec := body.Codec; {
	case !pack.Among("etc1s|uastc|uastc-ldr|uastc-hdr", codec.Profile):
		s.fault(s.Payload, "a Basis profile of etc1s, uastc, uastc-ldr or uastc-hdr", jsondoc.Quote(codec.Profile), "correct assetCodec.profile")
	case codec.Container == "basis" && s.studio:
		s.fault(s.Payload, "a KTX2 file", "a .basis file", s.otherEraHint("encode it as KTX2"))
	case codec.Container == "basis":
	default:
		body.Codec.Container = "ktx2" // without it the current loader does not transcode
		s.ktx2Texture(body, space)
	}
}

func (s *subject) ktx2Texture(body *pack.Artifact, space string) {
	switch file, err := ktx2.Open(body.Data); {
	case errors.Is(err, ktx2.ErrUnsupported): // such as an array, which the engine's transcoder may take
	case err != nil:
		s.fault(s.Payload, "a KTX2 file in the artifact", err.Error(), "encode the texture again")
	case (file.Model == ktx2.UASTCHDR) != (body.Codec.Profile == BasisProfiles[ktx2.UASTCHDR]):
		s.fault(s.Payload, "the profile "+BasisProfiles[file.Model]+", as the KTX2 file has", jsondoc.Quote(body.Codec.Profile), "correct assetCodec.profile")
	case space != "" && !s.studio:
		s.Need(file.SRGB == (space == "srgb"), s.Payload.Get("colorSpace"), "the colour space of the KTX2 file's transfer function")
	}
}

func checkEquirect(s *subject) {
	format := s.OneOf(s.Payload.Get("format"), "rgba16float", "rgba32float")
	s.OneOf(s.Payload.Get("colorSpace"), "linear")
	if body := s.needArtifact("body"); body != nil {
		s.texels(body, format, s.flatExtent(s.Payload))
	}
}
