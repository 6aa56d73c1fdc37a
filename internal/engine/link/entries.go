package link

import (
	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// newEntries makes the rows of declarations, cooked or not. This is where each file is given its place in the output.
//
// Even a build that changes nothing comes through here, so it allocates three slices and nothing for a usual row.
func newEntries(declarations []*Declaration, options Options) []catalog.Entry {
	assetCount, bodyCount := 0, 0
	for _, declaration := range declarations {
		assetCount += len(declaration.Assets)
		bodyCount += len(declaration.Bodies)
	}
	entries := make([]catalog.Entry, 0, assetCount)
	bodies := make([]catalog.Body, 0, bodyCount)
	sources := make([]catalog.Source, len(declarations))

	for i, declaration := range declarations {
		sources[i] = declaration.source(options)
		lifecycle := declaration.lifecycle()
		first := len(entries)
		for j := range declaration.Assets {
			entry := catalog.Entry{Declared: &declaration.Assets[j], Lifecycle: lifecycle, Source: &sources[i]}
			if lifecycle == catalog.Current {
				output := &declaration.Outputs[j]
				entry.Digest = &output.Digest
				entry.Refs = output.Refs
				entry.Receipt = output.Receipt
			}
			entries = append(entries, entry)
		}
		for j := range declaration.Bodies {
			body := &declaration.Bodies[j]
			bodies = append(bodies, catalog.Body{
				File:            body.File,
				Entries:         entries[first : first+body.Count],
				Digest:          &body.Digest,
				OutputSetDigest: &body.OutputSetDigest,
			})
			attach(&bodies[len(bodies)-1])
			first += body.Count
		}
	}
	return entries
}

// attach points the rows of a body at it.
func attach(body *catalog.Body) {
	for i := range body.Entries {
		body.Entries[i].Body = body
	}
}

func (d *Declaration) lifecycle() catalog.Lifecycle {
	switch {
	case d.isCooked():
		return catalog.Current
	case d.Diagnostics.Blocked(), d.Live != nil && len(d.Live.Failure) > 0:
		return catalog.Failed
	}
	return catalog.Missing
}

func (d *Declaration) source(options Options) catalog.Source {
	return catalog.Source{
		Declaration: &d.Declaration,
		Path:        d.Path,
		SourcePath:  d.SourcePath,
		Target:      options.Target,
		Base:        options.Base,
		Folder:      d.Folder,
		Fingerprint: d.Fingerprint,
		Inputs:      splitInputs(&d.Inputs),
	}
}

// splitInputs sorts the inputs of a cook by what a person would call them.
func splitInputs(in *cooked.Inputs) catalog.Inputs {
	split := catalog.Inputs{ProducerVersion: in.ProducerVersion, Source: &in.Declaration}
	if len(in.Closure) > 0 {
		split.Source = &in.Closure[0].Digest
		split.Settings = &in.Declaration
	}
	if len(in.Reads) > 0 {
		readsAlone := cooked.Inputs{Reads: in.Reads, Summary: in.Summary}
		split.Dependency = new(readsAlone.Fingerprint())
	}
	for _, read := range in.Reads {
		if read.Kind == cooked.ReadAsset && !read.Absent() {
			asset := catalog.AssetRead{GUID: pack.MustGUID(read.Ref), Digest: pack.SHA256(read.Digest)}
			split.Assets = append(split.Assets, asset)
		}
	}
	return split
}
