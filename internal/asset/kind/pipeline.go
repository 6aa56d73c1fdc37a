package kind

import (
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

func checkRenderPipeline(s *subject) { s.payloadAndCopy((*subject).pipeline) }

func (s *subject) pipeline(pipeline jsondoc.Value) {
	s.OneOf(pipeline.Get("pipelineId"), "forgeax::standard")
	if path := pipeline.Get("renderPath"); path.Exists() {
		s.OneOf(path, "forward", "deferred")
	}
	if config := pipeline.Get("config"); config.Exists() && s.Object(config) {
		s.pipelineConfig(config)
	}
}

func (s *subject) pipelineConfig(config jsondoc.Value) {
	for field, v := range config.Members() {
		switch field {
		case "passCount":
			s.Integer(v, 1, pack.Unbounded)
		case "clusterGrid":
			for _, axis := range []string{"x", "y", "z"} {
				s.Integer(v.Get(axis), 1, 64)
			}
		case "ssao":
			s.Bool(v.Get("enabled"))
		case "outputDither", "gpuOcclusion":
			s.Bool(v)
		case "postEffects":
			s.texts(v)
		}
	}
}
