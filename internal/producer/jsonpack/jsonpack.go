// Package jsonpack produces the assets of a .pack.json file that is not an instance of a script.
//
// Such a Pack has one of two forms. Where `assets` is an array, each payload is already what the engine loads, and
// ships as it is written unless it asks for a cooker, or is a keyed scene for studio-0.3. Where `assets` is an
// object, as in schema 3.0.0, each payload is written as a script would return it, and is lowered in the same way.
//
// Package pack has checked the form of the declaration before a cook starts.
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
func (Producer) Version() string { return "pack/4" }

// Quick implements producer.Quick. Cooking a Pack is little more than copying it.
func (Producer) Quick(jsondoc.Value, int) bool { return true }

// Produce implements producer.Producer.
func (Producer) Produce(ctx context.Context, job *producer.Job) ([]pack.Asset, error) {
	written := job.Document.Root.Get("assets")
	if written.Type() == jsondoc.Object {
		return produceKeyed(ctx, job, written)
	}
	return produceListed(ctx, job, written)
}

// produceListed handles a Pack whose assets are an array.
func produceListed(ctx context.Context, job *producer.Job, list jsondoc.Value) ([]pack.Asset, error) {
	assets := make([]pack.Asset, 0, len(job.Document.Assets))
	for i, written := range list.Items() {
		declared := &job.Document.Assets[i]
		asset, ok := readAsset(job, declared, written)
		if ok && declared.Cooked {
			var err error
			ok, err = runCooker(ctx, extended.Of(job), declared, &asset)
			if err != nil {
				return nil, err
			}
		}
		if ok {
			assets = append(assets, asset)
		}
	}
	return listScenes(job, assets)
}

// runCooker replaces an asset's content with what the cooker of its kind makes of it. A fault of the content goes to
// the job's Checker, and makes ok false.
func runCooker(ctx context.Context, job extended.Job, declared *pack.Declared, asset *pack.Asset) (ok bool, err error) {
	input := authored.NewObject("source", authored.From(asset.Payload))
	draft, err := job.CookRow(ctx, declared, input, asset.Refs)
	if draft == nil {
		return false, err
	}
	asset.Refs = extended.RefsOf(draft)
	asset.Artifacts = draft.Artifacts
	asset.Payload, err = jsondoc.Generated(authored.JSON(draft.Payload))
	return err == nil, err
}

// produceKeyed handles a Pack whose assets are an object, by source key.
func produceKeyed(ctx context.Context, public *producer.Job, table jsondoc.Value) ([]pack.Asset, error) {
	job := extended.Of(public)
	written := map[string]jsondoc.Value{}
	for key, value := range table.Members() {
		written[key] = value
	}
	sources := map[pack.GUID]*authored.Object{}
	for _, declared := range job.Document.Assets {
		payload := authored.From(written[declared.SourceKey].Get("payload"))
		sources[declared.GUID] = authored.As[*authored.Object](payload)
	}

	var interruption error
	kinds := kind.Context{
		Target:  job.Target,
		Sibling: func(guid pack.GUID) *authored.Object { return sources[guid] },
		Path:    func() string { return job.PathOf(pack.GUID{}) },
		Read:    job.AssetReader(&interruption),
	}
	var assets []pack.Asset
	for i := range job.Document.Assets {
		declared := &job.Document.Assets[i]
		base, ok := readAsset(public, declared, written[declared.SourceKey])
		if !ok {
			continue
		}
		asset, ok, err := job.Produce(ctx, kinds, declared, sources[declared.GUID], &base)
		if err != nil {
			return nil, err
		}
		if ok {
			assets = append(assets, asset)
		}
	}
	return assets, interruption
}

// readAsset returns an asset as the Pack has it. If one of its artifacts is faulty, that goes to the job's Checker,
// and ok is false.
func readAsset(job *producer.Job, declared *pack.Declared, written jsondoc.Value) (asset pack.Asset, ok bool) {
	asset = pack.Asset{GUID: declared.GUID, Payload: written.Get("payload")}
	for _, ref := range written.Get("refs").Items() {
		asset.Refs = append(asset.Refs, pack.Ref{GUID: pack.MustGUID(ref.Text()), At: ref.Position()})
	}
	asset.Artifacts, ok = readArtifacts(job, written.Get("artifacts"))
	return asset, ok
}
