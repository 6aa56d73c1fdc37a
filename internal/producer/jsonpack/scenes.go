package jsonpack

import (
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

// listScenes gives each keyed scene the listed form that studio-0.3 reads, as it would get from a script.
// The assets are those of a Pack whose payloads use ref indices.
func listScenes(job *producer.Job, assets []pack.Asset) ([]pack.Asset, error) {
	// A faulty asset is left out, and the others would then not line up with their declarations.
	if job.Target != pack.Studio || len(assets) != len(job.Document.Assets) {
		return assets, nil
	}
	scenes := map[pack.GUID]pack.Asset{}
	var keyed []int
	for i, asset := range assets {
		if job.Document.Assets[i].Kind != kind.Scene {
			continue
		}
		scenes[asset.GUID] = asset
		if asset.Payload.Get("entities").Type() == jsondoc.Object {
			keyed = append(keyed, i)
		}
	}

	var interruption error
	kinds := kind.Context{
		Target: job.Target,
		Read:   extended.Of(job).AssetReader(&interruption),
		Sibling: func(guid pack.GUID) *authored.Object {
			scene, ok := scenes[guid]
			if !ok {
				return nil
			}
			return kind.Raise(kind.Scene, &scene)
		},
	}
	for _, i := range keyed {
		scene := &assets[i]
		at := scene.Payload.Position()
		kinds.Report = func(d *pack.Diagnostic) { job.Checker.Add(d, at) }
		kind.Produce(kinds, kind.Scene, authored.As[*authored.Object](authored.From(scene.Payload)), scene)
	}
	return assets, interruption
}
