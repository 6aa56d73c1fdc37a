package plugin

// This file serves the calls that a plugin makes to packcook while it works.

import (
	"context"
	"errors"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

// answerer answers each call with {value} or {error}. A file is named from folder, which is relative to the
// declaration, and is "" or ends in a slash.
func answerer(ctx context.Context, job *producer.Job, folder string) js.Answerer {
	return func(call *authored.Object) (*authored.Object, error) {
		switch call.Text("op") {
		case "read":
			data, err := job.Read(folder + call.Text("uri"))
			return valueOrError(authored.Binary{Class: authored.Uint8, Data: data}, err), nil
		case "decodeImage":
			return valueOrError(decodeImage(ctx, job, authored.Bytes(call.Get("bytes")), call.Get("settings"))), nil
		default:
			return nil, errors.New("the unknown call " + authored.Describe(call))
		}
	}
}

func valueOrError(value any, err error) *authored.Object {
	if err == nil {
		return authored.NewObject("value", value)
	}
	fault := pack.Diagnose(err)
	return authored.NewObject("error", authored.NewObject(
		"code", string(fault.Code),
		"expected", fault.Expected,
		"actual", fault.Actual,
		"hint", fault.Hint,
	))
}

// decodeImage cooks an image as the built-in importer would, and returns it in the form of the engine's context.
func decodeImage(ctx context.Context, job *producer.Job, data []byte, importSettings any) (*authored.Object, error) {
	source, err := texture.Open("the image", data)
	if err != nil {
		return nil, err
	}
	var settings texture.Settings
	given, _ := jsondoc.Generated(authored.JSON(importSettings)) // What has come as JSON goes back into it.
	settings.Read(job.Checker, given)
	asset, err := source.Cook(ctx, job, settings)
	if err != nil {
		return nil, err
	}
	body := asset.Artifacts[0]
	bytes := authored.Binary{Class: authored.Uint8, Data: body.Data}
	payload := authored.As[*authored.Object](authored.From(asset.Payload))
	payload.Set("data", bytes)
	codec := authored.NewObject("name", body.Codec.Name, "version", body.Codec.Version)
	if body.Codec.Profile != "" {
		codec.Set("profile", body.Codec.Profile)
		codec.Set("container", body.Codec.Container)
	}
	return authored.NewObject("texture", payload, "bytes", bytes, "mediaType", body.MediaType, "assetCodec", codec), nil
}
