// Package etc1s encodes and decodes Basis Universal ETC1S textures with BasisLZ supercompression, as the KTX 2.0
// specification defines them.
//
// Each block of 4x4 pixels is two indices into codebooks that a texture's levels share: an endpoint, which gives four
// shades of one colour, and a selector, which gives each pixel one of those shades. Alpha is a second, grey picture,
// called a slice like the first.
//
// The encoder fits an endpoint to every block, clusters those into a codebook, and lets each block take the entry with
// the best trade of error against bits. It then does the same for selectors. All arithmetic is on integers, and work is
// divided by the picture's size alone, so the bytes depend on neither the processor nor the number of jobs.
//
// The files follow those steps: survey.go, endpoints.go, selectors.go, search.go and write.go.
package etc1s

import (
	"context"
	"fmt"
	"image"
	"math/bits"
	"slices"
)

// MaxSide is the greatest width or height of a level.
const MaxSide = 16384

// Encoded is a texture, in the parts that a KTX2 file stores.
type Encoded struct {
	// Global is the supercompression global data.
	Global []byte
	// Levels has the largest first.
	Levels [][]byte
	// Alpha says that each level has an alpha slice.
	Alpha bool
}

// Encode compresses the levels of a texture, the largest first, on up to jobs cores. With srgb, errors in brightness
// weigh more than errors in hue. It only reads the levels, and is safe to call concurrently.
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
		e.clusterEndpoints, e.refitEndpoints, e.chooseEndpoints,
		e.clusterSelectors, e.chooseSelectors, e.refitSelectors,
		e.refitEndpointsToSelectors,
	}
	for _, step := range steps {
		step()
		if e.err != nil {
			return Encoded{}, e.err
		}
	}
	return e.write()
}

// Memory estimates the bytes that Encode allocates, garbage and result included, for a texture of this size with alpha
// and all its smaller levels.
func Memory(width, height int) int64 {
	const (
		forCodebooks   = 32 << 20
		perBlock       = 24
		slicesPerLevel = 2
	)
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

// An encoder carries a texture from step to step. Blocks are numbered through all slices, and the fields whose names
// end in "Of" have an element for each block.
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

	// endpoints and selectors are the two codebooks.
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
			e.slices = append(e.slices, s)
			e.bands = append(e.bands, s.bands()...)
			blocks = s.end()
		}
	}
	e.surveyOf = make([]blockSurvey, blocks)
	e.endpointOf = make([]uint16, blocks)
	e.selectorOf = make([]uint16, blocks)
	return e
}
