// Package usage decides what a loose image is for, and which settings its sidecar needs to say so.
//
// No material can bind an image before it has a GUID. So a new sidecar gets a guess from the image's content and
// name, and a later import corrects that by the materials. A sidecar that names no use was written by a person or by
// another tool, and is changed only where the build would refuse it. This package writes no file.
package usage

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/codec/pixels"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A Decision is what an image is taken for.
type Decision struct {
	Use texture.Use `json:"use"`
	// Reason completes a sentence that starts with "because".
	Reason string `json:"reason"`
	// Settings are the importSettings to set.
	Settings map[string]any `json:"-"`
}

func decide(use texture.Use, reason string) *Decision {
	settings := map[string]any{"use": string(use), "colorSpace": "srgb"}
	if use.IsData() {
		settings["colorSpace"] = "linear"
	}
	return &Decision{Use: use, Reason: reason, Settings: settings}
}

// largeImage lets only one large image be decoded at a time, so that memory does not grow with the number of cores.
var largeImage sync.Mutex

// look runs a function that decodes an image. It skips an image that is too large to be a texture as it is.
func look(image *texture.Source, decode func()) {
	const large = 64 << 20
	if image.Width*image.Height > kind.MaxTextureSide*kind.MaxTextureSide {
		return
	}
	if image.Memory > large {
		largeImage.Lock()
		defer largeImage.Unlock()
	}
	decode()
}

// Guess decides for an image that has no sidecar.
// It returns nil for an image that has no choice of use, or that does not decode, which a build will report.
func Guess(image *texture.Source, name string, siblings texture.Siblings) (decision *Decision) {
	if !image.Compressible() {
		return nil
	}
	look(image, func() {
		if guess, err := image.Guess(name, siblings); err == nil {
			decision = decide(guess.Use, guess.Reason)
		}
	})
	if decision != nil && decision.Use == texture.CutOut {
		decision.Settings["alphaCutoff"] = texture.DefaultCutoff
	}
	return decision
}

// Revise decides for an image that has a sidecar, by the materials that bind it. It returns nil if the settings fit
// them, and a warning if no settings can.
func Revise(image *texture.Source, name string, importSettings jsondoc.Value, bindings []Binding) (
	*Decision, *pack.Diagnostic,
) {
	var settings texture.Settings
	settings.Read(new(pack.Checker), importSettings) // A build reports any fault.
	asData := slices.DeleteFunc(slices.Clone(bindings), func(b Binding) bool { return !b.Role.IsData() })
	asColor := slices.DeleteFunc(slices.Clone(bindings), func(b Binding) bool { return b.Role.IsData() })
	switch {
	case len(asData) > 0 && image.Format == texture.KTX2 && image.NewSettings()["colorSpace"] == "srgb":
		found := "a KTX2 file whose transfer function is sRGB"
		return nil, unrepairable(name, asData[0], found, "encode the file again as linear")
	case len(bindings) == 0 || !image.Compressible():
		return nil, nil
	case len(asData) > 0 && len(asColor) > 0:
		hint := "copy the image, import the copy, and bind one file as colour and the other as data"
		return nil, unrepairable(name, asData[0], "colour too, since "+asColor[0].String(), hint)
	case len(asData) > 0:
		return reviseData(settings, asData), nil
	case settings.Use == "":
		return nil, nil
	}
	return reviseColor(image, settings, asColor), nil
}

func unrepairable(name string, binding Binding, found, hint string) *pack.Diagnostic {
	fault := pack.Fault(diag.SlotColorSpace, name, "linear data", found, hint)
	return fault.Saying("%s must be linear, since %s; but it is %s", name, binding, found).AsWarning()
}

func reviseData(settings texture.Settings, bindings []Binding) *Decision {
	use := texture.Data
	switch {
	case allHave(bindings, kind.AsNormal):
		use = texture.Normal
	case allHave(bindings, kind.AsHeight):
		use = texture.Height
	}
	if !settings.SRGB && (settings.Use == use || settings.Use == "" || settings.Use == texture.Exact) {
		return nil
	}
	return decide(use, bindings[0].String())
}

func reviseColor(image *texture.Source, settings texture.Settings, bindings []Binding) *Decision {
	if !settings.SRGB && !settings.Use.IsData() {
		return nil // Import never writes linear colour, so somebody meant it.
	}
	wanted := settings
	if settings.Use.IsData() {
		wanted = settings.For(texture.Color)
	}
	witness := bindings[0]
	blended, isBlended := first(bindings, kind.AsColor)
	_, isTested := first(bindings, kind.AsCutOut)
	wanted.Opaque = false
	switch {
	case isBlended:
		witness = blended
	case isTested && (settings.Use != texture.Exact || settings.Mipmap):
		wanted = wanted.For(texture.CutOut)
		witness, wanted.Cutoff = leastCutoff(bindings)
	case !isTested && (settings.Opaque || hasAlpha(image)):
		wanted.Opaque = true
		if wanted.Use == texture.CutOut {
			wanted = wanted.For(texture.Color)
		}
	}
	if wanted == settings {
		return nil
	}
	decision := decide(wanted.Use, witness.String())
	if wanted.Use == texture.CutOut {
		decision.Settings["alphaCutoff"] = wanted.Cutoff
	}
	if wanted.Opaque != settings.Opaque {
		decision.Settings["opaque"] = wanted.Opaque
	}
	return decision
}

func hasAlpha(image *texture.Source) (found bool) {
	if image.Format == pixels.JPEG {
		return false
	}
	look(image, func() {
		picture, err := image.Decode()
		found = err == nil && !picture.Opaque()
	})
	return found
}

// leastCutoff returns the cut-out that shows the most.
func leastCutoff(bindings []Binding) (least Binding, cutoff float64) {
	for _, binding := range bindings {
		own, _ := strconv.ParseFloat(binding.Cutoff, 64) // It is a JSON number, or else "".
		if binding.Role == kind.AsCutOut && (cutoff == 0 || own < cutoff) {
			least, cutoff = binding, own
		}
	}
	return least, cutoff
}

func first(bindings []Binding, role kind.Role) (Binding, bool) {
	for _, binding := range bindings {
		if binding.Role == role {
			return binding, true
		}
	}
	return Binding{}, false
}

func allHave(bindings []Binding, role kind.Role) bool {
	return !slices.ContainsFunc(bindings, func(b Binding) bool { return b.Role != role })
}

// A Binding is one use of a texture by a material.
type Binding struct {
	kind.Binding
	// Path is that of the material's declaration.
	Path string
}

// String gives the binding as a clause.
func (b Binding) String() string {
	return fmt.Sprintf("%s takes it as %s in %s", b.Path, b.Role, b.Slot)
}
