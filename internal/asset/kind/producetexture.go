package kind

import (
	"fmt"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

func produceTexture(p *production) {
	addFieldsOfOtherEra(p.source)
	data := p.bulk("data")
	if data == nil {
		return
	}
	if p.source.Has("encoding") {
		p.shipEncoded(data)
		return
	}
	format := p.source.Text("format")
	mediaType := "application/x-forgeax-" + strings.Replace(format, "r8unorm", "r8", 1)
	p.ship("body", mediaType, format, portableTexels(format, data))
}

// shipEncoded ships a texture whose data is a KTX2 file.
func (p *production) shipEncoded(data []byte) {
	const hint = "give the bytes of one two-dimensional KTX2 image, in ETC1S, UASTC or BC5"
	if encoding := p.source.Get("encoding"); encoding != "ktx2" {
		p.fail("encoding", `"ktx2"`, authored.Describe(encoding), hint)
		return
	}
	body := pack.Artifact{Key: "body", MediaType: ktx2MediaType, Data: data}
	// BC5 needs no transcoder, so it has no codec.
	if p.source.Text("format") == "bc5-rg-unorm" && ktx2.Is(data) {
		p.Artifacts = append(p.Artifacts, body)
		return
	}
	file, err := ktx2.Open(data)
	if err != nil {
		p.fail("data", "a KTX2 file that the engine transcodes", err.Error(), hint)
		return
	}
	p.agreeWith(file)
	body.Codec = pack.Codec{Name: "basis", Profile: BasisProfiles[file.Model], Version: "1", Container: "ktx2"}
	p.Artifacts = append(p.Artifacts, body)
}

// agreeWith reports a texture that says other things of itself than its KTX2 file does.
func (p *production) agreeWith(file *ktx2.File) {
	const hint = "correct the texture, or encode its file again"
	shape := p.source.Object("shape")
	width, height := shape.Object("extent").Get("width"), shape.Object("extent").Get("height")
	if shape.Text("viewDimension") != "2d" || width != float64(file.Width) || height != float64(file.Height) {
		expected := fmt.Sprintf("a 2d shape of %d×%d, as the KTX2 file has", file.Width, file.Height)
		p.fail("shape", expected, authored.Describe(shape), hint)
	}
	mips := p.source.Object("mips")
	isLone := mips.Text("kind") == "none" && len(file.Stored) == 1
	if !isLone && (mips.Text("kind") != "packed" || mips.Get("levelCount") != float64(len(file.Stored))) {
		p.fail("mips", fmt.Sprintf("the %d levels of the KTX2 file", len(file.Stored)), authored.Describe(mips), hint)
	}
	format := "rgba8unorm"
	if file.Model == ktx2.UASTCHDR {
		format = "rgba16float"
	} else if file.SRGB {
		format = "rgba8unorm-srgb"
	}
	if p.source.Text("format") != format {
		p.fail("format", format+", as the KTX2 file has", authored.Describe(p.source.Get("format")), hint)
	}
}

// addFieldsOfOtherEra gives a texture its size in the forms of both targets, if it has a form in both.
// The current target reads shape and mips, and studio-0.3 reads width, height and mipmap.
func addFieldsOfOtherEra(texture *authored.Object) {
	shape := texture.Object("shape")
	if shape == nil && texture.Has("width") {
		mips := "none"
		if texture.Get("mipmap") == true {
			mips = "generate"
		}
		extent := authored.NewObject("width", texture.Get("width"), "height", texture.Get("height"))
		texture.Set("shape", authored.NewObject("viewDimension", "2d", "extent", extent))
		texture.Set("mips", authored.NewObject("kind", mips))
		return
	}
	mips := texture.Object("mips").Text("kind")
	if shape.Text("viewDimension") == "2d" && mips != "packed" {
		texture.Set("width", shape.Object("extent").Get("width"))
		texture.Set("height", shape.Object("extent").Get("height"))
		texture.Set("mipmap", mips == "generate")
	}
}

func produceEquirect(p *production) {
	if data := p.bulk("data"); data != nil {
		p.ship("body", "image/raw", "raw-image", portableTexels(p.source.Text("format"), data))
	}
}

// negativeNaNs holds the NaN that an x86 computes, by the ending of a format's name. An Arm leaves out the sign.
var negativeNaNs = map[string]string{"16float": "\x00\xfe", "32float": "\x00\x00\xc0\xff"}

// portableTexels clears the sign of each computed NaN, so that a script gives the same bytes on every CPU.
// Any other NaN stays, since it may be packed bits.
func portableTexels(format string, data []byte) []byte {
	negativeNaN, isFloat := negativeNaNs[strings.TrimLeft(format, "rgba")]
	if !isFloat {
		return data
	}
	const signBit = 0x80
	portable := slices.Clone(data)
	for number := range slices.Chunk(portable, len(negativeNaN)) {
		if string(number) == negativeNaN {
			number[len(number)-1] &^= signBit
		}
	}
	return portable
}
