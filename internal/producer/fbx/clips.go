package fbx

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/model"
)

// A take is an AnimationStack on its way to being a clip.
type take struct {
	*parser
	stack  *object
	curves *curveReader
	tracks map[target][]blend
	// lost are the properties that it changes and that no clip can.
	lost     map[string]bool
	timeline *timeline
	clip     model.Clip
}

// readClips makes a clip of each stack that animates anything.
func (p *parser) readClips() error {
	curves := &curveReader{File: p.File, ticksPerSecond: p.ticksPerSecond(), stylesAsBits: p.isText && p.version >= 7200}
	var extras []model.Clip
	for _, stack := range p.byClass["AnimationStack"] {
		t := &take{parser: p, stack: stack, curves: curves, tracks: map[target][]blend{}, lost: map[string]bool{}}
		if err := t.read(); err != nil {
			return err
		}
		switch {
		case t.timeline == nil:
		case t.clip.Extra:
			extras = append(extras, t.clip)
		default:
			p.model.Clips = append(p.model.Clips, t.clip)
		}
	}
	p.model.Clips = append(p.model.Clips, extras...)
	p.warnOfConstraints()
	return nil
}

// warnOfConstraints tells that only keys move the nodes. A "Character" is no constraint of a node: it names a rig's
// bones for retargeting, and files that are fully baked have one too.
func (p *parser) warnOfConstraints() {
	for _, constraint := range p.byClass["Constraint"] {
		if constraint.subclass != "Character" {
			p.Drop("the scene", "no constraints",
				"constraints, which move nothing unless the export has baked them into keys")
			return
		}
	}
}

// ticksPerSecond is the file's unit of time. A finer one than the usual came as an option with FBX 2019.5.
func (d *document) ticksPerSecond() float64 {
	const usual, later, meansUsual = 46186158000, 141120000, 127
	header := d.Child("FBXHeaderExtension")
	choice := header.Child("OtherFlags").Child("TCDefinition").Value(0)
	if choice.IsNumber() && choice.Int() != meansUsual && header.Child("FBXHeaderVersion").Value(0).Int() >= 1004 {
		return later
	}
	return usual
}

// frameRates are numbered as the property TimeMode numbers them. Where one is 0, the file states its own.
var frameRates = []float64{
	30, 120, 100, 60, 50, 48, 30, 30, 30000.0 / 1001, 30000.0 / 1001, 25, 24, 1000, 24000.0 / 1001, 0, 96, 72,
	60000.0 / 1001, 120000.0 / 1001,
}

func (d *document) frameRate() float64 {
	const slowest, usual, fastest = 1, 30, 120
	var rate float64
	if mode := d.settings.integer("TimeMode", 0); mode >= 0 && mode < int64(len(frameRates)) {
		rate = cmp.Or(frameRates[mode], d.settings.number("CustomFrameRate", 0))
	}
	if rate < slowest || rate > fastest {
		return usual
	}
	return rate
}

// read leaves the timeline nil if the stack animates nothing.
func (t *take) read() error {
	if !t.readLayers() {
		return nil
	}
	t.findTimeline()
	if len(t.lost) > 0 {
		t.Drop(t.stack.Label(), "keys for transforms and blend shapes",
			"keys for "+strings.Join(slices.Sorted(maps.Keys(t.lost)), ", ")+", which the engine cannot animate")
	}
	if err := t.spend(objectWork * len(t.nodes)); err != nil {
		return err
	}
	poses := newPoser(&t.space, t.tracks)
	for _, n := range t.nodes {
		if err := t.addChannels(poses.of(n)); err != nil {
			return err
		}
	}
	return nil
}

func (t *take) readLayers() (isAnimated bool) {
	layers := t.stack.parts("AnimationLayer", "")
	hasSolo := slices.ContainsFunc(layers, func(each *object) bool { return each.integer("Solo", 0) != 0 })
	for i, source := range layers {
		isMute := source.integer("Mute", 0) != 0 || hasSolo && i > 0 && source.integer("Solo", 0) == 0
		read := t.curves.layer(source, i == 0)
		for _, curveNode := range source.parts("AnimationCurveNode", "") {
			if !t.afford(objectWork * len(curveNode.targets)) {
				break
			}
			for _, driven := range curveNode.targets {
				isAnimated = isAnimated || driven.property != ""
				if driven.property != "" && !isMute {
					t.addBlend(read, curveNode, target{object: driven.object, property: driven.property})
				}
			}
		}
	}
	return isAnimated
}

func (t *take) addBlend(from *layer, curveNode *object, driven target) {
	var rest vector
	switch driven.property {
	case translationProperty, rotationProperty, percentProperty:
		rest = driven.object.vector(driven.property, vector{})
	case scalingProperty:
		rest = driven.object.vector(driven.property, ones)
	default:
		if isSeen(driven) && varies(curveNode) {
			t.lost[cleanName(driven.property)] = true
		}
		return
	}
	own := t.curves.components(curveNode, driven.property, rest)
	t.tracks[driven] = append(t.tracks[driven], blend{layer: from, components: own})
}

