package kind

// checkSampler holds a sampler to WebGPU's rules for a sampler descriptor.
func checkSampler(s *subject) {
	linearFilters := 0
	lodMin, lodMax := 0.0, 32.0 // These are WebGPU's defaults.
	for field, v := range s.Payload.Members() {
		switch field {
		case "magFilter", "minFilter", "mipmapFilter":
			if s.OneOf(v, "nearest", "linear") == "linear" {
				linearFilters++
			}
		case "addressModeU", "addressModeV", "addressModeW":
			s.OneOf(v, "clamp-to-edge", "repeat", "mirror-repeat")
		case "compare":
			s.OneOf(v, "never", "less", "equal", "less-equal", "greater", "not-equal", "greater-equal", "always")
		case "lodMinClamp":
			lodMin, _ = s.Number(v)
		case "lodMaxClamp":
			lodMax, _ = s.Number(v)
		case "maxAnisotropy":
			s.Number(v)
		}
	}
	// Only the current loader compares the fields with each other.
	if s.studio {
		return
	}
	s.Need(0 <= lodMin && lodMin <= lodMax, s.Payload.Get("lodMinClamp"), "a number from 0 to lodMaxClamp")
	if v := s.Payload.Get("maxAnisotropy"); v.Exists() {
		anisotropy, _ := s.Integer(v, 1, 16)
		s.Need(anisotropy <= 1 || linearFilters == 3, v, `1, unless magFilter, minFilter and mipmapFilter are all "linear"`)
	}
}
