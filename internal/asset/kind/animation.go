package kind

import (
	"fmt"
	"regexp"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A channel names its entity by a hash of that entity's path.
var targetIDPattern = regexp.MustCompile(`^[0-9a-f]{32}$`)

func checkClip(s *subject) {
	duration := s.Payload.Get("duration")
	seconds, ok := duration.Float()
	s.Need(ok && seconds >= 0, duration, "a number of seconds")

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
	id := channel.Get("targetId")
	s.Need(targetIDPattern.MatchString(id.Text()), id, "32 lowercase hexadecimal digits")

	property := s.OneOf(channel.Get("property"), "translation", "rotation", "scale", "weights", "property")
	if s.studio && (property == "weights" || property == "property") {
		s.otherEra(channel.Get("property"), `"translation", "rotation" or "scale"`, "remove the channel")
	}
	s.curve(channel.Get("sampler"), property)
}

// curve checks the keys of one channel.
func (s *subject) curve(sampler jsondoc.Value, property string) {
	interpolation := sampler.Get("interpolation")
	isCubic := s.OneOf(interpolation, "LINEAR", "STEP", "CUBICSPLINE") == "CUBICSPLINE"
	if s.studio && isCubic {
		s.otherEra(interpolation, `"LINEAR" or "STEP"`, "resample the curve")
	}

	input := sampler.Get("input")
	keys, ok := s.keyTimes(input)
	if !ok {
		return
	}
	values := keys
	if isCubic {
		s.Need(keys >= 2, input, "at least two keys on a cubic spline")
		values = 3 * keys // Each value lies between two tangents.
	}
	s.keyValues(sampler.Get("output"), property, values)
}

// keyTimes counts the keys. The current runtime also needs their times to ascend, as float32.
func (s *subject) keyTimes(input jsondoc.Value) (int, bool) {
	if s.isWindow(input) {
		times, ok := s.window(input)
		isOrdered := ok && times[0] >= 0
		for i := 1; isOrdered && i < len(times); i++ {
			isOrdered = times[i] > times[i-1]
		}
		return len(times), ok && s.Need(isOrdered, input, "key times that start from 0 or later, and increase")
	}
	keys, ok := s.numbers(input)
	if !ok || s.studio {
		return keys, ok
	}
	previous := float32(-1)
	for _, v := range input.Items() {
		time, _ := v.Float()
		if time < 0 || float32(time) <= previous {
			s.Fail(v, fmt.Sprintf("a key time of at least 0 and above the one before, %g", max(previous, 0)), "")
			return 0, false
		}
		previous = float32(time)
	}
	return keys, s.Filled(input)
}

// keyNumbers counts the numbers of a list, or of a window into the clip's samples.
func (s *subject) keyNumbers(v jsondoc.Value) (int, bool) {
	if !s.isWindow(v) {
		return s.numbers(v)
	}
	numbers, ok := s.window(v)
	return len(numbers), ok
}

func (s *subject) keyValues(output jsondoc.Value, property string, values int) {
	// The values of a component's field may be of any type.
	if property == "" || property == "property" && !s.isWindow(output) {
		return
	}
	count, ok := s.keyNumbers(output)
	size := 3
	if property == "rotation" {
		size = 4
	}
	switch {
	case !ok || property == "property":
	case property == "weights":
		isWhole := values > 0 && count > 0 && count%values == 0
		s.Need(isWhole && count/values <= maxMorphTargets, output, "1 to 8 weights for each key")
	case count != size*values:
		s.Fail(output, fmt.Sprintf("%d numbers", size*values), "")
	}
}

func produceClip(p *production) {
	for _, event := range p.source.Objects("events") {
		convert(event.Object("action"), "clip", p.text)
	}
	if p.Features.Has(pack.ClipSamples) && p.Artifact(samplesKey) == nil {
		p.moveSamples()
	}
}

func raiseClip(r *reading) {
	for _, channel := range r.value.Objects("channels") {
		convert(channel.Object("sampler"), "input", r.keys)
		convert(channel.Object("sampler"), "output", r.keys)
	}
}

// checkGraph checks an animation graph, whose nodes name each other by position.
func checkGraph(s *subject) {
	nodes := s.Payload.Get("nodes")
	if !s.Filled(nodes) {
		return
	}
	last := nodes.Len() - 1
	checkNodeList := func(list jsondoc.Value) {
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
			checkNodeList(node.Get("children"))
		case "add":
			s.Integer(node.Get("base"), 0, last)
			checkNodeList(node.Get("additive"))
		}
	}
}

func produceGraph(p *production) {
	for _, node := range p.source.Objects("nodes") {
		convert(node, "clip", p.index)
	}
	jsonCopy(p)
}

func raiseGraph(r *reading) {
	for _, node := range r.value.Objects("nodes") {
		convert(node, "clip", r.text)
	}
}
