// Package script cooks ScriptablePacks: a .pack.ts, or a .pack.json that is an instance of one.
package script

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/internal/producer/script/bundle"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// The limits of one script.
const (
	DefaultTimeout = 2 * time.Minute
	DefaultMemory  = 2 << 30
)

// Options choose the executor and its limits. The zero Options are the defaults.
type Options struct {
	UseNode bool
	Node    string // the program, if it is not the one on the PATH
	Timeout time.Duration
	Memory  int64
}

// An executor runs a bundle under the harness, and returns its last frame.
type executor interface {
	run(ctx context.Context, code string, answer js.Answerer) (*authored.Object, error)
	identity() string
	close()
}

// A Producer handles scripts and their instances.
type Producer struct {
	options  Options
	executor func() executor
	used     atomic.Bool
}

// New returns a producer. Close it after the last cook.
func New(options Options) *Producer {
	options.Timeout, options.Memory = cmp.Or(options.Timeout, DefaultTimeout), cmp.Or(options.Memory, DefaultMemory)
	p := &Producer{options: options}
	p.executor = sync.OnceValue(func() executor {
		if p.used.Store(true); options.UseNode {
			return newNode(options)
		}
		return quickJS{options.Memory}
	})
	return p
}

// Close ends any processes.
func (p *Producer) Close() {
	if p.used.Load() {
		p.executor().close()
	}
}

// Name implements producer.Producer.
func (*Producer) Name() string { return pack.SuffixScript }

// Version implements producer.Producer.
func (*Producer) Version() string { return "script/2" }

// Identity implements producer.Identified.
func (p *Producer) Identity() string { return p.executor().identity() }

// A run is one script being cooked, for itself or for an instance.
type run struct {
	extended.Job
	*lineage
	bundle     *bundle.Bundle
	trace      func(stack string) bundle.Place
	definition *definition
	read       map[pack.GUID]bool
}

// Produce implements producer.Producer.
func (p *Producer) Produce(ctx context.Context, public *producer.Job) ([]pack.Asset, error) {
	job := extended.Of(public)
	lineage, err := climb(job)
	if err != nil {
		return nil, err
	}
	r := &run{Job: job, lineage: lineage, read: map[pack.GUID]bool{}}
	if r.bundle, err = bundle.Make(job.Folder(lineage.root), lineage.script, r.report); r.bundle == nil {
		return nil, err
	}
	r.trace = r.bundle.Tracer()
	job.Summarise(r.bundle.Installed())
	outputs, err := p.execute(ctx, r)
	var assets []pack.Asset
	if err == nil && r.definition != nil && !job.Checker.Diagnostics.Blocked() {
		assets, err = r.produce(ctx, outputs)
	}
	if r.definition != nil && (err != nil || job.Checker.Diagnostics.Blocked()) {
		job.Declare(func(d *pack.Declaration) { d.Mentioned = r.likelyOutputs() })
	}
	return assets, err
}

// report takes a diagnostic that is placed relative to the script, which for an instance lies elsewhere.
func (r *run) report(d *pack.Diagnostic) {
	if r.root != (pack.GUID{}) && d.Line > 0 {
		own := r.Folder(pack.GUID{}).Locate("")
		if relative, err := filepath.Rel(path.Dir(own), r.Folder(r.root).Locate(d.File)); err == nil {
			d.File, d.Message = filepath.ToSlash(relative), d.Message+" (for the instance "+path.Base(own)+")"
		}
	}
	r.Checker.Add(d, r.Checker.Anchor)
}
