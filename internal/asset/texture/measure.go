package texture

import (
	"context"
	"image"

	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/internal/codec/resample"
	"github.com/packcook/packcook/internal/sys/parallel"
)

// A tolerance is how much error a use accepts in one block: the root of the mean square, in the worst channel.
//
// One figure for a whole image would not do. A photograph's grain hides an error that ruins a flat swatch or a drawn
// edge, and a large empty background would average any error away. All arithmetic is on integers.
type tolerance struct {
	// smooth is the error that is accepted anywhere, in steps of a byte. A strong edge may double it.
	smooth int
	// perGrain is the further error, in quarter steps, that each step of a block's grain hides.
	perGrain int
	// percent is how many of the blocks that have any detail may be beyond that.
	percent int64
	// leastPSNR bounds the error of the whole image, in decibels, however much grain it has.
	leastPSNR float64
	// mostAngle bounds the mean angle by which normals turn, in degrees. It is 0 for any other use.
	mostAngle float64
	// mostHue is the error of hue at which a block is far beyond the tolerance, since no grain hides that. It may be 0.
	mostHue int
}

func (t tolerance) isExact() bool { return t == tolerance{} }

// loosened returns a tolerance that accepts some percent more error, up to double.
func (t tolerance) loosened(percent int) tolerance {
	if t.isExact() {
		return t
	}
	const decibelsForDouble = 6
	t.smooth += t.smooth * percent / 100
	t.perGrain += t.perGrain * percent / 100
	t.mostHue += t.mostHue * percent / 100
	t.leastPSNR -= float64(decibelsForDouble*percent) / 100
	t.mostAngle = float64(t.mostAngle*float64(100+percent)) / 100
	return t
}

// withMargin returns a tolerance for a sample, such that the whole image is likely to meet t if the sample meets that.
// A sample has less error than the whole, since its blocks have fewer others to borrow from.
func (t tolerance) withMargin() tolerance {
	t.percent -= t.percent / 8
	t.leastPSNR += 0.4
	t.mostAngle = float64(t.mostAngle * 0.93)
	return t
}

// leastIconPSNR is what ETC1S must reach in a small image, where it would save only a few kilobytes.
const leastIconPSNR = 33

// toleranceOf returns what a use accepts from an encoding. The figures were set by looking at real art.
func toleranceOf(use Use, model ktx2.Model, isDrawn bool) tolerance {
	switch {
	case use == Exact:
		return tolerance{}
	case use == Height:
		return tolerance{smooth: 1, perGrain: 1, percent: 2, leastPSNR: 45}
	case use == Normal:
		return tolerance{smooth: 3, perGrain: 8, percent: 15, leastPSNR: 30, mostAngle: 3}
	case use.IsData() && model == ktx2.ETC1S:
		return tolerance{smooth: 3, perGrain: 4, percent: 5, leastPSNR: 36}
	case use.IsData():
		return tolerance{smooth: 3, perGrain: 6, percent: 10, leastPSNR: 30}
	case model == ktx2.UASTC:
		return tolerance{smooth: 4, perGrain: 6, percent: 18, leastPSNR: 30}
	case isDrawn:
		return tolerance{smooth: 3, perGrain: 6, percent: 8, leastPSNR: 33, mostHue: 25}
	}
	return tolerance{smooth: 4, perGrain: 8, percent: 20, leastPSNR: 26, mostHue: 25}
}

// A gauge compares an image with what an encoding makes of it.
type gauge struct {
	tolerance
	content resample.Content
	// thrift multiplies the price of a bit, since grain bears more error than flat areas. Colour bears the most, and
	// normals the least, because light magnifies their error.
	thrift int
}

// A deviation is the error of an encoding, over the channels and texels that a shader reads.
type deviation struct {
	squares, samples int64
	worst            int
	// judged are the blocks that have detail or are beyond the tolerance, and beyond are the latter.
	judged, beyond int64
	// far are the blocks that are beyond three times the tolerance.
	far int64
	// storedAngles and derivedAngles are sums over the texels of a normal map, in the two ways that it may be read.
	storedAngles, derivedAngles, normals int64
}

func (d *deviation) add(other deviation) {
	d.squares += other.squares
	d.samples += other.samples
	d.worst = max(d.worst, other.worst)
	d.judged += other.judged
	d.beyond += other.beyond
	d.far += other.far
	d.storedAngles += other.storedAngles
	d.derivedAngles += other.derivedAngles
	d.normals += other.normals
}

// accepts reports whether the error is small enough for the use.
func (g gauge) accepts(d deviation) bool {
	const rarer = 20 // A block that is far beyond the tolerance stands out, so it may occur this much less often.
	blocksPass := 100*d.beyond <= g.percent*d.judged && 100*rarer*d.far <= g.percent*d.judged
	return blocksPass && d.meanAngle() <= g.mostAngle && (d.squares == 0 || d.psnr() >= g.leastPSNR)
}

