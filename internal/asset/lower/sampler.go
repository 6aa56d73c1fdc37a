package lower

import "github.com/packcook/packcook/internal/asset/model"

var addressModes = [...]string{model.Repeat: "repeat", model.Clamp: "clamp-to-edge", model.Mirror: "mirror-repeat"}

// sampler writes every filter, because WebGPU takes a missing one for nearest, and exporters and viewers for linear.
func (t *task) sampler(index int) error {
	source := &t.Samplers[index]
	payload := record{
		"addressModeU": addressModes[source.WrapU],
		"addressModeV": addressModes[source.WrapV],
		"magFilter":    filterName(source.Magnify),
		"minFilter":    filterName(source.Minify),
		"mipmapFilter": filterName(source.Mips),
	}
	// The texture may have mips for the sake of another sampler. WebGPU can shun them only by a limit on the level.
	if source.Mips == model.BaseLevel {
		payload["mipmapFilter"] = "nearest"
		payload["lodMaxClamp"] = 0
		if filterName(source.Magnify) != filterName(source.Minify) {
			// A limit of 0 would make everything count as magnified. This one still rounds to the base level.
			payload["lodMaxClamp"] = 0.25
		}
	}
	return t.setPayload(source.Object, payload)
}

func filterName(filter model.Filter) string {
	if filter == model.Nearest {
		return "nearest"
	}
	return "linear"
}
