// Package jsonpack produces the assets of a .pack.json, which ship as authored.
package jsonpack

import (
	"context"
	"strconv"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/pack"
)

// Producer handles every .pack.json.
type Producer struct{}

// Name implements cook.Producer.
func (Producer) Name() string { return pack.SuffixPack }

// Version implements cook.Producer.
func (Producer) Version() string { return "pack/1" }

// Produce implements cook.Producer.
func (Producer) Produce(_ context.Context, job *cook.Job) ([]pack.Asset, error) {
	assets := make([]pack.Asset, 0, len(job.Document.Assets))
	for i, row := range job.Document.Root.Get("assets").Items() {
		declared := &job.Document.Assets[i]
		if declared.Cooked {
			job.Checker.Report(pack.Blocking, pack.CodeNativeCook, row.Get("execution"), "a cooker for the kind "+strconv.Quote(declared.Kind), "none",
				`if the payload is what the runtime reads, set "execution" to "direct"; an authored payload never ships in place of a cooked one`)
			continue
		}
		asset := pack.Asset{GUID: declared.GUID, Payload: row.Get("payload")}
		for _, ref := range row.Get("refs").Items() {
			guid, _ := pack.ParseGUID(ref.Text())
			asset.Refs = append(asset.Refs, pack.Ref{GUID: guid, At: ref.Position()})
		}
		var complete bool
		if asset.Artifacts, complete = readArtifacts(job, row.Get("artifacts")); complete {
			assets = append(assets, asset)
		}
	}
	return assets, nil
}
