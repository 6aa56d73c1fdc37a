package texture

import (
	"image"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// An encoded texture is its one artifact, and what the payload says about it.
type encoded struct {
	kind   string
	size   image.Point
	format string // a WebGPU name, without the ending "-srgb"
	srgb   bool
	// levels is how many the artifact holds. Where that is one, the runtime may be asked to generate the others.
	levels       int
	generateMips bool
	body         pack.Artifact
	// choice is set if the mode was auto.
	choice *Choice
}

func (e *encoded) asset() (pack.Asset, error) {
	fields := map[string]any{
		"kind":       e.kind,
		"width":      e.size.X,
		"height":     e.size.Y,
		"format":     e.format,
		"colorSpace": colorSpace(e.srgb),
	}
	if e.srgb {
		fields["format"] = e.format + "-srgb"
	}
	if e.kind == kind.Texture {
		// These are the fields of both targets. Each ignores the other's.
		extent := map[string]int{"width": e.size.X, "height": e.size.Y}
		fields["shape"] = map[string]any{"viewDimension": "2d", "extent": extent}
		fields["mips"] = e.mips()
		fields["mipmap"] = e.generateMips || e.levels > 1
	}
	if e.choice != nil {
		fields[choiceField] = e.choice
	}
	payload, err := jsondoc.From(fields)
	e.body.Key = "body"
	return pack.Asset{Payload: payload, Artifacts: []pack.Artifact{e.body}}, err
}

func (e *encoded) mips() map[string]any {
	switch {
	case e.levels > 1:
		return map[string]any{"kind": "packed", "levelCount": e.levels}
	case e.generateMips:
		return map[string]any{"kind": "generate"}
	}
	return map[string]any{"kind": "none"}
}

func colorSpace(srgb bool) string {
	if srgb {
		return "srgb"
	}
	return "linear"
}
