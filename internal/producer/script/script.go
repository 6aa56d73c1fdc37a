// Package script cooks ScriptablePacks: a .pack.ts file, or a .pack.json file that is an instance of one.
//
// A cook has four steps. It follows an instance's parents to their script (lineage.go). It bundles that script with
// its imports (package bundle). It runs the bundle in an executor and answers the calls that the bundle makes
// (execute.go, calls.go). Last, it turns what build returned into assets (outputs.go).
//
// The two executors, embedded QuickJS and Node, run the same harness, internal/js/src/script, and must give the same
// bytes. A script reaches the project only by calling back into this package, so all that it reads is in its key.
package script

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"sync"
	"time"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/producer/script/bundle"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// The default limits of one script.
const (
	DefaultTimeout = 2 * time.Minute
	DefaultMemory  = 2 << 30
)

// Options choose the executor and its limits. The zero Options are the defaults.
type Options struct {
	// UseNode runs scripts under Node in place of the embedded executor.
	UseNode bool
	// Node is the program, if it is not the one on the PATH.
	Node string
	// Timeout bounds how long one script runs. The time that it waits for other cooks does not count.
	Timeout time.Duration
	// Memory bounds the bytes that one script holds, and also the size of what it returns.
	Memory int64
}

// A Producer handles scripts and their instances.
type Producer struct {
	options Options
	bundler bundle.Bundler

	mu      sync.Mutex
	started executor // nil until a script needs one, so that a project without scripts never looks for Node
}

// New returns a producer. Close it after the last cook.
func New(options Options) *Producer {
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	options.Memory = cmp.Or(options.Memory, DefaultMemory)
	return &Producer{options: options}
}

func (p *Producer) executor() executor {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.started != nil:
	case p.options.UseNode:
		p.started = newNode(p.options)
	default:
		p.started = quickJS{memory: p.options.Memory}
	}
	return p.started
}

// Close ends the executor's processes, if it has any.
func (p *Producer) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.started != nil {
		p.started.close()
	}
}

// Name implements producer.Producer.
func (*Producer) Name() string { return pack.SuffixScript }

// Version implements producer.Producer.
func (*Producer) Version() string { return "script/4" }

// Identity implements producer.Identified.
func (p *Producer) Identity() string { return p.executor().identity() }

// A run is one script being cooked, for itself or for an instance. Only the goroutine of Produce uses it.
type run struct {
	extended.Job
	options Options
	lineage *lineage
	bundle  *bundle.Bundle
	clock   *stopwatch

	// definition is nil until the script has given a valid one. From then on the script is in its build phase.
	definition *definition
	// assetsRead has every GUID that the script has passed to readByGuid.
	assetsRead map[pack.GUID]bool
	// outcome is the harness's call to finish, which has `outputs` or `error`.
	outcome *authored.Object
}

// Produce implements producer.Producer.
func (p *Producer) Produce(ctx context.Context, job *producer.Job) ([]pack.Asset, error) {
	r := &run{Job: extended.Of(job), options: p.options, assetsRead: map[pack.GUID]bool{}}
	var err error
	r.lineage, err = traceLineage(r.Job)
	if err != nil {
		return nil, err
	}
	r.bundle, err = p.bundler.Make(ctx, r.Folder(r.lineage.scriptID), r.lineage.script, r.reportInScript)
	if r.bundle == nil {
		return nil, err
	}
	r.Summarise(r.bundle.Summary())

	assets, err := r.build(ctx, p.executor())
	if r.definition != nil && (err != nil || r.failed()) {
		r.Declare(func(d *pack.Declaration) { d.Mentioned = r.likelyOutputs() })
	}
	return assets, err
}

// build runs the bundle and produces its outputs.
func (r *run) build(ctx context.Context, executor executor) ([]pack.Asset, error) {
	outputs, err := r.execute(ctx, executor)
	if err != nil || r.definition == nil || r.failed() {
		return nil, err
	}
	return r.produce(ctx, outputs)
}

// failed reports whether the cook has met an error of the content.
func (r *run) failed() bool { return r.Checker.Diagnostics.Blocked() }

// report adds a diagnostic. One with no position of its own goes to the start of the declaration.
func (r *run) report(d *pack.Diagnostic) { r.Checker.Add(d, r.Checker.Anchor) }

// reportInScript adds a diagnostic whose file is named relative to the script. An instance may lie in another folder
// than its script, and a cook's diagnostics are relative to its own declaration.
func (r *run) reportInScript(d *pack.Diagnostic) {
	if r.lineage.isInstance() && d.Line > 0 {
		instance := r.Folder(pack.GUID{}).Locate("")
		file := r.Folder(r.lineage.scriptID).Locate(d.File)
		if relative, err := filepath.Rel(path.Dir(instance), file); err == nil {
			d.File = filepath.ToSlash(relative)
			d.Message += " (for the instance " + path.Base(instance) + ")"
		}
	}
	r.report(d)
}
