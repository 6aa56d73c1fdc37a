package texture

import (
	"context"
	"image"

	"github.com/packcook/packcook/internal/codec/ktx2"
)

// These are values of the setting quality, which starts at 1.
const (
	// bestQuality trades no error for size. It is the default.
	bestQuality = 100
	// boundedQuality is the least at which the tolerances hold as they are. Below it they grow, to nearly double.
	boundedQuality = 50
)

// trades reports whether the settings accept error that only makes a file smaller.
func (s Settings) trades() bool {
	return s.Quality != 0 && s.Quality < bestQuality && (s.Mode == ModeAuto || s.Mode == ModeUASTC)
}

// slack returns how many percent more error than usual the settings accept.
func (s Settings) slack() int {
	if !s.trades() {
		return 0
	}
	return 100 * max(boundedQuality-s.Quality, 0) / boundedQuality
}

// prices returns the prices of a bit at which to try UASTC, the highest first. The last is 0, which trades nothing.
func (s Settings) prices(g gauge) (prices []int) {
	if !s.trades() || g.isExact() {
		return []int{0}
	}
	shortfall := bestQuality - s.Quality
	highest := (g.thrift*shortfall*shortfall + 99) / 100
	for price := highest; price > 0; price = price * 2 / 3 {
		prices = append(prices, price)
	}
	return append(prices, 0)
}

// smallestUASTC encodes at the highest price that the gauge accepts. If it accepts none, nothing is traded.
func (r *recipe) smallestUASTC(ctx context.Context, g gauge, levels []*image.NRGBA, want *image.NRGBA) (
	*attempt, error,
) {
	prices, err := r.promisingPrices(ctx, g, levels[0], r.prices(g))
	if err != nil {
		return nil, err
	}
	for step := 1; ; step *= 2 {
		result, err := r.try(ctx, g, encoding{model: ktx2.UASTC, price: prices[0]}, levels, want)
		if err != nil || result.isAccepted || len(prices) == 1 {
			return result, err
		}
		// The sample has misled. The steps grow, which bounds the number of whole encodings.
		prices = prices[min(step, len(prices)-1):]
	}
}

// promisingPrices drops the leading prices at which a sample of the image has too much error. It keeps the last.
func (r *recipe) promisingPrices(ctx context.Context, g gauge, picture *image.NRGBA, prices []int) ([]int, error) {
	if len(prices) == 1 {
		return prices, nil
	}
	sample := sampleOf(picture)
	g.tolerance = g.withMargin()
	for ; len(prices) > 1; prices = prices[1:] {
		result, err := r.try(ctx, g, encoding{model: ktx2.UASTC, price: prices[0]}, []*image.NRGBA{sample}, sample)
		if err != nil || result.isAccepted {
			return prices, err
		}
	}
	return prices, nil
}

// sampleOf returns a strip of tiles from all over an image, or the whole of a small one.
func sampleOf(picture *image.NRGBA) *image.NRGBA {
	const tiles, width, height = 256, 8 * blockSide, 2 * blockSide
	grid := image.Pt(picture.Rect.Dx()/width, picture.Rect.Dy()/height)
	if grid.X*grid.Y < 2*tiles {
		return picture
	}
	sample := image.NewNRGBA(image.Rect(0, 0, width, tiles*height))
	for i := range tiles {
		// The rows go evenly down the image. Multiples of the golden ratio scatter the columns, whatever the pattern.
		const goldenRatio = 40503 // in 65536ths
		corner := image.Pt(i*goldenRatio%65536*grid.X/65536*width, i*grid.Y/tiles*height)
		for y := range height {
			copy(sample.Pix[(i*height+y)*sample.Stride:][:4*width], picture.Pix[picture.PixOffset(corner.X, corner.Y+y):])
		}
	}
	return sample
}