// meanAngle returns the mean error of a normal in the worse of its readings, in degrees, rounded up to a hundredth.
func (d deviation) meanAngle() float64 {
	hundredth := max(d.normals, 1) * angleUnit / 100
	return float64((max(d.storedAngles, d.derivedAngles)+hundredth-1)/hundredth) / 100
}

// psnr returns the peak signal-to-noise ratio in decibels, rounded down to a tenth, or 0 if there is no error.
// It counts steps, because math.Log10 differs between processors.
func (d deviation) psnr() float64 {
	if d.squares == 0 {
		return 0
	}
	const tenthOfADecibel = 1.023292992280754
	tenths := 0
	for noise := float64(d.squares) * tenthOfADecibel; noise <= 255*255*float64(d.samples); noise *= tenthOfADecibel {
		tenths++
	}
	return float64(tenths) / 10
}

// measure compares two images of one size.
func (g gauge) measure(ctx context.Context, cores int, want, got *image.NRGBA) (deviation, error) {
	hasAlpha := !want.Opaque()
	bands := make([]deviation, (want.Rect.Dy()+bandHeight-1)/bandHeight)
	err := parallel.Do(ctx, cores, len(bands), func(i int) {
		var wanted, result block
		for top := i * bandHeight; top < min((i+1)*bandHeight, want.Rect.Dy()); top += blockSide {
			for left := 0; left < want.Rect.Dx(); left += blockSide {
				wanted.read(want, left, top)
				result.read(got, left, top)
				bands[i].add(g.compare(&wanted, &result, hasAlpha))
			}
		}
	})
	var total deviation
	for _, band := range bands {
		total.add(band)
	}
	return total, err
}

// mayAcceptETC1S rules out, from a sample of blocks, an image that ETC1S cannot follow. That saves encoding it.
//
// A block of ETC1S has one hue in four brightnesses. So its error is at least that of a block with the mean hue and
// each texel's own brightness.
func (g gauge) mayAcceptETC1S(picture *image.NRGBA) bool {
	// The codebooks and the few brightnesses add at least this much to the error.
	const quantisation = 2
	if g.smooth <= quantisation {
		return false
	}
	g.smooth -= quantisation
	const sampledBlocks = 2048
	var total deviation
	var wanted block
	for x, y := range spread(picture.Rect.Size().Div(blockSide), sampledBlocks) {
		wanted.read(picture, x*blockSide, y*blockSide)
		ideal := wanted.inOneHue(g.content == resample.CoveredColor)
		total.add(g.compare(&wanted, &ideal, false))
	}
	g.percent *= 2 // A sample is only an estimate.
	return g.accepts(total)
}

// compare measures one block.
func (g gauge) compare(want, got *block, hasAlpha bool) deviation {
	channels := int64(3)
	if g.content == resample.Normals {
		channels = 2 // The shaders derive z from x and y.
	}
	if hasAlpha {
		channels++
	}
	var red, green, blue, alpha, worst, seen int
	for i := range want {
		w, t := &want[i], &got[i]
		dr, dg, db := abs(int(w[0])-int(t[0])), abs(int(w[1])-int(t[1])), abs(int(w[2])-int(t[2]))
		da := abs(int(w[3]) - int(t[3]))
		switch {
		case g.content == resample.Normals:
			db = 0
		case g.content == resample.CoveredColor && w[3] == 0 && da == 0:
			continue
		case g.content == resample.CoveredColor && w[3] < 255:
			coverage := int(w[3])
			dr, dg, db = dr*coverage/255, dg*coverage/255, db*coverage/255
		}
		red += dr * dr
		green += dg * dg
		blue += db * db
		alpha += da * da
		worst = max(worst, dr, dg, db, da)
		seen++
	}
	d := deviation{squares: int64(red + green + blue + alpha), samples: int64(seen) * channels, worst: worst}
	if g.content == resample.Normals {
		d.storedAngles, d.derivedAngles = want.anglesTo(got)
		d.normals = blockTexels
	}

	// A sum of sixteen squares equals the square of their root mean square in quarter steps.
	squared := max(red, green, blue, alpha)
	accepted := 4 * g.smooth
	if squared > accepted*accepted {
		accepted += accepted * min(want.contrast(), strongEdge) / strongEdge
	}
	if squared > accepted*accepted {
		accepted += g.perGrain * want.grain(g.content == resample.CoveredColor)
	}
	// The error of hue is at most eight times that of the worst channel, so most blocks need no look at it.
	hueLimit := blockTexels * g.mostHue * g.mostHue
	isOffHue := hueLimit > 0 && 8*squared > hueLimit && want.hueError(got, g.content == resample.CoveredColor) > hueLimit
	switch {
	case squared > 9*accepted*accepted || isOffHue:
		d.far, d.beyond, d.judged = 1, 1, 1
	case squared > accepted*accepted:
		d.beyond, d.judged = 1, 1
	case seen > 0 && !want.isFlat():
		d.judged = 1
	}
	return d
}
