package lower

import (
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
)

func (t *task) skeleton(index int) error {
	skin := &t.Skins[index]
	matrices, err := skin.LoadInverseBinds()
	if err != nil {
		return err
	}
	return t.setPayload(skin.Object, record{"jointCount": len(skin.Joints), "inverseBindMatrices": matrices})
}

func (t *task) skin(index int) error {
	skin := &t.Skins[index]
	skeleton := t.guid(kind.Skeleton, index)
	t.addRef(skeleton)
	paths := make([]string, len(skin.Joints))
	for i, joint := range skin.Joints {
		paths[i] = strings.Join(t.pathOf(joint), "/")
	}
	return t.setPayload(skin.Object, record{"skeletonGuid": skeleton, "jointPaths": paths})
}
