package lower

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/packcook/packcook/internal/asset/mesh"
	"github.com/packcook/packcook/internal/asset/model"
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

func (t *task) mesh(ctx context.Context, index int) error {
	source := &t.Meshes[index]
	options := mesh.Options{
		Target:     t.job.Target,
		Materials:  t.Materials,
		JointCount: t.jointCounts[index],
		Morphs:     t.keptMorphs(index),
		Share:      t.job.Share,
	}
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
		facts.MaterialSlots = t.materialSlots(index, facts.Submeshes)
	}
	text, err := json.Marshal(facts)
	if err != nil {
		return t.overflow(source.Object)
	}
	body := lowered.Artifact(text)
	body.Compress = t.settings.images.Zstd
	t.asset.Name = source.Name
	t.asset.Artifacts = append(t.asset.Artifacts, body)
	return t.setPayload(source.Object, record{})
}

// keptMorphs returns the numbers of the morph targets that a mesh ships with.
func (l *lowering) keptMorphs(index int) []int {
	if l.studio {
		return nil
	}
	var kept []int
	for target := range min(l.Meshes[index].MorphCount(), mesh.MaxMorphTargets) {
		kept = append(kept, target)
	}
	return kept
}

// pickWeights returns the weights of the kept morph targets, or nil if none is kept.
func pickWeights(weights []float32, kept []int) []float32 {
	var picked []float32
	for _, target := range kept {
		if target < len(weights) {
			picked = append(picked, weights[target])
		} else {
			picked = append(picked, 0)
		}
	}
	return picked
}

func (t *task) warnOfMeshLosses(source *model.Mesh) {
	where := source.Label()
	if drawn := len(source.Drawn()); drawn == 0 || drawn < len(source.Primitives) {
		t.log.Repair(where, "primitives with something to draw", "a primitive with nothing to draw, which is left out")
	}
	if count := source.MorphCount(); t.studio && count > 0 {
		t.log.Drop(where, "no morph targets", "morph targets, which studio-0.3 lacks, so it keeps its base shape")
	} else if count > mesh.MaxMorphTargets {
		t.log.Drop(where, "at most 8 morph targets", fmt.Sprintf("%d morph targets, of which the first 8 are kept", count))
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
	if entry := t.materialFor(index, primitive); entry != nil {
		slot.Key = cmp.Or(entry.SourceKey, slot.Key)
		slot.Ref = new(t.addRef(entry.GUID))
	}
	return slot
}
