package action

// A standby is one of the engine's own importers, which a host passes. It does what a built-in importer of its name
// cannot, so that nothing which the engine defines need be dropped.

import (
	"context"
	"slices"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// register files each producer under its name. A standby with no other producer of its name does all the work.
func (p *Pipeline) register(producers []producer.Producer) {
	for _, one := range producers {
		standby, ok := one.(extended.Standby)
		if !ok {
			p.producers[one.Name()] = one
			continue
		}
		p.standbys[one.Name()] = standby
	}
	for name, standby := range p.standbys {
		if p.producers[name] == nil {
			p.producers[name] = standby
			delete(p.standbys, name)
		}
	}
}

// isBeyondImporter reports whether a fault is of something that an importer lacks, so the source may well be sound.
func isBeyondImporter(fault *pack.Diagnostic) bool {
	lacks := fault.Code == diag.NotBuiltIn || fault.Code == diag.ImageFormat || fault.Code == diag.GLTFExtension
	return lacks && fault.Severity == pack.Blocking
}

// runProducer runs the producer of a name, and then its standby if the job is beyond it.
func (r *Reader) runProducer(ctx context.Context, name string, job *producer.Job) ([]pack.Asset, error) {
	untouched := *job.Checker
	assets, err := r.pipeline.producers[name].Produce(ctx, job)
	if producer.Retryable(err) {
		return nil, err
	}
	failedSo := err != nil && isBeyondImporter(pack.Diagnose(err))
	if !failedSo && !slices.ContainsFunc(job.Checker.Diagnostics, isBeyondImporter) {
		return assets, err
	}
	// The result now depends on whether there is a standby, and on its code.
	if found := r.read(ctx, cooked.Read{Kind: cooked.ReadStandby, Ref: name}); found.err != nil {
		return assets, err
	}
	standby := r.pipeline.standbys[name]
	if standby.Identity() == "" {
		r.doNotCache("the host's importer " + name + " has no identity")
	}
	*job.Checker = untouched
	return standby.Produce(ctx, job)
}
