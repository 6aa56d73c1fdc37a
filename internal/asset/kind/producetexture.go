package kind

import (
	"slices"
	"strings"

	"github.com/packcook/packcook/pack/authored"
)

func produceTexture(p *production) {
	addFieldsOfOtherEra(p.source)
	data := p.bulk("data")
	if data == nil {
		return
	}
	format := p.source.Text("format")
	mediaType := "application/x-forgeax-" + strings.Replace(format, "r8unorm", "r8", 1)
	p.ship("body", mediaType, format, portableTexels(format, data))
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
