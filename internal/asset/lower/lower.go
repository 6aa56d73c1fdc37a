// Package lower turns a neutral model into the engine's assets. It is all of a model importer but the parsing.
//
// Outline lists a model's sub-assets for its sidecar, from the model's structure alone. Cook then makes one asset for
// each, in parallel. What a target cannot express is converted where it can be, and otherwise left out with a warning.
// Vertices are the business of package mesh, and pixels that of package texture.
package lower

import (
	"context"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A lowering is one model being cooked. Its tasks share it, and do not change it.
type lowering struct {
	*plan
	job      *producer.Job
	studio   bool
	settings settings
	// declared has the sidecar's entry for each object that has one.
	declared map[object]*pack.Declared
	// names has the name that each node ships with.
	names []string
	// images has the opened images, by index.
	images map[int]*texture.Source
}

// An object is what a sub-asset stands for.
type object struct {
	kind  string
	index int
}

// A task makes one asset.
type task struct {
	*lowering
	asset pack.Asset
	log   *model.Log
	// failure is why there is no asset.
	failure error
}

// A record is a JSON object of a payload. Its members are written in the order of their names.
type record = map[string]any

// Cook makes the assets that a job's sidecar declares for a model. It reports faults of the content to the job's
// checker, as many as it finds.
func Cook(ctx context.Context, job *producer.Job, source *model.Model) ([]pack.Asset, error) {
	l := &lowering{
		plan:     newPlan(source),
		job:      job,
		studio:   job.Target == pack.Studio,
		settings: readSettings(job, source),
		names:    nodeNames(source),
	}
	for _, warning := range source.Warnings {
		job.Checker.Add(warning, job.Checker.Anchor)
	}
	l.matchSidecar()
	if job.Checker.Diagnostics.Blocked() {
		return nil, nil
	}
	if err := l.openImages(); err != nil {
		return nil, err
	}
	if err := l.reserveMemory(ctx); err != nil {
		return nil, err
	}
	return l.makeAssets(ctx, job.Document.Assets)
}

func (l *lowering) makeAssets(ctx context.Context, wanted []pack.Declared) ([]pack.Asset, error) {
	tasks := make([]task, len(wanted))
	err := parallel.Each(ctx, l.job.Cores(), len(tasks), func(i int) error {
		t := &tasks[i]
		*t = task{lowering: l, log: l.NewLog()}
		t.failure = t.make(ctx, object{kind: wanted[i].Kind, index: wanted[i].SourceIndex})
		if producer.Retryable(t.failure) {
			return t.failure
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	var assets []pack.Asset
	// Several assets may run into one fault, such as a missing buffer.
	reported := map[string]bool{}
	for i, t := range tasks {
		findings := t.log.Warnings
		if t.failure == nil {
			t.asset.GUID = wanted[i].GUID
			assets = append(assets, t.asset)
		} else {
			findings = append(findings, pack.Diagnose(t.failure))
		}
		for _, finding := range findings {
			if !reported[finding.Message] {
				reported[finding.Message] = true
				l.job.Checker.Add(finding, wanted[i].At)
			}
		}
	}
	return assets, nil
}

func (t *task) make(ctx context.Context, o object) error {
	switch o.kind {
	case kind.Mesh:
		return t.mesh(ctx, o.index)
	case kind.Material:
		return t.material(o.index)
	case kind.Scene:
		return t.scene(o.index)
	case kind.Texture:
		return t.texture(ctx, o.index)
	case kind.Sampler:
		return t.sampler(o.index)
	case kind.Skeleton:
		return t.skeleton(o.index)
	case kind.Skin:
		return t.skin(o.index)
	default:
		return t.clip(ctx, o.index)
	}
}

// setPayload gives the asset its payload. Arithmetic on huge numbers can overflow, which is a fault of the object.
func (t *task) setPayload(of model.Object, payload any) error {
	document, err := jsondoc.From(payload)
	if err != nil {
		return t.overflow(of)
	}
	t.asset.Payload = document
	return nil
}

func (t *task) overflow(of model.Object) error {
	return t.Fault(t.Format.Invalid, of.Label(), "numbers that float32 can hold", "larger ones")
}

// addRef appends a ref and returns its position.
func (t *task) addRef(guid pack.GUID) int {
	t.asset.Refs = append(t.asset.Refs, pack.Ref{GUID: guid})
	return len(t.asset.Refs) - 1
}
