package texture

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"math"

	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/internal/codec/resample"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A Choice is what the mode auto did. It ships in the payload, from where lookup shows it.
type Choice struct {
	Use Use `json:"use"`
	// Encoding is "etc1s", "uastc" or "exact".
	Encoding string `json:"encoding"`
	// PSNR is in decibels, and is left out if there is no error.
	PSNR float64 `json:"psnr,omitzero"`
	// MaxError is the greatest error in any channel of any texel, out of 255.
	MaxError int `json:"maxError"`
	// MeanAngle is by how many degrees a normal has turned, on average.
	MeanAngle float64 `json:"meanAngle,omitzero"`
	// Reason says why the texture is exact.
	Reason string `json:"reason,omitzero"`
}

// choiceField is the member of a payload that holds a Choice.
const choiceField = "autoCompression"

// ChoiceIn returns the choice in a texture's payload, or nil if it has none.
func ChoiceIn(payload jsondoc.Value) *Choice {
	field := payload.Get(choiceField)
	choice := new(Choice)
	if field.Type() != jsondoc.Object || json.Unmarshal(field.AppendTo(nil), choice) != nil {
		return nil
	}
	return choice
}

// String says what was chosen, and what that cost.
func (c *Choice) String() string {
	switch {
	case c.Reason != "":
		return fmt.Sprintf("%s for %s, with no error, because %s", c.Encoding, c.Use, c.Reason)
	case c.MaxError == 0:
		return fmt.Sprintf("%s for %s, with no error", c.Encoding, c.Use)
	}
	accuracy := fmt.Sprintf("%.1f dB", c.PSNR)
	if c.MeanAngle > 0 {
		accuracy += fmt.Sprintf(" and %.2f° on average", c.MeanAngle)
	}
	return fmt.Sprintf("%s for %s, at %s, with a greatest error of %d in 255", c.Encoding, c.Use, accuracy, c.MaxError)
}

var modeOf = map[ktx2.Model]string{ktx2.ETC1S: ModeETC1S, ktx2.UASTC: ModeUASTC}

func (r *recipe) exactly(reason string) *Choice {
	return &Choice{Use: r.use(), Encoding: "exact", Reason: reason}
}

// A trial is an encoding to try, with what it must meet.
type trial struct {
	model ktx2.Model
	gauge gauge
}

// auto returns the smallest encoding that is good enough for the use. It measures the largest level of each.
func (r *recipe) auto(ctx context.Context, picture *image.NRGBA) (*encoded, error) {
	want := r.resized(picture, r.source.size(r.Settings))
	trials, whyExact := r.trials(want)

	// Where only a compressed texture can bring its mips, a little error is better than a cut-out that fades away.
	needsBasis := !r.loadsRawMips() && !isTiny(want.Rect.Size()) && r.neededMips(want) != nil
	if needsBasis && len(trials) == 0 {
		trials = []trial{r.trial(ktx2.UASTC, r.use(), drawn)}
	}
	if len(trials) == 0 {
		return r.exact(want, whyExact), nil
	}
	exactBytes := math.MaxInt
	if !needsBasis && r.mayPreferExact(want) {
		exactBytes = ktx2.DeflatedSize(want.Pix)
	}
	if exactBytes < len(want.Pix)/negligibleShare {
		return r.exact(want, isSmaller), nil
	}
	best, err := r.firstAccepted(ctx, trials, r.blockLevels(picture), want)
	if err != nil {
		return nil, err
	}
	if !best.isAccepted && !needsBasis {
		return r.exact(want, whyExact), nil
	}
	result := best.file()
	// RGBA8 takes four times the GPU memory, so it must be clearly smaller.
	if exactBytes < len(result.body.Data)*2/3 {
		return r.exact(want, isSmaller), nil
	}
	result.choice = &Choice{
		Use:       r.use(),
		Encoding:  modeOf[best.Model],
		PSNR:      best.psnr(),
		MaxError:  best.worst,
		MeanAngle: best.meanAngle(),
	}
	return result, nil
}

const (
	// negligibleShare is by how much zstd must divide RGBA8 for no Basis encoding to be worth a try.
	negligibleShare = 128
	isSmaller       = "that is the smaller download"
)

