package lower

import (
	"context"
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/motion"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// planReach finds how far the nodes can go, if there are skeletons that need bounds.
func (l *lowering) planReach(context.Context) (err error) {
	if !l.studio && len(l.Skins) > 0 {
		l.reach, err = motion.NewReach(l.Model)
	}
	return err
}

func (t *task) skeleton(o object) error {
	skin := &t.Skins[o.index]
	all, err := skin.LoadInverseBinds()
	if err != nil {
		return err
	}
	joints := t.jointsOf(o)
	matrices := make([]float32, 0, 16*len(joints))
	for _, joint := range joints {
		between := reflection{outer: t.mirrored[skin.Joints[joint]], inner: o.mirrored}
		matrices = append(matrices, between.inverseBind(all[16*joint:][:16])...)
	}
	payload := record{"jointCount": len(joints), "inverseBindMatrices": matrices}
	if !t.studio {
		if err := t.addBounds(payload, o); err != nil {
			return err
		}
		if err := t.addCapsules(payload, o); err != nil {
			return err
		}
	}
	t.asset.Name = skin.Name
	return t.setPayload(skin.Object, payload)
}

// addBounds gives a skeleton a box that holds its meshes in every pose, each in the space of its own node. Without one
// the engine cannot cull them on the GPU, and deforms them on the CPU.
func (t *task) addBounds(payload record, o object) error {
	authored := t.Skins[o.index].Bounds
	if authored == nil {
		authored = t.settings.skinBounds[o.index]
	}
	if authored != nil {
		payload["bounds"] = mirroredBox(authored, o.mirrored)
		return nil
	}
	// No box is known to hold the poses of another file's clips, and one that is too small makes the mesh vanish.
	if t.Nodes[t.Skins[o.index].Joints[0]].Posable {
		return nil
	}
	var whole []float32
	for _, index := range t.wearers[o] {
		box, err := t.reach.Bounds(index, t.morphs[t.Nodes[index].Mesh])
		if err != nil || box == nil {
			return err
		}
		box = mirroredBox(box, t.mirrored[index])
		if whole == nil {
			whole = box
		}
		enclose(whole, &model.Geometry{Count: 2, Positions: box}, false)
	}
	if whole != nil {
		payload["bounds"] = whole
	}
	return nil
}

func mirroredBox(box []float32, mirrored bool) []float32 {
	if !mirrored {
		return box
	}
	return []float32{0 - box[3], box[1], box[2], 0 - box[0], box[4], box[5]}
}

// addCapsules gives a skeleton the shapes from which the engine casts capsule shadows.
func (t *task) addCapsules(payload record, o object) error {
	var meshes []int
	for _, index := range t.wearers[o] {
		meshes = append(meshes, t.Nodes[index].Mesh)
	}
	slices.Sort(meshes)
	shipped := t.jointsOf(o)
	capsules, err := motion.FitCapsules(t.Model, slices.Compact(meshes), func(joint int) int {
		if number, isKept := slices.BinarySearch(shipped, joint); isKept {
			return number
		}
		return model.None
	})
	if err != nil || len(capsules) == 0 {
		return err
	}
	var joints []int
	var shapes []float32
	for _, capsule := range capsules {
		joints = append(joints, capsule.Joint)
		shapes = append(shapes, capsule.Shape[:]...)
	}
	if o.mirrored {
		const firstX, secondX = 0, 3
		shapes = geometry.Negated(shapes, len(capsules[0].Shape), firstX, secondX)
	}
	payload["shadowCapsules"] = record{"joints": joints, "shapes": shapes}
	return nil
}
