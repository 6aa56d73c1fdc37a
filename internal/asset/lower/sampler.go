package lower

import "github.com/packcook/packcook/internal/asset/model"

var addressModes = [...]string{model.Repeat: "repeat", model.Clamp: "clamp-to-edge", model.Mirror: "mirror-repeat"}

func (t *task) sampler(index int) error {
	source := &t.Samplers[index]
	payload := record{"addressModeU": addressModes[source.WrapU], "addressModeV": addressModes[source.WrapV]}
	if source.Magnify != model.Unspecified {
		payload["magFilter"] = filterName(source.Magnify)
	}
	if source.Minify != model.Unspecified {
		payload["minFilter"] = filterName(source.Minify)
		payload["mipmapFilter"] = filterName(source.Mips)
	}
	return t.setPayload(source.Object, payload)
}

func filterName(filter model.Filter) string {
	if filter == model.Nearest {
		return "nearest"
	}
	return "linear"
}
