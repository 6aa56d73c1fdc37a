// Package image is the `image` importer. An image becomes a texture, or an equirect if it is an HDR sky.
//
// It reads a sidecar's settings and applies the target's defaults. Package texture does the rest.
// A .cube or .texture.json file becomes a texture too, in texels.go.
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

// IsSelfContained implements extended.SelfContainedByName.
func (Producer) IsSelfContained(source string) bool { return !endsIn(source, descriptorSuffix) }

// Extensions implements producer.Importer.
func (Producer) Extensions() []string {
	return []string{
		".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".tif", ".tiff", ".gif", ".psd", ".psb", ".hdr", ".exr",
		".ktx2", ".basis", lutSuffix, descriptorSuffix,
	}
}

// Outline implements producer.Importer.
func (Producer) Outline(name string, data []byte) (producer.Outline, error) {
	if givesTexels(name) {
		return outlineTexels(name, data)
	}
	source, err := texture.Open(name, data)
	if err != nil {
		return producer.Outline{}, err
	}
	if source.LooksLikeSky() {
		source.UseAsSky()
	}
	subAsset := producer.SubAsset{Kind: source.Kind()}
	if source.IsFloat() {
		subAsset.OtherKinds = []string{kind.Texture, kind.Equirect}
	}
	return producer.Outline{
		SubAssets:    []producer.SubAsset{subAsset},
		Settings:     source.NewSettings(),
		Compressible: source.Compressible(),
	}, nil
}

// Produce implements producer.Producer.
func (Producer) Produce(ctx context.Context, job *producer.Job) ([]pack.Asset, error) {
	if givesTexels(job.Document.Source) {
		return produceTexels(job)
	}
	source, err := texture.Open(job.Document.Source, job.Source)
	if err != nil {
		return nil, err
	}
	if declared := job.Document.Assets; source.IsFloat() && len(declared) > 0 && declared[0].Kind == kind.Equirect {
		source.UseAsSky()
	}
	settings := readSettings(job, source)
	checkKinds(job, source.Kind(), string(source.Format)+" image")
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
	return forEachDeclared(job, asset), nil
}

// forEachDeclared returns one asset under each GUID of the sidecar.
func forEachDeclared(job *producer.Job, asset pack.Asset) []pack.Asset {
	assets := make([]pack.Asset, len(job.Document.Assets))
	for i, declared := range job.Document.Assets {
		assets[i] = asset
		assets[i].GUID = declared.GUID
	}
	return assets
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

// checkKinds reports each sub-asset that the sidecar declares with another kind than the source gives.
// what names the sort of source.
func checkKinds(job *producer.Job, given, what string) {
	for _, subAsset := range job.Document.Root.Get("subAssets").Items() {
		declared := subAsset.Get("kind")
		if declared.Text() == given {
			continue
		}
		expected := fmt.Sprintf("%q, since %s is a %s", given, job.Document.Source, what)
		hint := "correct the kind"
		if kind.Succeeds(given, declared.Text()) {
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
