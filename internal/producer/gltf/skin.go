package gltf

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/pack"
)

func (t *task) skeleton(index int) error {
	skin := &t.Skins[index]
	count := len(skin.Joints)
	matrices := slices.Repeat(geometry.Identity.AppendMatrix(nil), count)
	if skin.InverseBindMatrices != nil {
		where := fmt.Sprintf("skins[%d].inverseBindMatrices", index)
		given, err := t.finite(*skin.InverseBindMatrices, where, "MAT4")
		if err != nil {
			return err
		} else if len(given) < len(matrices) {
			return t.Fault(pack.CodeGLTFAccessor, where, fmt.Sprintf("a matrix for each of the %d joints", count), strconv.Itoa(len(given)/16))
		}
		copy(matrices, given)
	}
	return t.payload(record{"jointCount": count, "inverseBindMatrices": matrices})
}

func (t *task) skin(index int) error {
	skeleton := t.guid(kind.Skeleton, index)
	t.ref(skeleton)
	var paths []string
	for _, joint := range t.Skins[index].Joints {
		paths = append(paths, strings.Join(t.pathOf(int(joint)), "/"))
	}
	return t.payload(record{"skeletonGuid": skeleton, "jointPaths": paths})
}
