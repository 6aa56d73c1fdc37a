package kind

import (
	"math"
	"slices"

	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

// samplesKey is that of the artifact which holds a clip's numbers under the loader feature clip-samples.
const samplesKey = "animation-clip/samples.bin"

// A Window stands in a clip's payload for a list of numbers, and counts in the floats of the clip's Samples.
type Window struct {
	Offset int `json:"offset"`
	Count  int `json:"count"`
}

// Samples collects the key times and values of one clip. The zero Samples is empty.
type Samples struct {
	data []byte
	// known has each list that was added, by its bytes. Most channels of a clip have the same times.
	known map[string]Window
}

// Add returns the window of a list that is not empty.
func (s *Samples) Add(numbers []float32) Window {
	data := geometry.AsBytes(numbers)
	if window, isKnown := s.known[string(data)]; isKnown {
		return window
	}
	if s.known == nil {
		s.known = map[string]Window{}
	}
	window := Window{Offset: len(s.data) / 4, Count: len(numbers)}
	s.known[string(data)] = window
	s.data = append(s.data, data...)
	return window
}

// Artifacts returns the one that holds the samples, or none if there are none.
func (s *Samples) Artifacts(compress bool) []pack.Artifact {
	if len(s.data) == 0 {
		return nil
	}
	return []pack.Artifact{{Key: samplesKey, MediaType: "application/octet-stream", Data: s.data, Compress: compress}}
}

// moveSamples takes the numbers out of an authored clip. Strings and booleans stay.
func (p *production) moveSamples() {
	var samples Samples
	move := func(value any) any {
		numbers := authored.Numbers[float32](value)
		if len(numbers) == 0 {
			return value
		}
		window := samples.Add(numbers)
		return authored.NewObject("offset", window.Offset, "count", window.Count)
	}
	for _, channel := range p.source.Objects("channels") {
		convert(channel.Object("sampler"), "input", move)
		convert(channel.Object("sampler"), "output", move)
	}
	p.Artifacts = append(p.Artifacts, samples.Artifacts(false)...)
}

func (s *subject) isWindow(v jsondoc.Value) bool { return !s.studio && v.Type() == jsondoc.Object }

// window returns the numbers that a window stands for, of which there is at least one.
func (s *subject) window(v jsondoc.Value) ([]float32, bool) {
	samples := s.needArtifact(samplesKey)
	if samples == nil || !s.Closed(v, "offset", "count") {
		return nil, false
	}
	total := len(samples.Data) / 4
	if !s.Need(total > 0 && len(samples.Data)%4 == 0, v, "an artifact of whole float32 samples to point into") {
		return nil, false
	}
	offset, ok := s.Integer(v.Get("offset"), 0, total-1)
	if !ok {
		return nil, false
	}
	count, ok := s.Integer(v.Get("count"), 1, total-offset)
	if !ok {
		return nil, false
	}
	numbers := geometry.FromBytes[float32](samples.Data[4*offset:][:4*count])
	isBroken := func(number float32) bool { return !(math.Abs(float64(number)) <= math.MaxFloat32) }
	return numbers, s.Need(!slices.ContainsFunc(numbers, isBroken), v, "finite samples")
}

// keys turns a list of numbers, or a window that Lower has accepted, into a Float32Array.
func (r *reading) keys(value any) any {
	window := asObject(value)
	samples := r.Artifact(samplesKey)
	if window == nil || samples == nil {
		return floats(value)
	}
	offset := int(authored.As[float64](window.Get("offset")))
	count := int(authored.As[float64](window.Get("count")))
	return authored.Binary{Class: authored.Float32, Data: samples.Data[4*offset:][:4*count]}
}
