package server

import "context"

// Drain is a host's order, without its frames.
func (s *Server) Drain(ctx context.Context) (Binding, error) {
	return s.session.Load().drain(ctx, new(question))
}
