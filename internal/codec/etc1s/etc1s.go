// Package etc1s encodes and decodes Basis Universal ETC1S textures with
// BasisLZ supercompression, as the KTX 2.0 specification defines them.
//
// Each block of 4x4 pixels is two indices into codebooks that a texture's
// levels share: an endpoint, which gives four shades of one colour, and a
// selector, which gives each pixel one of those shades. Alpha is a second,
// grey picture, called a slice like the first.
//
// The encoder fits an endpoint to every block, clusters those into a
// codebook, and lets each block take the entry with the best trade of error
// against bits. It then does the same for selectors. All arithmetic is on
// integers, and work is divided by the picture's size alone, so the bytes
// depend on neither the processor nor the number of jobs.
package etc1s

import (
	"context"
	"fmt"
	"image"
	"math/bits"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// MaxSide is the greatest width or height of a level.
const MaxSide = 16384

// Encoded is a texture, in the parts that a KTX2 file stores.
type Encoded struct {
	Global []byte   // the supercompression global data
	Levels [][]byte // the largest first
	Alpha  bool     // whether each level has an alpha slice
}

// Encode compresses the levels of a texture, the largest first, on up to jobs
// cores. With srgb, errors in brightness weigh more than errors in hue. It
// only reads the levels, and is safe to call concurrently.
func Encode(ctx context.Context, levels []*image.NRGBA, srgb bool, jobs int) (Encoded, error) {
	if most := bits.Len(MaxSide); len(levels) == 0 || len(levels) > most {
		return Encoded{}, fmt.Errorf("an ETC1S texture has 1 to %d levels, not %d", most, len(levels))
	}
	for _, level := range levels {
		if err := checkSize(level.Rect.Dx(), level.Rect.Dy()); err != nil {
			return Encoded{}, err
		}
	}
	e := newEncoder(workers{ctx: ctx, jobs: max(jobs, 1)}, levels, srgb)
	steps := []func(){
		e.survey,
		e.clusterEndpoints, e.refitEndpoints, e.chooseEndpoints, e.refitEndpoints,
		e.clusterSelectors, e.chooseSelectors, e.refitSelectors,
		e.refitEndpointsToSelectors,
	}
	for _, step := range steps {
		if step(); e.err != nil {
			return Encoded{}, e.err
		}
	}
	return e.write()
}

// Memory estimates the bytes that Encode allocates, garbage and result
// included, for a texture of this size with alpha and all its smaller levels.
func Memory(width, height int) int64 {
	const forCodebooks, perBlock, slicesPerLevel = 32 << 20, 24, 2
	var blocks int64
	for ; width > 0 || height > 0; width, height = width/2, height/2 {
		blocks += int64(blocksAlong(max(width, 1))) * int64(blocksAlong(max(height, 1)))
	}
	return forCodebooks + blocks*slicesPerLevel*perBlock
}

func checkSize(width, height int) error {
	if min(width, height) < 1 || max(width, height) > MaxSide {
		return fmt.Errorf("an ETC1S level is 1 to %d pixels on each side, not %dx%d", MaxSide, width, height)
	}
	return nil
}

// encoder carries a texture from step to step. Blocks are numbered through
// all slices, and the fields that end in "Of" have an element for each.
type encoder struct {
	workers
	metric         *metric
	slices         []*slice
	slicesPerLevel int
	bands          []band

	// bitPrice is the squared error that is worth one bit, over the whole texture.
	bitPrice int64

	surveyOf               []blockSurvey
	endpointOf, selectorOf []uint16

	endpoints []endpoint
	selectors []selector

	selectorGuide selectorGuide
}

func newEncoder(w workers, levels []*image.NRGBA, srgb bool) *encoder {
	e := &encoder{workers: w, metric: &plainMetric, slicesPerLevel: 1}
	if srgb {
		e.metric = &perceptualMetric
	}
	if slices.ContainsFunc(levels, func(level *image.NRGBA) bool { return !level.Opaque() }) {
		e.slicesPerLevel = 2
	}
	blocks := 0
	for _, level := range levels {
		for i := range e.slicesPerLevel {
			s := newSlice(level, e.metric, i == 1, blocks)
			e.slices, e.bands, blocks = append(e.slices, s), append(e.bands, s.bands()...), s.end()
		}
	}
	e.surveyOf, e.endpointOf, e.selectorOf = make([]blockSurvey, blocks), make([]uint16, blocks), make([]uint16, blocks)
	return e
}

// workers runs loops in parallel. Once the context ends, loops skip their
// remaining work and err says why.
type workers struct {
	ctx  context.Context
	jobs int
	err  error
}

func (w *workers) each(count int, do func(i int)) {
	var group errgroup.Group
	var next atomic.Int64
	work := func() error {
		for w.ctx.Err() == nil {
			i := int(next.Add(1)) - 1
			if i >= count {
				break
			}
			do(i)
		}
		return w.ctx.Err()
	}
	for range min(w.jobs, count) - 1 {
		group.Go(work)
	}
	if own, others := work(), group.Wait(); own != nil || others != nil {
		w.err = w.ctx.Err()
	}
}

// eachRange divides many small tasks into ranges, to share the cost of starting one.
func (w *workers) eachRange(count, size int, do func(from, to int)) {
	w.each((count+size-1)/size, func(i int) { do(i*size, min(count, (i+1)*size)) })
}
