package fbx

// An FBX curve moves one angle or one coordinate, and the engine's keys move whole transforms along straight lines.
// So a channel is sampled: at the keys of its curves, and at each frame between them where a line would not do.

import (
	"math"
	"slices"
	"sync"
)

// A timeline is the part of a file's time that one clip shows, in seconds.
type timeline struct {
	start, stop float64
	// frame is the author's own. step is the time between two samples, and divides it unless the clip is very long.
	frame, step float64
}

const (
	// leastRate is the fewest samples in a second of a curved stretch.
	leastRate = 29.9
	// mostSteps bounds the samples that one channel gets besides its keys. It is over half an hour's worth.
	mostSteps = 1 << 16
	// jumpTime is how long a jump takes. float32 can tell it from no time at all for the first hour of a clip.
	jumpTime = 1.0 / 4096
)

func newTimeline(start, stop, frameRate float64) *timeline {
	frame := 1 / frameRate
	step := frame / math.Ceil(leastRate/frameRate)
	return &timeline{start: start, stop: stop, frame: frame, step: max(step, (stop-start)/mostSteps)}
}

// A sampler appends a channel's value at a time to those before it.
type sampler func(list []float32, time float64) []float32

// sampledKeys implements model.Keys.
type sampledKeys struct {
	*timeline
	curves []*lazyCurve
	size   int
	sample sampler
	// isStraight says that the channel moves along a straight line while its curves do.
	isStraight bool
	overflow   func() error

	once          sync.Once
	times, values []float32
	err           error
}

// estimate returns about how many keys there will be, without loading a curve.
func (k *sampledKeys) estimate() int {
	most := 0
	for _, each := range k.curves {
		most = max(most, each.keyCount)
	}
	if most < 2 {
		return 2
	}
	return max(most, int((k.stop-k.start)/k.step)+2)
}

func (k *sampledKeys) LoadTimes() ([]float32, error) {
	k.once.Do(k.load)
	return k.times, k.err
}

func (k *sampledKeys) LoadValues(int) ([]float32, error) {
	k.once.Do(k.load)
	return k.values, k.err
}

func (k *sampledKeys) load() {
	for _, each := range k.curves {
		k.err = each.load()
		if k.err != nil {
			return
		}
	}
	moments := k.moments()
	k.times = make([]float32, 0, len(moments))
	k.values = make([]float32, 0, k.size*len(moments))
	for _, moment := range moments {
		k.add(moment)
	}
	if !allFinite(k.values) {
		k.err = k.overflow()
	}
}

// add appends a key. Of a run of equal keys, only the first and the last stay.
func (k *sampledKeys) add(moment float64) {
	time := float32(moment - k.start)
	count := len(k.times)
	if count > 0 && time == k.times[count-1] {
		// The later value counts, since the earlier one may be from before a jump.
		count--
		k.times = k.times[:count]
		k.values = k.values[:count*k.size]
	}
	k.values = k.sample(k.values, moment)
	value := func(key int) []float32 { return k.values[key*k.size:][:k.size] }
	if count >= 2 && slices.Equal(value(count), value(count-1)) && slices.Equal(value(count), value(count-2)) {
		k.times[count-1] = time
		k.values = k.values[:count*k.size]
		return
	}
	k.times = append(k.times, time)
}

// moments returns the times to sample, in order.
func (k *sampledKeys) moments() []float64 {
	keyed := []float64{k.start, k.stop}
	isStraight, moves := k.isStraight, false
	var merged []float64
	for _, each := range k.curves {
		if each.isConstant() {
			continue
		}
		moves = true
		isStraight = isStraight && each.isStraight()
		// The curves of one property mostly have their keys together.
		if !slices.Equal(each.times, merged) {
			merged = each.times
			keyed = append(keyed, each.times...)
		}
		keyed = each.appendJumps(keyed)
	}
	keyed = slices.DeleteFunc(keyed, func(time float64) bool { return time < k.start || time > k.stop })
	slices.Sort(keyed)
	keyed = slices.Compact(keyed)
	if isStraight || !moves {
		return keyed
	}
	return k.withFrames(keyed)
}

// withFrames adds samples to the gaps that are longer than a frame. Most game files have a key on each frame already.
func (k *timeline) withFrames(keyed []float64) []float64 {
	moments := keyed[:1:1]
	margin := times(k.step, 0.25)
	for i, next := range keyed[1:] {
		if previous := keyed[i]; next-previous > times(k.frame, 1.5) {
			first := math.Ceil((previous + margin) / k.step)
			for count := range int((next-previous)/k.step) + 1 {
				if moment := times(first+float64(count), k.step); moment < next-margin {
					moments = append(moments, moment)
				}
			}
		}
		moments = append(moments, next)
	}
	return moments
}

// isConstant reports whether a curve has one value at all times.
func (c *curve) isConstant() bool {
	for key := 1; key < len(c.values); key++ {
		isBent := c.styles[key-1].has(flagCubic) && (c.slope(key-1, key-1) != 0 || c.slope(key, key-1) != 0)
		if c.values[key] != c.values[0] || isBent {
			return false
		}
	}
	return true
}

// isStraight reports whether a curve is all straight lines and jumps between its own keys.
func (c *curve) isStraight() bool {
	isCubic := func(how *style) bool { return how.has(flagCubic) }
	return !c.before.moves() && !c.after.moves() && !slices.ContainsFunc(c.styles, isCubic)
}

// appendJumps appends the far end of each jump that a constant key makes.
func (c *curve) appendJumps(moments []float64) []float64 {
	for next := 1; next < len(c.times); next++ {
		switch how := c.styles[next-1]; {
		case !how.has(flagConstant) || c.values[next-1] == c.values[next]:
		case how.has(flagTakesNext):
			moments = append(moments, c.times[next-1]+jumpTime)
		default:
			moments = append(moments, c.times[next]-jumpTime)
		}
	}
	return moments
}
