package lower

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/mesh"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/pack"
)

// meshFacts is the JSON that ends a mesh binary.
type meshFacts struct {
	Bounds           []float32          `json:"aabb"`
	Collision        *mesh.Collision    `json:"collision,omitzero"`
	Levels           []level            `json:"lods,omitzero"`
	MaterialSlots    []materialSlot     `json:"materialSlots,omitzero"`
	MorphTargets     []mesh.MorphTarget `json:"morphTargets,omitzero"`
	MorphWeights     []float32          `json:"morphWeights,omitzero"`
	SkinIndexLength  int                `json:"skinIndexLen,omitzero"`
	SkinWeightLength int                `json:"skinWeightLen,omitzero"`
	Submeshes        []mesh.Submesh     `json:"submeshes"`
}

// meshOptions returns how a mesh is lowered, as far as that is planned.
func (l *lowering) meshOptions(index int) mesh.Options {
	root, isLevel := l.levelRoots[index]
	if !isLevel {
		root = index
	}
	options := mesh.Options{
		Target:         l.job.Target,
		Materials:      l.materials,
		JointCount:     l.jointCounts[index],
		WeakInfluences: l.settings.extraInfluences,
		Morphs:         l.morphs[index],
		InheritsMaps:   l.settings.parent != pack.GUID{} || l.overrides[root].materials.Len() > 0,
		Indexed:        isLevel || len(l.levels[index]) > 0,
		Share:          l.job.Share,
	}
	if palette := l.palettes[index]; palette != nil {
		options.JointMap = palette.numbers
	}
	l.addSavings(&options, index)
	return options
}

func (t *task) mesh(ctx context.Context, o object) error {
	source := &t.Meshes[o.index]
	options := t.meshOptions(o.index)
	options.Mirrored = o.mirrored
	drawn := source
	var places []int
	root, isLevel := t.levelRoots[o.index]
	if isLevel {
		drawn, places = t.inRootOrder(o.index, root)
	} else {
		root = o.index
	}
	lowered, err := mesh.Lower(ctx, drawn, options, t.log)
	if err != nil {
		return err
	}
	t.warnOfMeshLosses(source)

	facts := meshFacts{
		Bounds:           lowered.Bounds(),
		Submeshes:        lowered.Submeshes(),
		SkinIndexLength:  lowered.RepeatedSkinLength(),
		SkinWeightLength: lowered.RepeatedSkinLength(),
		MorphWeights:     pickWeights(source.Weights, options.Morphs),
	}
	for i := range options.Morphs {
		facts.MorphTargets = append(facts.MorphTargets, lowered.MorphTarget(i))
	}
	if isLevel {
		facts.Submeshes = asSections(facts.Submeshes, places, t.sectionsOf(root))
	}
	if !t.studio {
		t.addSlots(&facts, root)
	}
	if err := t.addLevels(&facts, o); err != nil {
		return err
	}
	// Physics uses the most detailed mesh, and the loader refuses a collision of a level's empty submeshes.
	if t.settings.collision && !isLevel && len(source.Drawn()) > 0 {
		if err := t.addCollision(&facts, source, lowered); err != nil {
			return err
		}
	}
	text, err := json.Marshal(facts)
	if err != nil {
		return t.overflow(source.Object)
	}
	body, err := t.compressed(ctx, lowered.Artifact(text))
	if err != nil {
		return err
	}
	t.asset.Name = source.Name
	t.asset.Artifacts = append(t.asset.Artifacts, body)
	return t.setPayload(source.Object, record{})
}

func (t *task) addCollision(facts *meshFacts, source *model.Mesh, lowered *mesh.Lowered) (err error) {
	if t.studio {
		t.log.Drop("its sidecar", "no "+collisionSetting, collisionSetting+", which studio-0.3 lacks, so it is ignored")
		return nil
	}
	facts.Collision, err = lowered.Collision(facts.Submeshes, len(facts.MorphTargets) > 0)
	if err == nil {
		return nil
	}
	fault := t.Fault(t.Format.PastLimit, source.Label(), mesh.CollisionMeshes, err.Error())
	fault.Hint = "move that mesh to a file of its own, or remove importSettings." + collisionSetting
	return fault.Saying("%s: %s has %s, so the engine cannot collide with it", t.File, source.Label(), err)
}

// sharedMeshBytes is the size from which compressing a mesh is a sub-action. It then takes several milliseconds, which
// an edit of another part of the model need not spend again.
const sharedMeshBytes = 512 << 10

// compressed marks a mesh binary for compression, if the settings ask for that.
func (t *task) compressed(ctx context.Context, body pack.Artifact) (pack.Artifact, error) {
	body.Compress = t.settings.images.Zstd
	if !body.Compress || len(body.Data) < sharedMeshBytes {
		return body, nil
	}
	// The artifacts of a piece are kept in the form that ships, so there is nothing else to run.
	piece, err := t.job.Share(ctx, producer.SubAction{
		Name:   "compressed-mesh/1",
		Inputs: [][]byte{body.Data},
		Quick:  true,
		Run: func(context.Context) (producer.Piece, error) {
			return producer.Piece{Artifacts: []pack.Artifact{body}}, nil
		},
	})
	if err != nil {
		return pack.Artifact{}, err
	}
	return piece.Artifacts[0], nil
}

func (t *task) warnOfMeshLosses(source *model.Mesh) {
	where := source.Label()
	if drawn := len(source.Drawn()); drawn == 0 || drawn < len(source.Primitives) {
		t.log.Repair(where, "primitives with something to draw", "a primitive with nothing to draw, which is left out")
	}
	colored := slices.ContainsFunc(source.Primitives, func(p model.Primitive) bool { return p.Colored })
	if t.studio && colored {
		t.log.Drop(where, "no vertex colours", "vertex colours, which studio-0.3 lacks, so they are left out")
	}
}

// materialFor returns the material that a primitive is drawn with. Its mesh must not be bare.
func (l *lowering) materialFor(index int, primitive *model.Primitive) object {
	material := l.materialOf(primitive)
	if twin, needed := l.staticTwin(material); needed && l.jointCounts[index] == 0 {
		material = twin
	}
	return object{kind: kind.Material, index: material}
}
