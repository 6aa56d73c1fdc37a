// Package jsonpack produces the assets of a .pack.json: as authored, through a
// cooker, or for schema 3.0.0 as the outputs of a script are.
package jsonpack

import (
	"context"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Producer handles every .pack.json but the instances of scripts.
type Producer struct{}

// Name implements producer.Producer.
func (Producer) Name() string { return pack.SuffixPack }

// Version implements producer.Producer.
func (Producer) Version() string { return "pack/1" }

// Produce implements producer.Producer.
func (Producer) Produce(ctx context.Context, job *producer.Job) ([]pack.Asset, error) {
	rows := job.Document.Root.Get("assets")
	if rows.Type() == jsondoc.Object {
		return produceByKey(ctx, job, rows)
	}
	assets := make([]pack.Asset, 0, len(job.Document.Assets))
	for i, row := range rows.Items() {
		declared := &job.Document.Assets[i]
		asset, ok := read(job, declared, row)
		if ok && declared.Cooked {
			draft, err := extended.Of(job).CookRow(ctx, declared, authored.NewObject("source", authored.From(asset.Payload)), asset.Refs)
			if ok = draft != nil; ok {
				asset.Refs, asset.Artifacts = extended.RefsOf(draft), draft.Artifacts
				asset.Payload, err = jsondoc.Generated(authored.JSON(draft.Payload))
			}
			if err != nil {
				return nil, err
			}
		}
		if ok {
			assets = append(assets, asset)
		}
	}
	return assets, nil
}

func read(job *producer.Job, declared *pack.Declared, row jsondoc.Value) (asset pack.Asset, complete bool) {
	asset = pack.Asset{GUID: declared.GUID, Payload: row.Get("payload")}
	for _, ref := range row.Get("refs").Items() {
		asset.Refs = append(asset.Refs, pack.Ref{GUID: pack.MustGUID(ref.Text()), At: ref.Position()})
	}
	asset.Artifacts, complete = readArtifacts(job, row.Get("artifacts"))
	return asset, complete
}

func produceByKey(ctx context.Context, job *producer.Job, rows jsondoc.Value) (assets []pack.Asset, err error) {
	byKey, siblings := map[string]jsondoc.Value{}, map[pack.GUID]*authored.Object{}
	for key, row := range rows.Members() {
		byKey[key] = row
	}
	for _, declared := range job.Document.Assets {
		siblings[declared.GUID] = authored.As[*authored.Object](authored.From(byKey[declared.SourceKey].Get("payload")))
	}
	var interruption error
	c := kind.Context{Target: job.Target, Sibling: func(guid pack.GUID) *authored.Object { return siblings[guid] }, Read: extended.Of(job).AssetReader(&interruption)}
	for i := range job.Document.Assets {
		declared := &job.Document.Assets[i]
		asset, ok := read(job, declared, byKey[declared.SourceKey])
		if ok {
			if asset, ok, err = extended.Of(job).Produce(ctx, c, declared, siblings[declared.GUID], &asset); err != nil {
				return nil, err
			}
		}
		if ok {
			assets = append(assets, asset)
		}
	}
	return assets, interruption
}

// Quick implements producer.Quick.
func (Producer) Quick(jsondoc.Value, int) bool { return true }