// isSeen reports whether a property changes how a model looks. Those that a rigger adds only drive others.
func isSeen(driven target) bool {
	const flags = 3
	isCustom := slices.Contains([]byte(driven.object.property(driven.property).Value(flags).Text()), 'U')
	return !isCustom && slices.Contains([]string{"Model", "Material", "Texture"}, driven.object.List)
}

// findTimeline takes the range of the stack, or failing that of its keys.
func (t *take) findTimeline() {
	seconds := func(name string) float64 { return float64(t.stack.integer(name, 0)) / t.curves.ticksPerSecond }
	start, stop := seconds("LocalStart"), seconds("LocalStop")
	if stop <= start {
		start, stop = seconds("ReferenceStart"), seconds("ReferenceStop")
	}
	t.clip.Object = keyed(kind.AnimationClip, t.stack.Object)
	if stop <= start {
		t.clip.Extra = true
		start, stop = t.rangeOfKeys()
	}
	t.timeline = newTimeline(start, stop, t.frameRate())
}

func (t *take) rangeOfKeys() (start, stop float64) {
	var ends []float64
	for _, blends := range t.tracks {
		for _, each := range curvesOf([]*track{{blends: blends}}) {
			// A curve that cannot be read is reported by its channel, where the order of this map has no say.
			if each.load() == nil && len(each.times) > 0 {
				ends = append(ends, each.times[0], each.times[len(each.times)-1])
			}
		}
	}
	if len(ends) == 0 {
		return 0, 0
	}
	return slices.Min(ends), slices.Max(ends)
}

func (t *take) addChannels(p *pose) error {
	appendVector := func(at func(float64) vector) sampler {
		return func(list []float32, time float64) []float32 {
			value := at(time).narrowed()
			return append(list, value[:]...)
		}
	}
	appendRotation := func(list []float32, time float64) []float32 {
		turn := p.rotation(time)
		if len(list) > 0 {
			last := list[len(list)-4:]
			turn = turn.nearest(rotation{x: float64(last[0]), y: float64(last[1]), z: float64(last[2]), w: float64(last[3])})
		}
		value := turn.narrowed()
		return append(list, value[:]...)
	}
	return cmp.Or(
		t.addChannel(p.node.outer, model.Translation, 3, p.translationTracks(), appendVector(p.translation)),
		t.addChannel(p.node.outer, model.Rotation, 4, []*track{&p.turns}, appendRotation),
		t.addChannel(p.node.inner, model.Scale, 3, p.scaleTracks(), appendVector(p.scale)),
		t.addWeights(p.node),
	)
}

func (t *take) addWeights(n *node) error {
	var tracks []*track
	size := 0
	for _, channel := range n.shapes {
		blends := t.tracks[target{object: channel.object, property: percentProperty}]
		tracks = append(tracks, &track{rest: vector{channel.percent}, blends: blends})
		size += len(channel.stages)
	}
	return t.addChannel(n.inner, model.Weights, size, tracks, func(list []float32, time float64) []float32 {
		for i, channel := range n.shapes {
			list = channel.appendWeights(list, tracks[i].at(time)[0])
		}
		return list
	})
}

// addChannel adds one whose values have size numbers, if the clip changes any of the tracks that it reads.
func (t *take) addChannel(node int, property model.Property, size int, tracks []*track, sample sampler) error {
	if !slices.ContainsFunc(tracks, func(each *track) bool { return len(each.blends) > 0 }) {
		return t.spend(len(tracks))
	}
	keys := &sampledKeys{
		timeline:   t.timeline,
		curves:     curvesOf(tracks),
		size:       size,
		sample:     sample,
		isStraight: property != model.Rotation && property != model.Weights && isPlain(tracks),
		overflow:   t.overflow,
	}
	count := keys.estimate()
	if property == model.Weights {
		count *= size
	}
	t.clip.Channels = append(t.clip.Channels, model.Channel{
		Node:          node,
		Property:      property,
		Interpolation: model.Straight,
		ValueCount:    count,
		Keys:          keys,
	})
	return t.spend(objectWork + count*(1+len(keys.curves)/size))
}

func (t *take) overflow() error {
	return t.Invalid(t.stack.Label(), "poses that float32 can hold", "larger ones")
}

// isPlain reports whether a channel only follows one layer of the first of its tracks.
func isPlain(tracks []*track) bool {
	return len(tracks[0].blends) == 1 && len(curvesOf(tracks[1:])) == 0 && tracks[0].blends[0].percent.curves[0] == nil
}
