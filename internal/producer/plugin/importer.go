package plugin

import (
	"context"
	"errors"
	"path"
	"strings"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

// An importer is a part that turns a source with a sidecar into assets.
type importer struct{ part }

// A standby is an importer that leaves the work to a built-in one of its name wherever that one can do it.
type standby struct{ importer }

// StandsBy implements extended.Standby.
func (standby) StandsBy() {}

// Name implements producer.Producer.
func (i importer) Name() string { return i.key }

// Version implements producer.Producer. The engine's importers have none of their own.
func (importer) Version() string { return "plugin/5" }

// Produce implements producer.Producer.
func (i importer) Produce(ctx context.Context, job *producer.Job) ([]pack.Asset, error) {
	folder, _ := path.Split(strings.ReplaceAll(job.Document.Source, `\`, "/"))
	result, err := i.work(ctx, extended.Of(job), importRequest(job), answerer(ctx, job, folder))
	if err != nil {
		return nil, err
	}
	if result.Get("skip") == true {
		extended.Of(job).Declare(func(d *pack.Declaration) { d.Assets = nil })
		return nil, nil
	}
	if result.List("assets") == nil {
		fault := i.plugin.fault("an array named assets", authored.Describe(result.Get("assets")))
		return nil, fault.Saying("the importer %q of the plugin %s returned no array named assets", i.key, i.plugin.name)
	}
	var assets []pack.Asset
	for _, item := range result.List("assets") {
		fields := authored.As[*authored.Object](item)
		asset, err := assetOf(fields)
		if err != nil {
			fault := i.plugin.fault("a valid asset", err.Error())
			return nil, fault.Saying("the importer %q of the plugin %s returned an invalid asset: %v",
				i.key, i.plugin.name, err)
		}
		summarise(extended.Of(job), fields)
		assets = append(assets, asset)
	}
	return assets, nil
}

// importRequest returns the source, and what the engine's runner gives an importer of its sidecar.
func importRequest(job *producer.Job) *authored.Object {
	sidecar := authored.As[*authored.Object](authored.From(job.Document.Root))
	for _, subAsset := range sidecar.Objects("subAssets") {
		subAsset.Take("name")
	}
	request := authored.NewObject("bytes", authored.Binary{Class: authored.Uint8, Data: job.Source})
	for _, field := range []string{"subAssets", "importSettings", "sourceOverrides"} {
		if sidecar.Has(field) {
			request.Set(field, sidecar.Get(field))
		}
	}
	return request
}

// assetOf reads one of the engine's imported assets, and takes from its fields what does not ship.
func assetOf(fields *authored.Object) (pack.Asset, error) {
	guid, ok := authored.GUID(fields.Get("guid"))
	if !ok {
		return pack.Asset{}, errors.New("no guid")
	}
	refs, refsErr := refsOf(fields)
	artifacts, artifactsErr := artifactsOf(fields)
	asset := pack.Asset{GUID: guid, Name: fields.Text("name"), Artifacts: artifacts}
	for _, ref := range refs {
		asset.Refs = append(asset.Refs, pack.Ref{GUID: ref})
	}
	if asset.Artifact("body") != nil {
		dropBulk(fields)
	}
	payload, payloadErr := jsondoc.Generated(authored.JSON(fields.Object("payload")))
	asset.Payload = payload
	return asset, errors.Join(refsErr, artifactsErr, payloadErr)
}

// dropBulk is for an asset with a body. The engine's importers return that data in the payload too, where its loaders
// never read it.
func dropBulk(fields *authored.Object) {
	switch fields.Text("kind") {
	case "texture", "equirect":
		payload := fields.Object("payload")
		if _, isBulk := payload.Get("data").(authored.Binary); isBulk {
			payload.Take("data")
		}
	case "mesh":
		fields.Set("payload", authored.NewObject())
	}
}
