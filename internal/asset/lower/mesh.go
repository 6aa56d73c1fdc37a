package lower

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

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
	MaterialSlots    []materialSlot     `json:"materialSlots,omitzero"`
	MorphTargets     []mesh.MorphTarget `json:"morphTargets,omitzero"`
	MorphWeights     []float32          `json:"morphWeights,omitzero"`
	SkinIndexLength  int                `json:"skinIndexLen,omitzero"`
	SkinWeightLength int                `json:"skinWeightLen,omitzero"`
	Submeshes        []mesh.Submesh     `json:"submeshes"`
}

// A materialSlot is how a mesh of the current target names a material.
type materialSlot struct {
	Ref  *int   `json:"defaultMaterialRef,omitzero"`
	Name string `json:"slotName"`
	Key  string `json:"sourceKey,omitzero"`
}

// meshOptions returns how a mesh is lowered, as far as that is planned.
func (l *lowering) meshOptions(index int) mesh.Options {
	options := mesh.Options{
		Target:         l.job.Target,
		Materials:      l.materials,
		JointCount:     l.jointCounts[index],
		WeakInfluences: l.settings.extraInfluences,
		Morphs:         l.morphs[index],
		InheritsMaps:   l.settings.parent != pack.GUID{},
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
	lowered, err := mesh.Lower(ctx, source, options, t.log)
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
	if !t.studio {
		facts.MaterialSlots = t.materialSlots(o.index, facts.Submeshes)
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

// materialSlots gives each distinct material of a mesh a slot, and each submesh the number of its own.
func (t *task) materialSlots(index int, submeshes []mesh.Submesh) []materialSlot {
	drawn := t.Meshes[index].Drawn()
	if len(drawn) == 0 {
		submeshes[0].MaterialSlot = new(0)
		return []materialSlot{{Name: "Default"}}
	}
	var slots []materialSlot
	slotOf := map[int]int{}
	names := newNameSet()
	for i, primitive := range drawn {
		number, known := slotOf[primitive.Material]
		if !known {
			number = len(slots)
			slotOf[primitive.Material] = number
			slot := t.materialSlot(index, primitive)
			slot.Name = names.claim(slot.Name)
			slots = append(slots, slot)
		}
		submeshes[i].MaterialSlot = &number
	}
	return slots
}

func (t *task) materialSlot(index int, primitive *model.Primitive) materialSlot {
	slot := materialSlot{Name: "Default", Key: t.Format.Name + ":default"}
	if primitive.Material != model.None {
		number := strconv.Itoa(primitive.Material)
		slot.Name = cmp.Or(strings.TrimSpace(t.Materials[primitive.Material].Name), "Material_"+number)
		slot.Key = t.Format.Name + ":material:" + number
	}
	if !t.isBare(index) {
		entry := t.entries[t.materialFor(index, primitive)]
		slot.Key = cmp.Or(entry.SourceKey, slot.Key)
		slot.Ref = new(t.addRef(entry.GUID))
	}
	return slot
}

// materialFor returns the material that a primitive is drawn with. Its mesh must not be bare.
func (l *lowering) materialFor(index int, primitive *model.Primitive) object {
	material := l.materialOf(primitive)
	if twin, needed := l.staticTwin(material); needed && l.jointCounts[index] == 0 {
		material = twin
	}
	return object{kind: kind.Material, index: material}
}
