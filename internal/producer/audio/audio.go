// Package audio is the `audio` importer. It ships a sound as a file for the browser to decode.
//
// The content decides what a source is, whatever it is called. One that browsers decode ships unchanged. Any other
// is converted if package sound can do that, and is otherwise an error. Its one setting is playback.
package audio

import (
	"cmp"
	"context"
	"errors"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/setting"
	"github.com/packcook/packcook/internal/codec/sound"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Producer handles sidecars whose importer is "audio".
type Producer struct{}

// Name implements producer.Producer.
func (Producer) Name() string { return "audio" }

// Version implements producer.Producer.
func (Producer) Version() string { return "audio/3" }

// SelfContained implements producer.SelfContained.
func (Producer) SelfContained() {}

// Quick implements producer.Quick. Even converting a sound takes less time than downloading the result.
func (Producer) Quick(jsondoc.Value, int) bool { return true }

// Extensions implements producer.Importer. It leaves out .mp4 and .webm, which are more often videos.
func (Producer) Extensions() []string {
	return []string{".aac", ".aif", ".aifc", ".aiff", ".flac", ".m4a", ".mp3", ".oga", ".ogg", ".opus", ".wav"}
}

// Outline implements producer.Importer. It looks at the content, so that a file that is no sound gets no sidecar.
func (Producer) Outline(name string, source []byte) (producer.Outline, error) {
	_, err := open(name, source)
	return producer.Outline{SubAssets: []producer.SubAsset{{Kind: kind.Audio}}}, err
}

// Produce implements producer.Producer.
func (Producer) Produce(ctx context.Context, job *producer.Job) ([]pack.Asset, error) {
	importSettings := job.Document.Root.Get("importSettings")
	setting.CheckNames(job.Checker, importSettings)
	file, err := open(job.Document.Source, job.Source)
	if err != nil {
		return nil, err
	}
	if file.Memory > 0 {
		if err := job.Reserve(ctx, int64(len(job.Source))+file.Memory); err != nil {
			return nil, err
		}
	}
	artifact := pack.Artifact{
		Key:       "source",
		MediaType: file.MediaType,
		Codec:     pack.Codec{Name: "browser-audio"},
		Data:      file.Playable(),
	}
	fields := map[string]any{"kind": kind.Audio, "mediaType": file.MediaType}
	if streams(job, importSettings) {
		if fields["stream"], err = asStream(job.Document.Source, &artifact); err != nil {
			return nil, err
		}
	}

	var assets []pack.Asset
	for _, declared := range job.Document.Assets {
		if declared.Kind != kind.Audio {
			continue
		}
		fields["sourceKey"] = cmp.Or(declared.SourceKey, declared.GUID.String())
		payload, err := jsondoc.From(fields)
		if err != nil {
			return nil, err
		}
		assets = append(assets, pack.Asset{GUID: declared.GUID, Payload: payload, Artifacts: []pack.Artifact{artifact}})
	}
	return assets, nil
}

// open recognises a source, or says why no browser could play it.
func open(name string, source []byte) (*sound.File, error) {
	file, err := sound.Open(source)
	if err == nil {
		return file, nil
	}
	hint := "export or download it again, as WAV, MP3, Ogg, FLAC or AAC"
	if errors.Is(err, sound.ErrTruncated) || errors.Is(err, sound.ErrEmpty) {
		hint = "restore the file, or export it again"
	}
	fault := pack.Fault(diag.SourceInvalid, name, "a sound that browsers decode", err.Error(), hint)
	return nil, fault.Saying("%s cannot ship as a sound: found %v", name, err)
}
