// Package pass brings every declaration of a project up to date, once. It is the core that `packcook build` and the
// dev server share.
//
// A pass scans the roots, takes the inventory, and evaluates the graph. For each declaration it takes the first of
// these that works:
//
//  1. The driver's last result is unchanged, and its files are still in the output.
//  2. The build cache has an entry, whose files are verified as they are copied out.
//  3. The remote cache has one.
//  4. A cook.
//
// The last two overlap: a core that would be idle cooks what a slow server has not yet answered for.
//
// The driver says where files go and how a cook is run. It links and publishes the outcome itself.
package pass

import (
	"context"
	"io"
	"slices"
	"sync/atomic"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cache"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/graph"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/engine/policy"
	"github.com/packcook/packcook/pack"
)

// A Driver is what differs between a build and a dev server. P is how it finds a cook's files again.
// Its methods are called from many goroutines.
type Driver[P any] interface {
	// Recall returns the driver's last result for a declaration, by its path as stored, or the zero Record.
	Recall(path string) Record[P]
	// Discover is asked next, and knows the declaration only by the inputs that are known before a cook.
	Discover(inputs *cooked.Inputs) Record[P]
	// Holds reports whether the files of an earlier result are still in the output. It may update the placement.
	Holds(step *Step[P], earlier *Record[P]) bool
	// Place puts the files of a manifest into the output. write gives each by its position.
	// Its error ends the pass, unless it is one that write returned.
	Place(step *Step[P], result Placing) (P, error)
	// Open reads back one of the files that it has placed.
	Open(placement P, name string) ([]byte, error)
	// Cook runs the step's producer, which is usually attempt.Reader.Cook.
	Cook(ctx context.Context, attempt Attempt) (*action.Product, error)
	// Settled is told of each step whose result is known to be final before the pass ends.
	Settled(step *Step[P])
}

// A Placing is a result on its way to the output.
type Placing struct {
	Manifest *cooked.Manifest
	// Keyed says that the manifest's inputs describe it in full.
	Keyed bool
	// Write gives one of the manifest's files, by its position.
	Write func(i int, w io.Writer) error
}

// An Attempt is one evaluation of a declaration that has come as far as needing a cook.
type Attempt struct {
	Subject *action.Subject
	// Inputs are those that are known before the cook.
	Inputs cooked.Inputs
	// Reader has served the look-ups, and reads other declarations through Library.
	Reader  *action.Reader
	Library action.Library
	// Forced says that a fresh cook was asked for.
	Forced bool
}

// A Record is a result that a later pass may take up again. The zero Record is none.
type Record[P any] struct {
	cache.Record
	Placement P
}

// A Pass is one evaluation of a project.
type Pass[P any] struct {
	Resources
	// Unrecalled is the cause to give for the cook of a declaration that has no earlier result.
	Unrecalled string

	// Steps has one for each declaration, in the order of their paths. Declare sets it.
	Steps []*Step[P]

	driver   Driver[P]
	pipeline *action.Pipeline
	rules    *policy.Policy
	// progress, if set, is called once for each step, from many goroutines.
	progress func(done, total int, path string)
	done     atomic.Int64
	// scope and sourcePaths are the host's, if it has any.
	scope       string
	sourcePaths func(paths []string) ([]string, error)
}

// Declare is the inventory of the declarations at some paths.
func (p *Pass[P]) Declare(ctx context.Context, paths []string) error {
	steps := make([]Step[P], len(paths))
	subjects, err := p.pipeline.Inventory(ctx, paths, func(i int) *cooked.Manifest {
		steps[i].Earlier = p.driver.Recall(paths[i])
		return steps[i].Earlier.Manifest
	})
	if err != nil {
		return err
	}
	p.Steps = make([]*Step[P], len(paths))
	for i, subject := range subjects {
		steps[i].Subject = subject
		steps[i].Declaration = subject.Declaration
		p.Steps[i] = &steps[i]
	}
	return p.askSourcePaths()
}