// exact returns RGBA8, with the reason for it.
func (r *recipe) exact(picture *image.NRGBA, reason string) *encoded {
	result := r.rgba8(picture)
	result.choice = r.exactly(reason)
	return result
}

// mayPreferExact reports whether the image would ship as RGBA8 if zstd made that the smaller download. Palettes and
// drawn art often compress better as they are, and need no cooked mips.
func (r *recipe) mayPreferExact(want *image.NRGBA) bool {
	const mostTexels = 1024 * 1024 // A larger image would take too much GPU memory.
	isWrapped := r.Zstd && r.unwrapsZstd
	isSmall := want.Rect.Dx()*want.Rect.Dy() <= mostTexels
	return r.trades() && isWrapped && isSmall && r.styleOf(want) != continuous
}

func (r *recipe) styleOf(picture *image.NRGBA) style {
	return styleOf(picture, r.content() == resample.CoveredColor)
}

// firstAccepted returns the first of the trials that is accepted, or else the last.
func (r *recipe) firstAccepted(ctx context.Context, trials []trial, levels []*image.NRGBA, want *image.NRGBA) (
	result *attempt, err error,
) {
	for _, trial := range trials {
		// Stretching counts as error, unless that would leave a large image uncompressed. An exact one is never stretched.
		reference := want
		if want.Rect.Dx()*want.Rect.Dy() > mostUnstretchedTexels && !trial.gauge.isExact() {
			reference = levels[0]
		}
		if trial.model == ktx2.UASTC {
			result, err = r.smallestUASTC(ctx, trial.gauge, levels, reference)
		} else {
			result, err = r.try(ctx, trial.gauge, encoding{model: trial.model}, levels, reference)
		}
		if err != nil || result.isAccepted {
			break
		}
	}
	return result, err
}

// trials returns the encodings that may do, the smallest first, and the reason for RGBA8 if none does.
// It rules out what it can from a look at the image, since each trial costs a whole encoding.
func (r *recipe) trials(want *image.NRGBA) (trials []trial, whyExact string) {
	size := want.Rect.Size()
	if r.use() == Exact {
		return nil, "its use is exact"
	}
	if isTiny(size) {
		return nil, "it is tiny"
	}
	style := r.styleOf(want)
	if style == indexed {
		if size.X*size.Y > mostExactTexels {
			// RGBA8 would cost much, so the image may be UASTC if that changes no texel.
			trials = append(trials, r.trial(ktx2.UASTC, Exact, style))
		}
		return trials, "it has few colours"
	}
	smallest := r.trial(ktx2.ETC1S, r.use(), style)
	if size.X*size.Y < leastPhotographTexels {
		smallest.gauge.leastPSNR = max(smallest.gauge.leastPSNR, leastIconPSNR)
	}
	// In a normal map, the blocks of ETC1S show as facets even where they measure well.
	if r.use() != Normal && smallest.gauge.mayAcceptETC1S(want) {
		trials = append(trials, smallest)
	}
	return append(trials, r.trial(ktx2.UASTC, r.use(), style)), "compression would show"
}

func (r *recipe) trial(model ktx2.Model, use Use, style style) trial {
	accepted := toleranceOf(use, model, style == drawn).loosened(r.slack())
	g := gauge{tolerance: accepted, content: r.content(), thrift: 1}
	switch {
	case style == continuous && use.IsColor():
		g.thrift = 3
	case style == continuous && use != Normal:
		g.thrift = 2
	}
	return trial{model: model, gauge: g}
}

// An attempt is an encoding of a texture, with the error of its largest level.
type attempt struct {
	*blocks
	deviation
	isAccepted bool
}

// try encodes the levels, and compares the largest with an image that may differ from it in size.
func (r *recipe) try(ctx context.Context, g gauge, how encoding, levels []*image.NRGBA, want *image.NRGBA) (
	*attempt, error,
) {
	candidate, err := r.encodeBlocks(ctx, how, levels)
	if err != nil {
		return nil, err
	}
	got, err := candidate.decode(0)
	if err != nil {
		return nil, err
	}
	found, err := g.measure(ctx, r.cores, want, resample.Resize(got, want.Rect.Size(), r.content()))
	return &attempt{blocks: candidate, deviation: found, isAccepted: g.accepts(found)}, err
}
