// Package report writes the HTML page that shows what a release holds, where its bytes go, and what is wrong with it.
//
// The page is one file that needs no network: its style, its script, its data and its thumbnails are all inside it.
// The dev server's inspector is the same page, which then fetches its data from the server as the project changes.
// The script is the TypeScript in the folder page, which is bundled when a page is first written.
package report

import (
	"context"
	"io"

	"github.com/packcook/packcook/internal/release"
)

// Write writes the page of a release, with what the gate says of it under a policy. If that has a baseline, the page
// also shows what changed. A damaged release is no error, since the page is there to show that.
func Write(ctx context.Context, w io.Writer, r *release.Release, policy release.Policy) (*release.Ruling, error) {
	ruling, err := r.Gate(ctx, policy)
	if err != nil {
		return nil, err
	}
	items := make([]Item, len(r.Assets))
	for i, a := range r.Assets {
		items[i] = ItemOf(r, a)
	}
	data := Data{
		Target:         r.Target,
		Profile:        r.Profile(),
		TotalBytes:     ruling.TotalBytes,
		IndexBytes:     r.IndexBytes(),
		SentBytes:      ruling.SentBytes,
		SentIsEstimate: ruling.SentIsEstimate,
		Assets:         Relate(items),
		Checks:         ruling.Checks,
	}
	data.SetProblems(ruling.Diagnostics())
	data.addCosts(ruling.Scenes)
	if err := data.addThumbnails(ctx, r); err != nil {
		return nil, err
	}
	if ruling.Diff != nil {
		data.addChanges(ruling.Diff, policy.Baseline)
	}
	return ruling, writePage(w, &data, "")
}

// WriteLive writes a page that follows the inspector's routes, which start with a URL.
func WriteLive(w io.Writer, routes string) error { return writePage(w, nil, routes) }

func (d *Data) addCosts(scenes []release.Scene) {
	costs := make(map[string]*release.Cost, len(scenes))
	for _, scene := range scenes {
		costs[scene.GUID] = &scene.Cost
	}
	for i := range d.Assets {
		d.Assets[i].Cost = costs[d.Assets[i].GUID]
	}
}

// addChanges marks the assets that differ from the baseline. It appends those that only the baseline has, which weigh
// nothing now.
func (d *Data) addChanges(diff *release.Diff, baseline *release.Release) {
	d.Patch = &Patch{
		Bytes:          diff.PatchBytes,
		SentBytes:      diff.PatchSentBytes,
		SentIsEstimate: diff.PatchSentIsEstimate,
		IsUpperBound:   diff.PatchIsUpperBound,
	}
	bytesBefore := make(map[string]int64, len(baseline.Assets))
	for _, a := range baseline.Assets {
		bytesBefore[a.GUID.String()] = a.Bytes
	}
	positions := make(map[string]int, len(d.Assets))
	for i := range d.Assets {
		positions[d.Assets[i].GUID] = i
	}
	for _, line := range diff.Lines() {
		if _, ships := positions[line.GUID]; !ships {
			positions[line.GUID] = len(d.Assets)
			d.Assets = append(d.Assets, Asset{GUID: line.GUID, Kind: line.Kind, Name: line.Name, Path: line.SourcePath})
		}
		d.Assets[positions[line.GUID]].Change = &Change{
			Sort:        line.Sort,
			Causes:      line.Causes,
			From:        line.From,
			Was:         line.Was,
			BytesBefore: bytesBefore[line.GUID],
		}
	}
	for _, scene := range diff.Scenes {
		d.Assets[positions[scene.GUID]].CostBefore = scene.Was
	}
}
