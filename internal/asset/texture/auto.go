package texture

import (
	"context"
	"encoding/json"
	"fmt"
	"image"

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
	return fmt.Sprintf("%s for %s, at %.1f dB, with a greatest error of %d in 255", c.Encoding, c.Use, c.PSNR, c.MaxError)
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
	var levels []*image.NRGBA
	if len(trials) > 0 {
		levels = r.blockLevels(picture)
	}
	for _, trial := range trials {
		candidate, err := r.encodeBlocks(ctx, trial.model, levels)
		if err != nil {
			return nil, err
		}
		found, err := r.deviationOf(ctx, trial.gauge, candidate, want)
		if err != nil {
			return nil, err
		}
		if trial.gauge.accepts(found) || needsBasis && trial.model == ktx2.UASTC {
			result := candidate.file()
			result.choice = &Choice{Use: r.use(), Encoding: modeOf[trial.model], PSNR: found.psnr(), MaxError: found.worst}
			return result, nil
		}
	}
	result := r.rgba8(want)
	result.choice = r.exactly(whyExact)
	return result, nil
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
	style := styleOf(want, r.content() == resample.CoveredColor)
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
	return trial{model: model, gauge: gauge{tolerance: toleranceOf(use, model, style == drawn), content: r.content()}}
}

// deviationOf decodes a candidate and measures it. Stretching it to whole blocks counts towards its error.
func (r *recipe) deviationOf(ctx context.Context, g gauge, candidate *blocks, want *image.NRGBA) (deviation, error) {
	got, err := candidate.decode(0)
	if err != nil {
		return deviation{}, err
	}
	return g.measure(ctx, r.cores, want, resample.Resize(got, want.Rect.Size(), r.content()))
}
