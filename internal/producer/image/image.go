// Package image is the `image` importer: PNG, JPEG, WebP and KTX2 become a texture, and Radiance HDR an equirect.
package image

import (
	"context"
	"strconv"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Producer handles sidecars whose importer is "image".
type Producer struct{}

// Name implements producer.Producer.
func (Producer) Name() string { return "image" }

// Version implements producer.Producer.
func (Producer) Version() string { return "image/2" }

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
	return producer.Outline{SubAssets: []producer.SubAsset{{Kind: source.Kind()}}, Settings: source.NewSettings(), Compressible: source.Compressible()}, nil
}

// Produce implements producer.Producer.
func (Producer) Produce(ctx context.Context, job *producer.Job) ([]pack.Asset, error) {
	document := job.Document
	source, err := texture.Open(document.Source, job.Source)
	if err != nil {
		return nil, err
	}
	var settings texture.Settings
	if source.Kind() == kind.Texture { // the engine ignores the settings of an HDR image
		settings.Read(job.Checker, document.Root.Get("importSettings"))
	}
	for _, subAsset := range document.Root.Get("subAssets").Items() {
		if declared := subAsset.Get("kind"); declared.Text() != source.Kind() {
			job.Checker.Report(pack.Blocking, pack.CodeImportIncomplete, declared, strconv.Quote(source.Kind())+", since "+document.Source+" is a "+string(source.Format)+" image",
				declared.Describe(), "correct the kind")
		}
	}
	if job.Checker.Diagnostics.Blocked() {
		return nil, nil
	}
	if err := job.Reserve(ctx, int64(len(job.Source))+source.Memory+source.CompressionMemory(settings)); err != nil {
		return nil, err
	}
	asset, err := source.Cook(ctx, job, settings)
	if err != nil {
		return nil, err
	}
	assets := make([]pack.Asset, len(document.Assets))
	for i, declared := range document.Assets {
		assets[i] = asset
		assets[i].GUID = declared.GUID
	}
	return assets, nil
}

// Quick implements producer.Quick. Such an image decodes in about a millisecond.
func (Producer) Quick(importSettings jsondoc.Value, sourceBytes int) bool {
	var settings texture.Settings
	settings.Read(new(pack.Checker), importSettings) // the cook reports any fault
	return sourceBytes < 32<<10 && !settings.Compresses()
}
