// Package font is the `font` importer: a TrueType or OpenType file becomes a
// distance-field atlas, its sampler, and the metrics of its glyphs.
package font

import (
	"context"
	"errors"
	"fmt"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/typeface"
	"github.com/packcook/packcook/pack"
)

// Producer handles sidecars whose importer is "font".
type Producer struct{}

// Name implements producer.Producer.
func (Producer) Name() string { return "font" }

// Version implements producer.Producer.
func (Producer) Version() string { return "font/1" }

// Extensions implements producer.Importer.
func (Producer) Extensions() []string { return []string{".ttf", ".otf", ".ttc", ".otc"} }

// Outline implements producer.Importer. A collection's sidecar shows that there is a face to choose.
func (Producer) Outline(name string, source []byte) (outline producer.Outline, err error) {
	face, err := open(name, source, 0)
	if err != nil {
		return outline, err
	}
	for _, made := range []string{kind.Texture, kind.Sampler, kind.Font} {
		outline.SubAssets = append(outline.SubAssets, producer.SubAsset{Kind: made, Key: "font:" + made})
	}
	if outline.Explore = true; face.InCollection {
		outline.Settings = map[string]any{"faceIndex": 0}
	}
	return outline, nil
}

// Produce implements producer.Producer.
func (Producer) Produce(ctx context.Context, job *producer.Job) ([]pack.Asset, error) {
	settings := readSettings(job)
	if job.Checker.Diagnostics.Blocked() || job.Exploring {
		return nil, nil
	}
	face, err := open(job.Document.Source, job.Source, settings.faceIndex)
	if err != nil {
		return nil, err
	}
	b := &bake{Job: job, settings: settings, face: face}
	for _, step := range []func(context.Context) error{b.choose, b.measure, b.reportMissing, b.arrange, b.draw} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return b.assets()
}

func open(name string, source []byte, faceIndex int) (*typeface.Face, error) {
	face, err := typeface.Open(source, faceIndex)
	if count, ok := errors.AsType[typeface.FaceCountError](err); ok {
		return nil, pack.Fault(pack.CodeImportSettings, "importSettings.faceIndex", fmt.Sprintf("an integer below %d, the number of faces in %s", int(count), name),
			fmt.Sprint(faceIndex), "faces count from 0")
	} else if err != nil {
		return nil, unreadable(name, err, "restore the file, or export it again")
	}
	return face, nil
}

// unreadable words an error of a font, or of one glyph.
func unreadable(subject string, err error, hint string) error {
	if _, ok := errors.AsType[typeface.UnsupportedError](err); ok {
		return pack.Fault(pack.CodeFontFormat, subject, "TrueType or OpenType outlines", err.Error(), "use a static .ttf or .otf of the font, or convert it to one; renaming a file does not convert it")
	}
	return pack.Fault(pack.CodeFontInvalid, subject, "a font that can be drawn", err.Error(), hint)
}
