package kind

import (
	"fmt"
	"regexp"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

var targetIDPattern = regexp.MustCompile(`^[0-9a-f]{32}$`)

func checkSkeleton(s *subject) {
	if joints, ok := s.Integer(s.Payload.Get("jointCount"), 0, pack.Unbounded); ok {
		s.vector(s.Payload.Get("inverseBindMatrices"), 16*joints)
	}
	if bounds := s.Payload.Get("bounds"); bounds.Exists() && !s.studio {
		s.vector(bounds, 6)
	}
}

func checkSkin(s *subject) {
	s.refByGUID(s.Payload.Get("skeletonGuid"), Skeleton)
	paths := s.Payload.Get("jointPaths")
	s.Array(paths)
	for _, path := range paths.Items() {
		s.Text(path)
	}
}

func checkClip(s *subject) {
	duration, ok := s.Payload.Get("duration").Float()
	s.Need(ok && duration >= 0, s.Payload.Get("duration"), "a number of seconds")
	channels := s.Payload.Get("channels")
	s.Array(channels)
	for _, channel := range channels.Items() {
		known := []string{"targetId", "property", "sampler"}
		if channel.Get("property").Text() == "property" {
			known = append(known, "binding")
			s.Text(channel.Get("binding"))
		}
		if s.Closed(channel, known...) && s.Object(channel.Get("sampler")) {
			s.channel(channel)
		}
	}
}

func (s *subject) channel(channel jsondoc.Value) {
	id, sampler := channel.Get("targetId"), channel.Get("sampler")
	s.Need(targetIDPattern.MatchString(id.Text()), id, "32 lowercase hexadecimal digits")
	property := s.OneOf(channel.Get("property"), "translation", "rotation", "scale", "weights", "property")
	if s.studio && (property == "weights" || property == "property") {
		s.otherEra(channel.Get("property"), `"translation", "rotation" or "scale"`, "remove the channel")
	}
	cubic := s.OneOf(sampler.Get("interpolation"), "LINEAR", "STEP", "CUBICSPLINE") == "CUBICSPLINE"
	if s.studio && cubic {
		s.otherEra(sampler.Get("interpolation"), `"LINEAR" or "STEP"`, "resample the curve")
	}
	input, output := sampler.Get("input"), sampler.Get("output")
	if !s.studio && input.Type() == jsondoc.Object {
		s.needArtifact("animation-clip/samples.bin")
		return
	}
	keys, ok := s.keyTimes(input)
	if !ok {
		return
	}
	if cubic {
		s.Need(keys >= 2, input, "at least two keys on a cubic spline")
		keys *= 3
	}
	switch property {
	case "translation", "scale":
		s.vector(output, 3*keys)
	case "rotation":
		s.vector(output, 4*keys)
	case "weights":
		count, _ := s.numbers(output)
		s.Need(keys > 0 && count%keys == 0 && count > 0 && count/keys <= maxMorphTargets, output, "1 to 8 weights for each key")
	}
}

func (s *subject) keyTimes(input jsondoc.Value) (int, bool) {
	keys, ok := s.numbers(input)
	if !ok || s.studio {
		return keys, ok
	}
	previous := float32(-1)
	for _, v := range input.Items() {
		time, _ := v.Float()
		if time < 0 || float32(time) <= previous {
			return 0, s.Fail(v, fmt.Sprintf("a key time of at least 0 and above the one before, %g", max(previous, 0)), "")
		}
		previous = float32(time)
	}
	return keys, s.Filled(input)
}

func checkGraph(s *subject) {
	nodes := s.Payload.Get("nodes")
	if !s.Filled(nodes) {
		return
	}
	last := nodes.Len() - 1
	nodeList := func(list jsondoc.Value) {
		s.Array(list)
		for _, index := range list.Items() {
			s.Integer(index, 0, last)
		}
	}
	s.Integer(s.Payload.Get("root"), 0, last)
	for _, node := range nodes.Items() {
		s.Number(node.Get("weight"))
		switch s.OneOf(node.Get("type"), "clip", "blend", "add") {
		case "clip":
			s.refByIndex(node.Get("clip"), AnimationClip)
		case "blend":
			nodeList(node.Get("children"))
		case "add":
			s.Integer(node.Get("base"), 0, last)
			nodeList(node.Get("additive"))
		}
	}
}
