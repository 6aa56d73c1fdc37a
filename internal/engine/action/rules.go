package action

import (
	"github.com/packcook/packcook/internal/engine/policy"
)

// applyRules gives a sidecar the import settings that the project's rules add to its own.
func (p *Pipeline) applyRules(s *Subject) {
	if p.settings.Offer == nil {
		return
	}
	s.Inputs.Settings = policy.Applied(p.settings.Offer(s.SourcePath), s.OwnSettings)
	if document := s.document.Load(); document != nil && s.Inputs.Settings != "" {
		policy.Apply(document, s.Inputs.Settings)
	}
}
