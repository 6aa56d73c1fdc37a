// Package lower turns a neutral model into the engine's assets. It is all of a model importer but the parsing.
//
// Outline lists a model's sub-assets for its sidecar, from the model's structure alone. Cook plans how the engine is to
// draw them, and then makes all the assets in parallel. Vertices are the business of package mesh, and pixels that of
// package texture.
//
// The model must look as its author saw it. Where one object cannot do that in the engine, Cook derives a second asset
// from it, such as the mirror image of a mesh. Where nothing can, it fails and names the setting that accepts the loss.
// Only a feature that the target lacks altogether is left out with a warning.
package lower

import (
	"context"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/motion"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A lowering is one model being cooked. It is complete once it is planned; the tasks share it, and do not change it.
type lowering struct {
	*plan
	job      *producer.Job
	studio   bool
	settings settings
	// entries has the declared or derived asset of each object, and wanted has those objects in the order of their rows.
	entries map[object]pack.Declared
	wanted  []object

	// names has the name that each node ships with.
	names []string
	// mirrored says of each node whether it ships with a mirror image of its mesh.
	mirrored []bool
	// materials are the model's own, all in the metallic-roughness form. Their textures index pictures.
	materials []model.Material
	pictures  []picture
	// morphs has, for each mesh, the numbers of the morph targets that it ships with.
	morphs [][]int
	// palettes has the joints of each mesh whose skin is too long for the engine.
	palettes map[int]*palette
	// ownRigs has, for each such skin, the mesh whose joints its declared skeleton holds.
	ownRigs map[int]int
	// rig reduces the keys of clips. It is nil if they ship exact.
	rig *motion.Rig

	// overrides has what the sidecar says of some meshes.
	overrides map[int]override
	// levels has the levels of detail that some meshes ship with, and levelRoots the first mesh that each is a level of.
	levels     map[int][]model.Level
	levelRoots map[int]int
	// wearers has the nodes whose meshes each skeleton moves.
	wearers map[object][]int

	// The rest is only for the current target.
	slottings []slotting
	reach     *motion.Reach
	// hasCooker says that the project has a material cooker.
	hasCooker bool
	// ancestors are the parent of the model's materials and those above it. They are nil unless all could be read.
	ancestors []ancestor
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

// Cook makes the assets that a job's sidecar declares for a model, and those that are derived from them. It reports
// faults of the content to the job's checker, as many as it finds.
func Cook(ctx context.Context, job *producer.Job, source *model.Model) ([]pack.Asset, error) {
	l := &lowering{
		plan:     newPlan(source),
		job:      job,
		studio:   job.Target == pack.Studio,
		settings: readSettings(job),
		names:    nodeNames(source),
	}
	l.report(source.Warnings...)
	l.matchSidecar()
	l.readOverrides()
	if job.Checker.Diagnostics.Blocked() {
		return nil, nil
	}
	l.planMirrors()
	if !l.studio {
		l.planSlots()
	}
	// No step before reserveMemory may load vertices, keys or pixels.
	for _, step := range []func(context.Context) error{
		l.planAncestors, l.planPictures, l.reserveMemory,
		l.planMorphs, l.planPalettes, l.planLevels, l.planPlacements, l.planRig, l.planReach,
	} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	l.declareDerived()
	return l.makeAssets(ctx)
}

// report passes on findings that concern no one asset.
func (l *lowering) report(findings ...*pack.Diagnostic) {
	for _, finding := range findings {
		l.job.Checker.Add(finding, l.job.Checker.Anchor)
	}
}

func (l *lowering) makeAssets(ctx context.Context) ([]pack.Asset, error) {
	tasks := make([]task, len(l.wanted))
	err := parallel.Each(ctx, l.job.Cores(), len(tasks), func(i int) error {
		t := &tasks[i]
		*t = task{lowering: l, log: l.NewLog()}
		t.failure = t.make(ctx, l.wanted[i])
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
		entry := l.entries[l.wanted[i]]
		findings := t.log.Warnings
		if t.failure == nil {
			t.asset.GUID = entry.GUID
			assets = append(assets, t.asset)
		} else {
			findings = append(findings, pack.Diagnose(t.failure))
		}
		for _, finding := range findings {
			if !reported[finding.Message] {
				reported[finding.Message] = true
				l.job.Checker.Add(finding, entry.At)
			}
		}
	}
	return assets, nil
}

func (t *task) make(ctx context.Context, o object) error {
	switch o.kind {
	case kind.Mesh:
		return t.mesh(ctx, o)
	case kind.Material:
		return t.material(ctx, o)
	case kind.Scene:
		return t.scene(o.index)
	case kind.Texture:
		return t.texture(ctx, o)
	case kind.Sampler:
		return t.sampler(o.index)
	case kind.Skeleton:
		return t.skeleton(o)
	case kind.Skin:
		return t.skin(o)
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
