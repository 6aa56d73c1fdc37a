package plugin

import (
	"context"
	"time"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/js"
)

// Options say how a project's plugins run.
type Options struct {
	// Dir is the project. It is the plugins' working directory.
	Dir string
	// Node is the program for JavaScript plugins, if it is not the one on the PATH.
	Node string
	// Timeout bounds each request.
	Timeout time.Duration
	Hooks
}

// Hooks adapt plugins to a driver. Each may be nil.
type Hooks struct {
	// Inline is a program that has importers and cookers of its own. They replace any others of the same name.
	Inline *js.Host
	// Prepare is called before each request, so that a driver can lay a project out only when a plugin has to run.
	Prepare func() error
	// Describe lets a driver remember what the plugin with this name offers, in place of asking it every time.
	Describe func(name string, ask func() (Description, error)) (Description, error)
	// Notes keeps what the plugins offer from one build to the next, so that one with nothing to cook starts none.
	Notes Notes
}

// A Set is all the plugins of one project.
type Set struct {
	hooks   Hooks
	plugins []*Plugin
}

// NewSet returns the plugins in the files with these names. No process starts yet. Close it after the last cook.
func NewSet(names []string, options Options) *Set {
	set := &Set{hooks: options.Hooks}
	for _, name := range names {
		set.plugins = append(set.plugins, New(name, options))
	}
	if options.Inline != nil {
		set.plugins = append(set.plugins, Hosted(options.Inline, options))
	}
	return set
}

// Start asks each plugin what it offers, and returns their importers and cookers in the order of the plugins.
func (s *Set) Start(ctx context.Context) (importers []producer.Producer, cookers []producer.Cooker, err error) {
	for _, p := range s.plugins {
		description, err := s.describe(ctx, p)
		if err != nil {
			return nil, nil, err
		}
		itsImporters, itsCookers := p.Producers(description)
		importers = append(importers, itsImporters...)
		cookers = append(cookers, itsCookers...)
	}
	return importers, cookers, nil
}

func (s *Set) describe(ctx context.Context, p *Plugin) (Description, error) {
	if s.hooks.Notes != nil {
		return p.recallOrDescribe(ctx, s.hooks.Notes)
	}
	if s.hooks.Describe == nil {
		return p.Describe(ctx)
	}
	return s.hooks.Describe(p.name, func() (Description, error) { return p.Describe(ctx) })
}

// Code returns the paths in the project of the files that decide what the plugins offer, or why they failed to start.
func (s *Set) Code() []string {
	var paths []string
	for _, p := range s.plugins {
		paths = append(paths, p.Code()...)
	}
	return paths
}

// Close ends the plugins' processes.
func (s *Set) Close() {
	for _, p := range s.plugins {
		p.Close()
	}
}
