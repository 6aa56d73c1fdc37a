// Package font is the `font` importer. A TrueType or OpenType file becomes three assets: an atlas of distance fields,
// its sampler, and the metrics of its glyphs.
//
// A cook reads the settings (settings.go, charset.go, axes.go), finds and measures the glyphs (defaultset.go,
// glyphs.go), gives each a place (atlas.go), draws them (draw.go) and words the payloads (assets.go). Drawing takes
// nearly all the time, so it is a sub-action: an edit of a text that adds no character draws nothing.
package font

import (
	"context"
	"errors"
	"fmt"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/typeface"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// Producer handles sidecars whose importer is "font".
type Producer struct{}

// Name implements producer.Producer.
func (Producer) Name() string { return "font" }

// Version implements producer.Producer.
func (Producer) Version() string { return "font/3" }

// Extensions implements producer.Importer.
func (Producer) Extensions() []string {
	return []string{".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"}
}

// Outline implements producer.Importer. A collection's sidecar shows that there is a face to choose.
func (Producer) Outline(name string, source []byte) (producer.Outline, error) {
	face, err := open(name, source, 0)
	if err != nil {
		return producer.Outline{}, err
	}
	outline := producer.Outline{Explore: true}
	for _, made := range []string{kind.Texture, kind.Sampler, kind.Font} {
		outline.SubAssets = append(outline.SubAssets, producer.SubAsset{Kind: made, Key: "font:" + made})
	}
	if face.InCollection {
		outline.Settings = map[string]any{"faceIndex": 0}
	}
	return outline, nil
}

// A bake is one font on its way to its assets.
type bake struct {
	*producer.Job
	settings
	face *typeface.Face
	// axisValues are those that the settings give, by tag.
	axisValues map[string]float64
	// glyphs are in the order of their first characters.
	glyphs []*glyph
}

// Produce implements producer.Producer.
func (Producer) Produce(ctx context.Context, job *producer.Job) ([]pack.Asset, error) {
	b := &bake{Job: job, settings: readSettings(job)}
	if job.Checker.Diagnostics.Blocked() || job.Exploring {
		return nil, nil
	}
	var err error
	if b.face, err = open(job.Document.Source, job.Source, b.faceIndex); err != nil {
		return nil, err
	}
	if err := b.chooseInstance(); err != nil || job.Checker.Diagnostics.Blocked() {
		return nil, err
	}
	if err := b.findGlyphs(ctx); err != nil {
		return nil, err
	}
	if err := b.arrange(); err != nil {
		return nil, err
	}
	atlas, err := b.draw(ctx)
	if err != nil {
		return nil, err
	}
	return b.assets(atlas)
}

func open(name string, source []byte, faceIndex int) (*typeface.Face, error) {
	face, err := typeface.Open(source, faceIndex)
	if err == nil {
		return face, nil
	}
	if count, ok := errors.AsType[typeface.FaceCountError](err); ok {
		expected := fmt.Sprintf("an integer below %d, the number of faces in %s", int(count), name)
		const subject = "importSettings.faceIndex"
		return nil, pack.Fault(diag.ImportSettings, subject, expected, fmt.Sprint(faceIndex), "faces count from 0")
	}
	return nil, unreadable(name, err, damageHint)
}

const damageHint = "restore the file, or export it again"

// unreadable words an error of a font, or of one glyph. hint is for a file that is damaged.
func unreadable(subject string, err error, hint string) error {
	fault := pack.Fault(diag.FontInvalid, subject, "a font that can be drawn", err.Error(), hint)
	if _, ok := errors.AsType[typeface.UnsupportedError](err); ok {
		const convert = "use a .ttf or .otf of the font, or convert it to one; renaming a file does not convert it"
		fault = pack.Fault(diag.FontFormat, subject, "TrueType or OpenType outlines", err.Error(), convert)
	}
	return fault.Saying("%s cannot be drawn: it is %v", subject, err)
}