// Declarations returns each step's declaration as it stands.
func (p *Pass[P]) Declarations() []link.Declaration {
	declarations := make([]link.Declaration, len(p.Steps))
	for i, step := range p.Steps {
		declarations[i] = step.ToLink()
	}
	return declarations
}

// Evaluate brings the steps up to date. Faults of the content are in the steps; an error is the output's or the
// context's. After one, the steps that are Evaluated are still good.
func (p *Pass[P]) Evaluate(ctx context.Context) error {
	defer p.Cache.Flush() // Even after an interrupt, finished cooks are worth keeping.
	nodes := graph.New(p.pipeline.Jobs() + p.Cache.LookUps())
	for rank := range lastRank + 1 {
		for i, step := range p.Steps {
			switch {
			case step.rank() != rank:
			case step.Deferred:
				nodes.Defer(i, step.Subject.Stored, step.Subject.Manifest)
			default:
				nodes.Add(i, step.Subject.Stored, step.Subject.Manifest)
			}
		}
	}
	return nodes.Run(ctx, p.evaluate)
}

func (p *Pass[P]) evaluate(ctx context.Context, node *graph.Node) (graph.Result, error) {
	step := p.Steps[node.Index]
	step.Outcome = Outcome[P]{Declaration: step.Subject.Declaration}
	if err := p.update(ctx, step, node); err != nil {
		return graph.Result{}, err
	}
	step.Evaluated = true
	if node.Certain() {
		p.driver.Settled(step)
	}
	if p.progress != nil && !step.counted {
		step.counted = true
		p.progress(int(p.done.Add(1)), len(p.Steps), step.Path)
	}
	files := &shelf[P]{
		pass: p, node: node, subject: step.Subject, manifest: step.Manifest, placement: step.Record.Placement,
	}
	open := func(name string) ([]byte, error) { return files.open(ctx, name) }
	return graph.Result{Manifest: step.Manifest, Open: open}, nil
}

// Torn reports whether two declarations have read different contents of one file, because it was saved meanwhile.
func (p *Pass[P]) Torn() bool { return p.pipeline.Torn() }

// A Summary is what a pass did.
type Summary struct {
	// Declarations counts all but the sidecars of the shader plugin.
	Declarations int
	// Cached counts those that this machine had already, and Remote those that the remote cache had.
	Cached, Remote int
	// Cooked says why each of the others was cooked, if its producer ran.
	Cooked []Explanation
	// Traffic is nil if there is no remote cache.
	Traffic *cache.Traffic
}

// A Result is the catalog of a pass, and what it did.
type Result struct {
	catalog.Result
	Summary
}

// An Explanation names the input that made a declaration cook.
type Explanation struct {
	Declaration string `json:"declaration"`
	Cause       string `json:"cause"`
}

// Summarise tells what Evaluate did, and gives the diagnostics that no single manifest holds.
func (p *Pass[P]) Summarise() (summary Summary, diagnostics pack.Diagnostics) {
	var failures []*graph.Failure
	for _, step := range p.Steps {
		diagnostics = append(diagnostics, step.notices.In(step.Path)...)
		if step.Producer != "" || len(step.Diagnostics) > 0 {
			summary.Declarations++
		}
		switch {
		case step.cause != "":
			summary.Cooked = append(summary.Cooked, Explanation{Declaration: step.Path, Cause: step.cause})
		case step.fetched:
			summary.Remote++
		case step.Record.Manifest != nil:
			summary.Cached++
		}
		if step.Diagnostics.Blocked() {
			failures = append(failures, &graph.Failure{
				Path: step.Path, Manifest: step.Manifest, Earlier: step.Earlier.Manifest, Derived: step.derived,
			})
		}
	}
	summary.Traffic = p.Cache.Traffic()
	idleRules := p.rules.Idle(p.importedSources)
	return summary, slices.Concat(diagnostics, graph.ExplainStalls(failures), idleRules, p.Cache.Diagnostics())
}

func (p *Pass[P]) importedSources(yield func(string) bool) {
	for _, step := range p.Steps {
		if step.Imported() && !yield(step.SourcePath) {
			return
		}
	}
}
