// Package image is the `image` importer. PNG, JPEG, WebP and KTX2 become a texture, and Radiance HDR an equirect.
//
// It reads a sidecar's settings and applies the target's defaults. Package texture does the rest.
package image

import (
	"context"
	"fmt"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/setting"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Producer handles sidecars whose importer is "image".
type Producer struct{}

// Name implements producer.Producer.
func (Producer) Name() string { return "image" }

// Version implements producer.Producer.
func (Producer) Version() string { return "image/6" }

// SelfContained implements producer.SelfContained.
func (Producer) SelfContained() {}

// Extensions implements producer.Importer.
func (Producer) Extensions() []string {
	return []string{".png", ".jpg", ".jpeg", ".webp", ".hdr", ".ktx2"}
}

// Outline implements producer.Importer.
func (Producer) Outline(name string, data []byte) (producer.Outline, error) {
	source, err := texture.Open(name, data)
	if err != nil {
		return producer.Outline{}, err
	}
	return producer.Outline{
		SubAssets:    []producer.SubAsset{{Kind: source.Kind()}},
		Settings:     source.NewSettings(),
		Compressible: source.Compressible(),
	}, nil
}

// Produce implements producer.Producer.
func (Producer) Produce(ctx context.Context, job *producer.Job) ([]pack.Asset, error) {
	source, err := texture.Open(job.Document.Source, job.Source)
	if err != nil {
		return nil, err
	}
	settings := readSettings(job, source)
	checkKinds(job, source)
	if job.Checker.Diagnostics.Blocked() {
		return nil, nil
	}
	memory := int64(len(job.Source)) + source.Memory + source.CompressionMemory(settings)
	if err := job.Reserve(ctx, memory); err != nil {
		return nil, err
	}
	asset, err := source.Cook(ctx, job, settings)
	if err != nil {
		return nil, err
	}
	assets := make([]pack.Asset, len(job.Document.Assets))
	for i, declared := range job.Document.Assets {
		assets[i] = asset
		assets[i].GUID = declared.GUID
	}
	return assets, nil
}

func readSettings(job *producer.Job, source *texture.Source) texture.Settings {
	var settings texture.Settings
	importSettings := job.Document.Root.Get("importSettings")
	if source.Kind() != kind.Texture {
		// The engine ignores the settings of an HDR image, so none is a fault. A wrapper changes no texel.
		settings.Read(new(pack.Checker), importSettings)
		return texture.Settings{Zstd: settings.Zstd}
	}
	if job.Target == pack.Studio && source.Compressible() {
		settings.Mode = texture.ModeAuto // That is the default of this engine's own build.
	}
	setting.CheckNames(job.Checker, importSettings)
	settings.Read(job.Checker, importSettings)
	return settings
}

// checkKinds reports each sub-asset that the sidecar declares with another kind than the image has.
func checkKinds(job *producer.Job, source *texture.Source) {
	for _, subAsset := range job.Document.Root.Get("subAssets").Items() {
		declared := subAsset.Get("kind")
		if declared.Text() == source.Kind() {
			continue
		}
		expected := fmt.Sprintf("%q, since %s is a %s image", source.Kind(), job.Document.Source, source.Format)
		hint := "correct the kind"
		if kind.Succeeds(source.Kind(), declared.Text()) {
			hint = kind.MigrateHint
		}
		job.Checker.Report(pack.Blocking, diag.ImportIncomplete, declared, expected, declared.Describe(), hint)
	}
}

// Quick implements producer.Quick. A small image decodes in about a millisecond.
func (Producer) Quick(importSettings jsondoc.Value, sourceBytes int) bool {
	var settings texture.Settings
	settings.Read(new(pack.Checker), importSettings) // The cook reports any fault.
	return sourceBytes < 32<<10 && !settings.Compresses()
}
