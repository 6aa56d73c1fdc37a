package kind

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// IsCustomMaterial reports whether a material, as authored, needs shaders that the engine does not ship.
func IsCustomMaterial(material *authored.Object) bool {
	for _, pass := range material.Objects("passes") {
		program := pass.Object("program")
		if surface := program.Object("moduleSlots").Text("surface"); !isEngineModule(program.Text("module")) || surface != "" && !isEngineModule(surface) {
			return true
		}
	}
	return len(material.Object("staticSwitches").Names()) > 0
}

func produceMaterial(p *production) {
	convert(p.source, "parent", p.index)
	values := p.source.Object("values")
	for _, name := range slices.Sorted(slices.Values(values.Names())) {
		if _, isGUID := authored.GUID(values.Get(name)); isGUID {
			values.Set(name, authored.NewObject("texture", values.Get(name)))
		}
		convert(values.Object(name), "texture", p.index)
		convert(values.Object(name), "sampler", p.index)
	}
}

// produceTexture writes the fields of both eras, where the texture has a form in both.
func produceTexture(p *production) {
	source, shape, mips := p.source, p.source.Object("shape"), p.source.Object("mips").Text("kind")
	if shape == nil && source.Has("width") {
		source.Set("shape", authored.NewObject("viewDimension", "2d", "extent", authored.NewObject("width", source.Get("width"), "height", source.Get("height"))))
		source.Set("mips", authored.NewObject("kind", map[bool]string{true: "generate", false: "none"}[source.Get("mipmap") == true]))
	} else if shape.Text("viewDimension") == "2d" && mips != "packed" {
		source.Set("width", shape.Object("extent").Get("width"))
		source.Set("height", shape.Object("extent").Get("height"))
		source.Set("mipmap", mips == "generate")
	}
	if data, format := p.bulk("data"), source.Text("format"); data != nil {
		p.ship("body", "application/x-forgeax-"+strings.Replace(format, "r8unorm", "r8", 1), format, portableTexels(format, data))
	}
}

func produceEquirect(p *production) {
	if data := p.bulk("data"); data != nil {
		p.ship("body", "image/raw", "raw-image", portableTexels(p.source.Text("format"), data))
	}
}

// portableTexels clears the sign of each computed NaN, which x86 sets and Arm does not. Other NaNs may be packed bits.
func portableTexels(format string, data []byte) []byte {
	negativeNaN := map[string]string{"16float": "\x00\xfe", "32float": "\x00\x00\xc0\xff"}[strings.TrimLeft(format, "rgba")]
	if negativeNaN == "" {
		return data
	}
	data = slices.Clone(data)
	for number := range slices.Chunk(data, len(negativeNaN)) {
		if string(number) == negativeNaN {
			number[len(number)-1] &^= 0x80
		}
	}
	return data
}

func produceFont(p *production) {
	for _, name := range []string{"atlas", "sampler"} {
		if p.source.Has(name) {
			p.source.Set(name+"Guid", p.source.Take(name))
		}
		convert(p.source, name+"Guid", p.text)
	}
	jsonCopy(p)
}

func produceTileset(p *production) {
	convert(p.source, "atlases", each(func(atlas any) any {
		if index, ok := atlas.(float64); ok && index >= 0 && int(index) < len(p.Refs) {
			return p.Refs[int(index)].GUID.String()
		}
		return p.text(atlas)
	}))
	jsonCopy(p)
}

func produceSkin(p *production) {
	convert(p.source, "skeletonGuid", p.text)
	jsonCopy(p)
}

func produceClip(p *production) {
	for _, event := range p.source.Objects("events") {
		convert(event.Object("action"), "clip", p.text)
	}
}

func produceGraph(p *production) {
	for _, node := range p.source.Objects("nodes") {
		convert(node, "clip", p.index)
	}
	jsonCopy(p)
}

func produceAudio(p *production) {
	if data := p.bulk("bytes"); data != nil {
		p.ship("source", p.source.Text("mediaType"), "browser-audio", data)
	}
}

func produceIESProfile(p *production) {
	if data := authored.Bytes(p.source.Get("data")); data != nil {
		p.source.Set("data", authored.Binary{Class: authored.Uint8, Data: data})
		p.ship("body", "application/octet-stream", "forgeax-ies-profile", data)
	}
}

// produceParticleEffect ships a program that is compiled already.
func produceParticleEffect(p *production) {
	program := p.source.Object("program")
	if program == nil || p.Artifact(particleProgram) != nil {
		return
	}
	text := jsontext.Value(authored.JSON(authored.NewObject("format", program.Get("format"), "emitters", program.Get("emitters"))))
	_ = text.Canonicalize() // it is valid JSON
	fingerprint := fmt.Sprintf("sha256:%x", sha256.Sum256(text))
	if p.studio {
		fingerprint = strings.TrimPrefix(fingerprint, "sha256:")
	}
	program.Set("fingerprint", fingerprint)
	p.source.Set("programFingerprint", fingerprint)
	var used []pack.GUID
	for _, emitter := range program.Objects("emitters") {
		for _, renderer := range emitter.Objects("renderers") {
			for _, field := range []string{"material", "mesh"} {
				if guid, ok := authored.GUID(renderer.Get(field)); ok {
					used = append(used, guid)
				}
			}
		}
	}
	for _, guid := range slices.SortedFunc(slices.Values(used), pack.GUID.Compare) {
		p.position(guid)
	}
	p.Artifacts = append(p.Artifacts, pack.Artifact{
		Key: particleProgram, MediaType: "application/vnd.forgeax.vfx-program+json", Codec: pack.Codec{Name: "forgeax-vfx-program", Version: program.Text("format")}, Data: text,
	})
}
