package kind

import (
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

func checkSkeleton(s *subject) {
	if joints, ok := s.Integer(s.Payload.Get("jointCount"), 0, pack.Unbounded); ok {
		s.vector(s.Payload.Get("inverseBindMatrices"), 16*joints)
	}
	if bounds := s.Payload.Get("bounds"); bounds.Exists() && !s.studio {
		s.vector(bounds, 6)
	}
}

func raiseSkeleton(r *reading) {
	convert(r.value, "inverseBindMatrices", floats)
	convert(r.value, "bounds", floats)
	convert(r.value.Object("shadowCapsules"), "shapes", floats)
	convert(r.value.Object("shadowCapsules"), "joints", func(value any) any {
		return authored.Typed(authored.Uint16, authored.Numbers[uint16](value))
	})
}

func checkSkin(s *subject) {
	s.refByGUID(s.Payload.Get("skeletonGuid"), Skeleton)
	s.texts(s.Payload.Get("jointPaths"))
}

func produceSkin(p *production) {
	convert(p.source, "skeletonGuid", p.text)
	jsonCopy(p)
}
