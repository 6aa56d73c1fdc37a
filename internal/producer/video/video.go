// Package video is the `video` importer. It ships a file unchanged, for a browser's video element to stream.
//
// The content decides what a source is, whatever it is called. Only its framing is read, so whether a browser has
// the codec inside it is not checked. The importer has no settings.
package video

import (
	"context"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/setting"
	"github.com/packcook/packcook/internal/codec/sound"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Producer handles sidecars whose importer is "video".
type Producer struct{}

// Name implements producer.Producer.
func (Producer) Name() string { return "video" }

// Version implements producer.Producer.
func (Producer) Version() string { return "video/1" }

// SelfContained implements producer.SelfContained.
func (Producer) SelfContained() {}

// Quick implements producer.Quick. The cook only hashes its source.
func (Producer) Quick(jsondoc.Value, int) bool { return true }

// Extensions implements producer.Importer.
func (Producer) Extensions() []string { return []string{".m4v", ".mp4", ".ogv", ".webm"} }

// Outline implements producer.Importer.
func (Producer) Outline(name string, source []byte) (producer.Outline, error) {
	_, err := mediaTypeOf(name, source)
	return producer.Outline{SubAssets: []producer.SubAsset{{Kind: kind.Video}}}, err
}

// Produce implements producer.Producer.
func (Producer) Produce(ctx context.Context, job *producer.Job) ([]pack.Asset, error) {
	setting.CheckNames(job.Checker, job.Document.Root.Get("importSettings"))
	mediaType, err := mediaTypeOf(job.Document.Source, job.Source)
	if err != nil {
		return nil, err
	}
	if err := job.Reserve(ctx, int64(len(job.Source))); err != nil {
		return nil, err
	}
	artifact := pack.Artifact{
		Key:       "source",
		MediaType: mediaType,
		Codec:     pack.Codec{Name: "browser-video", Version: "1"},
		Data:      job.Source,
		Stream:    job.Target == pack.Current,
	}
	fields := map[string]string{"kind": kind.Video, "mediaType": mediaType}
	if !artifact.Stream {
		// The loader of studio-0.3 takes a video only by its URL.
		project := extended.Of(job)
		project.UseLocation()
		fields["url"] = project.Location().URL + pack.NewFile(job.Source, ".bin").Name
	}

	var assets []pack.Asset
	for _, declared := range job.Document.Assets {
		if declared.Kind != kind.Video {
			continue
		}
		payload, err := jsondoc.From(fields)
		if err != nil {
			return nil, err
		}
		assets = append(assets, pack.Asset{GUID: declared.GUID, Payload: payload, Artifacts: []pack.Artifact{artifact}})
	}
	return assets, nil
}

func mediaTypeOf(name string, source []byte) (string, error) {
	container, err := sound.Container(source)
	if err != nil {
		const hint = "restore the file, or export it again as MP4 with H.264, or as WebM"
		fault := pack.Fault(diag.SourceInvalid, name, "a whole MP4, WebM or Ogg file", err.Error(), hint)
		return "", fault.Saying("%s cannot ship as a video: found %v", name, err)
	}
	return "video/" + container, nil
}
