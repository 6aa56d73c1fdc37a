package plugin

import (
	"context"
	"errors"
	"path"
	"strings"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

type importer struct{ part }

// Name implements producer.Producer.
func (i importer) Name() string { return i.key }

// Version implements producer.Producer. The engine's importers have none of their own.
func (importer) Version() string { return "plugin/1" }

// Produce implements producer.Producer.
func (i importer) Produce(ctx context.Context, job *producer.Job) ([]pack.Asset, error) {
	sidecar := authored.As[*authored.Object](authored.From(job.Document.Root))
	for _, subAsset := range sidecar.Objects("subAssets") {
		subAsset.Take("name")
	}
	request := authored.NewObject("op", "import", "bytes", authored.Binary{Class: authored.Uint8, Data: job.Source})
	for _, field := range []string{"subAssets", "importSettings", "sourceOverrides"} {
		if sidecar.Has(field) {
			request.Set(field, sidecar.Get(field))
		}
	}
	folder, _ := path.Split(strings.ReplaceAll(job.Document.Source, `\`, "/"))
	result, err := i.work(ctx, extended.Of(job), request, func(call *authored.Object) (*authored.Object, error) { return serve(ctx, job, folder, call) })
	switch {
	case err != nil:
		return nil, err
	case result.Get("skip") == true:
		extended.Of(job).Declare(func(d *pack.Declaration) { d.Assets = nil })
		return nil, nil
	case result.List("assets") == nil:
		return nil, i.plugin.fault("an array named assets", authored.Describe(result.Get("assets")))
	}
	var assets []pack.Asset
	for _, item := range result.List("assets") {
		asset, err := assetOf(authored.As[*authored.Object](item))
		if err != nil {
			return nil, i.plugin.fault("a valid asset", err.Error())
		}
		assets = append(assets, asset)
	}
	return assets, nil
}

func assetOf(fields *authored.Object) (asset pack.Asset, err error) {
	var ok bool
	if asset.GUID, ok = authored.GUID(fields.Get("guid")); !ok {
		return asset, errors.New("no guid")
	}
	refs, refsErr := refsOf(fields)
	for _, guid := range refs {
		asset.Refs = append(asset.Refs, pack.Ref{GUID: guid})
	}
	var artifactsErr error
	asset.Artifacts, artifactsErr = artifactsOf(fields)
	// The engine's importers return bulk data twice, and its loaders read only the artifact.
	payload := fields.Object("payload")
	if _, bulk := payload.Get("data").(authored.Binary); bulk && asset.Artifact("body") != nil && pack.Among("texture|equirect", fields.Text("kind")) {
		payload.Take("data")
	} else if fields.Text("kind") == "mesh" && asset.Artifact("body") != nil {
		payload = authored.NewObject()
	}
	asset.Name = fields.Text("name")
	asset.Payload, err = jsondoc.Generated(authored.JSON(payload))
	return asset, errors.Join(refsErr, artifactsErr, err)
}

// serve answers a plugin's call with {value} or {error}. Files are relative to folder, which is relative to the declaration.
func serve(ctx context.Context, job *producer.Job, folder string, call *authored.Object) (*authored.Object, error) {
	var value any
	var err error
	switch call.Text("op") {
	case "read":
		var data []byte
		data, err = job.Read(folder + call.Text("uri"))
		value = authored.Binary{Class: authored.Uint8, Data: data}
	case "decodeImage":
		value, err = decodeImage(ctx, job, authored.Bytes(call.Get("bytes")), call.Get("settings"))
	default:
		return nil, errors.New("the unknown call " + authored.Describe(call))
	}
	if err == nil {
		return authored.NewObject("value", value), nil
	}
	fault := pack.Diagnose(err)
	return authored.NewObject("error", authored.NewObject("code", string(fault.Code), "expected", fault.Expected, "actual", fault.Actual, "hint", fault.Hint)), nil
}

func decodeImage(ctx context.Context, job *producer.Job, data []byte, importSettings any) (*authored.Object, error) {
	source, err := texture.Open("the image", data)
	if err != nil {
		return nil, err
	}
	var settings texture.Settings
	given, _ := jsondoc.Generated(authored.JSON(importSettings))
	settings.Read(job.Checker, given)
	asset, err := source.Cook(ctx, job, settings)
	if err != nil {
		return nil, err
	}
	body, payload := asset.Artifacts[0], authored.As[*authored.Object](authored.From(asset.Payload))
	bytes := authored.Binary{Class: authored.Uint8, Data: body.Data}
	payload.Set("data", bytes)
	codec := authored.NewObject("name", body.Codec.Name, "version", body.Codec.Version)
	if body.Codec.Profile != "" {
		codec.Set("profile", body.Codec.Profile)
		codec.Set("container", body.Codec.Container)
	}
	return authored.NewObject("texture", payload, "bytes", bytes, "mediaType", body.MediaType, "assetCodec", codec), nil
}
