// Package audio is the `audio` importer. It ships the file unchanged, for the browser to decode.
package audio

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

var mediaTypes = map[string]string{
	".wav": "audio/wav", ".mp3": "audio/mpeg", ".ogg": "audio/ogg", ".oga": "audio/ogg", ".opus": "audio/ogg",
	".flac": "audio/flac", ".m4a": "audio/mp4", ".aac": "audio/aac", ".webm": "audio/webm",
}

// Producer handles sidecars whose importer is "audio".
type Producer struct{}

// Name implements producer.Producer.
func (Producer) Name() string { return "audio" }

// Version implements producer.Producer.
func (Producer) Version() string { return "audio/1" }

// SelfContained implements producer.SelfContained.
func (Producer) SelfContained() {}

// Extensions implements producer.Importer. It leaves out .webm, which is more often a video.
func (Producer) Extensions() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(mediaTypes)), func(extension string) bool { return extension == ".webm" })
}

// Outline implements producer.Importer.
func (Producer) Outline(string, []byte) (producer.Outline, error) {
	return producer.Outline{SubAssets: []producer.SubAsset{{Kind: kind.Audio}}}, nil
}

// Produce implements producer.Producer.
func (Producer) Produce(_ context.Context, job *producer.Job) ([]pack.Asset, error) {
	name := job.Document.Source
	mediaType, ok := mediaTypes[strings.ToLower(path.Ext(name))]
	if !ok {
		return nil, pack.Fault(pack.CodeSourceInvalid, name, "a file that ends in "+pack.Alternatives(slices.Sorted(maps.Keys(mediaTypes))),
			strconv.Quote(path.Ext(name)), "convert the sound to one of these formats")
	}
	if len(job.Source) == 0 {
		return nil, pack.Fault(pack.CodeSourceInvalid, name, "sound", "an empty file", "export it again")
	}
	var assets []pack.Asset
	for _, declared := range job.Document.Assets {
		if declared.Kind != kind.Audio {
			continue
		}
		payload, err := jsondoc.From(map[string]string{"kind": kind.Audio, "mediaType": mediaType, "sourceKey": cmp.Or(declared.SourceKey, declared.GUID.String())})
		if err != nil {
			return nil, err
		}
		assets = append(assets, pack.Asset{GUID: declared.GUID, Payload: payload, Artifacts: []pack.Artifact{
			{Key: "source", MediaType: mediaType, Codec: pack.Codec{Name: "browser-audio"}, Data: job.Source},
		}})
	}
	return assets, nil
}

// Quick implements producer.Quick. A sound is only copied.
func (Producer) Quick(jsondoc.Value, int) bool { return true }
