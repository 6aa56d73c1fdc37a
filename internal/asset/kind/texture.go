package kind

import (
	"errors"
	"fmt"
	"math/bits"
	"strings"

	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/internal/format/wording"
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

// A textureExtent is a size in texels, with the number of mip levels. A side is 0 after a fault.
type textureExtent struct {
	width, height, layers, depth, levels int
}

func checkTexture(s *subject) {
	keys := []string{"body", "atlas"}
	if s.studio && len(s.Artifacts) > 0 {
		keys = append(keys, s.Artifacts[0].Key) // That loader falls back on the first artifact.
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
	if body.MediaType == ktx2MediaType && ktx2.Is(body.Data) {
		s.plainKTX2(space)
		return
	}
	format := s.Text(s.Payload.Get("format"))
	if space != "" && (s.studio || strings.HasPrefix(format, "rgba8")) {
		agrees := strings.HasSuffix(format, "-srgb") == (space == "srgb")
		s.Need(agrees, s.Payload.Get("format"), "a format that ends in -srgb exactly when colorSpace is srgb")
	}
	shaped := s.Payload.Get("shape").Exists()
	sized := s.Payload.Get("width").Exists()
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

// flatExtent reads a width and a height, which is all that studio-0.3 has.
func (s *subject) flatExtent(v jsondoc.Value) textureExtent {
	extent := textureExtent{layers: 1, depth: 1, levels: 1}
	extent.width, _ = s.Integer(v.Get("width"), 1, MaxTextureSide)
	extent.height, _ = s.Integer(v.Get("height"), 1, MaxTextureSide)
	return extent
}

// shapedExtent reads the shape and the mips of the current target.
func (s *subject) shapedExtent() textureExtent {
	shape := s.Payload.Get("shape")
	mips := s.Payload.Get("mips")
	if !s.Object(shape) || !s.Object(mips) {
		return textureExtent{}
	}
	dimension := s.OneOf(shape.Get("viewDimension"), "2d", "2d-array", "3d")
	extent := s.flatExtent(shape.Get("extent"))
	thirdSide := func(key, onlyOf string) int {
		v := shape.Get("extent").Get(key)
		if dimension != onlyOf {
			s.Need(!v.Exists(), v, "no "+key+" outside a "+onlyOf+" texture")
			return 1
		}
		side, _ := s.Integer(v, 1, MaxTextureSide)
		return side
	}
	extent.layers = thirdSide("layers", "2d-array")
	extent.depth = thirdSide("depth", "3d")
	if s.OneOf(mips.Get("kind"), "none", "generate", "packed") == "packed" {
		extent.levels, _ = s.Integer(mips.Get("levelCount"), 1, bits.Len(MaxTextureSide))
	}
	return extent
}

// texels tests that an artifact is as long as its extent says.
func (s *subject) texels(body *pack.Artifact, format string, e textureExtent) {
	if e.width == 0 || e.height == 0 || e.depth == 0 {
		return
	}
	count := 0
	for level := range e.levels {
		count += max(e.width>>level, 1) * max(e.height>>level, 1) * max(e.depth>>level, 1) * e.layers
	}
	if size := count * texelBytes[format]; size > 0 && size != len(body.Data) {
		const hint = "correct the size or the format; import a PNG or JPEG through a sidecar"
		expected := fmt.Sprintf("%d bytes of %s texels in artifact %q", size, format, body.Key)
		s.fault(s.Payload, expected, fmt.Sprint(len(body.Data)), hint)
	}
}

// BasisProfiles gives the assetCodec.profile of each encoding.
var BasisProfiles = map[ktx2.Model]string{ktx2.ETC1S: "etc1s", ktx2.UASTC: "uastc-ldr", ktx2.UASTCHDR: "uastc-hdr"}

const ktx2MediaType = "image/ktx2"

// plainKTX2 tests a texture whose KTX2 file needs no transcoder. The loader takes its size and levels from the file.
func (s *subject) plainKTX2(space string) {
	if s.studio {
		s.fault(s.Payload, "a KTX2 file with the codec basis", "one without", s.otherEraHint("encode it as UASTC"))
		return
	}
	s.OneOf(s.Payload.Get("format"), "rg8unorm", "bc5-rg-unorm")
	s.Need(space != "srgb", s.Payload.Get("colorSpace"), `"linear"`)
}

const profileHint = "correct assetCodec.profile"

func (s *subject) basisTexture(body *pack.Artifact, space string) {
	codec := body.Codec
	switch {
	case !wording.Among("etc1s|uastc|uastc-ldr|uastc-hdr", codec.Profile):
		const expected = "a Basis profile of etc1s, uastc, uastc-ldr or uastc-hdr"
		s.fault(s.Payload, expected, jsondoc.Quote(codec.Profile), profileHint)
	case codec.Container != "basis":
		body.Codec.Container = "ktx2" // Without it, the current loader does not transcode.
		s.ktx2Texture(body, space)
	case s.studio:
		s.fault(s.Payload, "a KTX2 file", "a .basis file", s.otherEraHint("encode it as KTX2"))
	}
}

func (s *subject) ktx2Texture(body *pack.Artifact, space string) {
	file, err := ktx2.Open(body.Data)
	switch {
	case errors.Is(err, ktx2.ErrUnsupported):
		// The engine's transcoder may take a file that package ktx2 does not, such as an array.
	case err != nil:
		s.fault(s.Payload, "a KTX2 file in the artifact", err.Error(), "encode the texture again")
	case !s.suitsProfile(file.Model, body.Codec.Profile):
		expected := "the profile " + BasisProfiles[file.Model] + ", as the KTX2 file has"
		s.fault(s.Payload, expected, jsondoc.Quote(body.Codec.Profile), profileHint)
	case space != "" && !s.studio:
		const expected = "the colour space of the KTX2 file's transfer function"
		s.Need(file.SRGB == (space == "srgb"), s.Payload.Get("colorSpace"), expected)
	}
}

// suitsProfile reports whether a loader takes a file under a profile. That of studio-0.3 only tells HDR from the rest.
func (s *subject) suitsProfile(model ktx2.Model, profile string) bool {
	if s.studio {
		return (model == ktx2.UASTCHDR) == (profile == BasisProfiles[ktx2.UASTCHDR])
	}
	return profile == BasisProfiles[model] || profile == "uastc" && model == ktx2.UASTC
}

func checkEquirect(s *subject) {
	format := s.OneOf(s.Payload.Get("format"), "rgba16float", "rgba32float")
	s.OneOf(s.Payload.Get("colorSpace"), "linear")
	if body := s.needArtifact("body"); body != nil {
		s.texels(body, format, s.flatExtent(s.Payload))
	}
}
