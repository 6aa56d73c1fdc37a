package lower

import (
	"context"
	"fmt"
	"math"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/motion"
	"github.com/packcook/packcook/pack"
)

// clipPayload is the engine's form of a clip.
type clipPayload struct {
	Channels []channelPayload `json:"channels"`
	Duration float32          `json:"duration"`
}

// A channelPayload has its words between the id and the numbers, where they compress as one phrase.
type channelPayload struct {
	TargetID string         `json:"targetId"`
	Property model.Property `json:"property"`
	// Curve is a motion.Curve or a sampledCurve.
	Curve any `json:"sampler"`
}

// A sampledCurve has its numbers in the clip's artifact.
type sampledCurve struct {
	Interpolation model.Interpolation `json:"interpolation"`
	Times         kind.Window         `json:"input"`
	Values        kind.Window         `json:"output"`
}

func (t *task) clip(ctx context.Context, index int) error {
	source := &t.Clips[index]
	delay, err := t.delayOf(source)
	if err != nil {
		return err
	}
	var payload clipPayload
	var channels []*motion.Channel
	for i := range source.Channels {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		channel := &source.Channels[i]
		times, err := t.keyTimes(source, channel, delay)
		if err != nil {
			return err
		}
		// A channel that is left out still counts, so that the clip has one length in all targets.
		payload.Duration = max(payload.Duration, times[len(times)-1])
		if !t.ships(source, i) {
			continue
		}
		lowered, err := t.lowerChannel(channel, times)
		if err != nil {
			return err
		}
		channels = append(channels, lowered)
	}
	if t.rig != nil {
		if err := t.rig.Reduce(ctx, channels); err != nil {
			return err
		}
	}
	var samples kind.Samples
	for _, channel := range channels {
		channel.Values = t.reflectionOf(channel.Node).apply(channel.Property, channel.Values)
		payload.Channels = append(payload.Channels, channelPayload{
			TargetID: t.targetID(channel.Node),
			Property: channel.Property,
			Curve:    t.curvePayload(&channel.Curve, &samples),
		})
	}
	t.asset.Name = source.Name
	t.asset.Artifacts = samples.Artifacts(t.settings.images.Zstd)
	return t.setPayload(source.Object, payload)
}

// curvePayload moves a curve's numbers to the samples, if the loader reads those.
func (l *lowering) curvePayload(curve *motion.Curve, samples *kind.Samples) any {
	if !l.job.LoaderFeatures.Has(pack.ClipSamples) {
		return curve
	}
	return sampledCurve{
		Interpolation: curve.Interpolation,
		Times:         samples.Add(curve.Times),
		Values:        samples.Add(curve.Values),
	}
}

// lowerChannel runs the steps that ready one channel's keys for the target.
func (t *task) lowerChannel(channel *model.Channel, times []float32) (*motion.Channel, error) {
	size := t.valueSize(channel)
	values, err := channel.Keys.LoadValues(size)
	if err != nil {
		return nil, err
	}
	c := motion.Curve{Times: times, Values: values, Interpolation: channel.Interpolation, Size: size}
	if c.Interpolation == model.Cubic && (t.studio || len(times) == 1) {
		c = c.Resampled()
	}
	switch channel.Property {
	case model.Weights:
		c.KeepComponents(t.morphs[t.Nodes[channel.Node].Mesh])
	case model.Rotation:
		c.NormalizeRotations()
	}
	return &motion.Channel{Node: channel.Node, Property: channel.Property, Curve: c}, nil
}

// valueSize returns the numbers in one value of a channel, or 0 if it changes nothing that a model has.
func (p *plan) valueSize(channel *model.Channel) int {
	if channel.Node == model.None {
		return 0
	}
	switch channel.Property {
	case model.Translation, model.Scale:
		return 3
	case model.Rotation:
		return 4
	case model.Weights:
		if mesh := p.Nodes[channel.Node].Mesh; mesh != model.None {
			return p.Meshes[mesh].MorphCount()
		}
	}
	return 0
}

// ships reports whether the target can play one of a clip's channels, and warns if not.
func (t *task) ships(clip *model.Clip, index int) bool {
	channel := &clip.Channels[index]
	morphs := channel.Node != model.None && channel.Property == model.Weights
	known := t.valueSize(channel) > 0
	if known && (!morphs || !t.studio) {
		return true
	}
	where := fmt.Sprintf("%s, channel %d", clip.Label(), index)
	switch {
	case known:
		t.log.Drop(where, "no morph weights", "morph weights, which studio-0.3 lacks, so they are left out")
	case morphs:
		t.log.Repair(where, "weights for a node with morph targets",
			"weights for a node with no morph targets, so it is left out")
	default:
		t.log.Drop(where, "a node's translation, rotation, scale or weights",
			fmt.Sprintf("the target %q, which the engine cannot animate, so it is left out", channel.Property))
	}
	return false
}

// delayOf returns how much later a clip must play for its first key to be at 0, since the loaders refuse earlier ones.
// All of its channels move together, so they keep their speed and stay in step.
func (t *task) delayOf(clip *model.Clip) (float32, error) {
	var delay float32
	for _, channel := range clip.Channels {
		times, err := channel.Keys.LoadTimes()
		if err != nil {
			return 0, err
		}
		delay = max(delay, -times[0])
	}
	if delay > 0 {
		t.log.Repair(clip.Label(), "key times from 0 on",
			fmt.Sprintf("keys before time 0, so the whole clip plays %g seconds later", delay))
	}
	return delay, nil
}

// keyTimes returns times that strictly increase, as the loaders demand.
// Exporters write two keys at one time to make a jump, so the second moves a hair later.
func (t *task) keyTimes(clip *model.Clip, channel *model.Channel, delay float32) ([]float32, error) {
	given, err := channel.Keys.LoadTimes()
	if err != nil {
		return nil, err
	}
	times := make([]float32, len(given))
	repeats := false
	for i := range times {
		times[i] = given[i] + delay
		if i > 0 && times[i] <= times[i-1] {
			times[i] = max(math.Nextafter32(times[i-1], math.MaxFloat32), 1e-6)
			repeats = true
		}
	}
	if repeats {
		t.log.Repair(clip.Label(), "key times that all differ", "key times that repeat, which are moved just enough")
	}
	return times, nil
}
