package cooked

import (
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/wire"
)

func describeSampling(c *wire.Codec, sampling *kind.Sampling) {
	wire.Bool(c, &sampling.SRGB)
	wire.Slice(c, &sampling.Bindings, func(c *wire.Codec, binding *kind.Binding) {
		wire.Fixed(c, binding.Texture[:])
		describeStrings(c, &binding.Slot, &binding.Cutoff)
		describePosition(c, &binding.At)
		wire.String(c, &binding.Role)
	})
}
