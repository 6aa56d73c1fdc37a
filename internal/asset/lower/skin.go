package lower

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/mesh"
	"github.com/packcook/packcook/internal/asset/model"
)

const (
	// maxJoints is the most that the engine accepts in a skin.
	maxJoints = 256
	// wholeJoints is the longest skin that ships whole. The renderer of studio-0.3 binds one matrix fewer than its
	// importer accepts, so a skin at the very limit is cut down too.
	wholeJoints = maxJoints - 1
)

// A palette is the joints that one mesh uses of a skin that is too long.
type palette struct {
	// joints are positions in the skin, in order.
	joints []int
	// numbers has, for each joint of the skin, the position in joints of the one that moves its vertices.
	numbers []uint16
}

// planPalettes cuts each long skin down to the joints that each of its meshes uses.
func (l *lowering) planPalettes(ctx context.Context) error {
	l.palettes = map[int]*palette{}
	l.ownRigs = map[int]int{}
	for i := range l.Nodes {
		node := &l.Nodes[i]
		if !l.isSkinned(node) || len(l.Skins[node.Skin].Joints) <= wholeJoints {
			continue
		}
		if _, taken := l.ownRigs[node.Skin]; !taken {
			l.ownRigs[node.Skin] = node.Mesh
		}
		if l.palettes[node.Mesh] != nil {
			continue
		}
		weights, err := mesh.JointWeights(ctx, &l.Meshes[node.Mesh], l.meshOptions(node.Mesh), &l.Source)
		if err != nil {
			return err
		}
		used := nonZero(weights)
		if len(used) > maxJoints {
			l.exceed(l.settings.extraJoints, l.Meshes[node.Mesh].Label(),
				fmt.Sprintf("at most %d on one mesh", maxJoints), fmt.Sprintf("weights on %d joints", len(used)),
				"the vertices of the lightest joints then follow the joints above them")
			used = heaviest(used, weights, wholeJoints)
		}
		l.palettes[node.Mesh] = l.newPalette(&l.Skins[node.Skin], used, len(weights))
	}
	return nil
}

// exceed reports something past a limit of the engine, unless the sidecar accepts that. The cook goes on either way, so
// that one run finds all that is wrong.
func (l *lowering) exceed(loss model.Loss, where, expected, actual, outcome string) {
	if fault := l.Exceed(loss, where, expected, actual, outcome); fault != nil {
		l.report(fault)
	}
}

// nonZero returns the positions of the weights that are not 0.
func nonZero(weights []float64) []int {
	var positions []int
	for i, weight := range weights {
		if weight != 0 {
			positions = append(positions, i)
		}
	}
	return positions
}

// heaviest returns count of the positions, in order: those with the largest weights, and of equals the first.
func heaviest(positions []int, weights []float64, count int) []int {
	byWeight := slices.SortedStableFunc(slices.Values(positions), func(a, b int) int {
		return cmp.Compare(weights[b], weights[a])
	})
	return slices.Sorted(slices.Values(byWeight[:count]))
}

// newPalette numbers the first jointCount joints of a skin. One that is not kept takes the number of the nearest kept
// joint above it, which leaves its vertices in place at rest.
func (l *lowering) newPalette(skin *model.Skin, kept []int, jointCount int) *palette {
	if len(kept) == 0 {
		// The mesh draws nothing, but a skin needs a joint.
		kept = []int{0}
	}
	numberOfNode := map[int]uint16{}
	for number, joint := range kept {
		numberOfNode[skin.Joints[joint]] = uint16(number)
	}
	numbers := make([]uint16, jointCount)
	for joint := range numbers {
		for node := skin.Joints[joint]; node != model.None; node = l.Nodes[node].Parent {
			if number, isKept := numberOfNode[node]; isKept {
				numbers[joint] = number
				break
			}
		}
	}
	// A skin may list one node twice, with different matrices.
	for number, joint := range kept {
		numbers[joint] = uint16(number)
	}
	return &palette{joints: kept, numbers: numbers}
}

// skeletonFor returns the skeleton that moves a node's mesh, or the mirror image of that mesh.
func (l *lowering) skeletonFor(node *model.Node, mirrored bool) object {
	skeleton := object{kind: kind.Skeleton, index: node.Skin, mirrored: mirrored}
	own, isCut := l.ownRigs[node.Skin]
	if l.palettes[node.Mesh] != nil && (!isCut || own != node.Mesh) {
		skeleton.partial = true
		skeleton.mesh = node.Mesh
	}
	return skeleton
}

// jointsOf returns the positions, in the model's skin, of the joints that a skeleton or a skin ships with.
func (l *lowering) jointsOf(o object) []int {
	if o.partial {
		return l.palettes[o.mesh].joints
	}
	if own, isCut := l.ownRigs[o.index]; isCut {
		return l.palettes[own].joints
	}
	return firstNumbers(len(l.Skins[o.index].Joints))
}

func firstNumbers(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func (t *task) skin(o object) error {
	skin := &t.Skins[o.index]
	skeleton := t.entries[o.as(kind.Skeleton)].GUID
	t.addRef(skeleton)
	var paths []string
	for _, joint := range t.jointsOf(o) {
		paths = append(paths, strings.Join(t.pathOf(skin.Joints[joint]), "/"))
	}
	t.asset.Name = skin.Name
	return t.setPayload(skin.Object, record{"skeletonGuid": skeleton, "jointPaths": paths})
}
