package link

import (
	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// newEntries makes the rows of declarations, cooked or not.
//
// Even a build that changes nothing comes through here, so it allocates four slices and nothing for a usual row.
func newEntries(declarations []*Declaration, options Options) []catalog.Entry {
	assetCount, bodyCount := 0, 0
	for _, declaration := range declarations {
		assetCount += len(declaration.Assets)
		bodyCount += len(declaration.Bodies)
	}
	entries := make([]catalog.Entry, assetCount)
	members := make([]*catalog.Entry, assetCount)
	bodies := make([]catalog.Body, bodyCount)
	sources := make([]catalog.Source, len(declarations))

	firstEntry, firstBody := 0, 0
	for i, declaration := range declarations {
		sources[i] = declaration.source(options)
		own := entries[firstEntry:][:len(declaration.Assets)]
		lifecycle := declaration.lifecycle()
		for j := range own {
			own[j] = catalog.Entry{Declared: &declaration.Assets[j], Lifecycle: lifecycle, Source: &sources[i]}
		}
		if lifecycle == catalog.Current {
			declaration.complete(own, bodies[firstBody:][:len(declaration.Bodies)], members[firstEntry:][:len(own)])
		}
		firstEntry += len(own)
		firstBody += len(declaration.Bodies)
	}
	return entries
}

// complete gives the rows of a cooked declaration their outputs and their bodies. members is room for the lists of
// those bodies' rows.
func (d *Declaration) complete(entries []catalog.Entry, bodies []catalog.Body, members []*catalog.Entry) {
	for i := range bodies {
		body := &d.Bodies[i]
		bodies[i] = catalog.Body{File: body.File, Digest: &body.Digest, OutputSetDigest: &body.OutputSetDigest}
	}
	// Most declarations have one body, whose list then needs no memory of its own.
	bodies[0].Entries = members[:0]
	for i := range entries {
		entry, output := &entries[i], &d.Outputs[i]
		entry.Digest = &output.Digest
		entry.Refs = output.Refs
		entry.Receipt = output.Receipt
		entry.Body = &bodies[output.Body]
		entry.Body.Entries = append(entry.Body.Entries, entry)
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
		Profile:     options.Profile,
		OwnSettings: d.OwnSettings,
		Fingerprint: d.Fingerprint,
		Inputs:      splitInputs(&d.Inputs),
	}
}

// splitInputs sorts the inputs of a cook by what a person would call them.
func splitInputs(in *cooked.Inputs) catalog.Inputs {
	split := catalog.Inputs{ProducerVersion: in.ProducerVersion, Loader: in.Name(), Source: &in.Declaration}
	if len(in.Closure) > 0 {
		split.Source = &in.Closure[0].Digest
		split.Settings = &in.Declaration
	}
	if in.Settings != "" {
		split.Rules = new(pack.DigestOf([]byte(in.Settings)))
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
