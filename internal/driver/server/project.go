package server

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/driver/live"
	"github.com/packcook/packcook/internal/driver/registry"
	"github.com/packcook/packcook/internal/driver/server/watch"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/producer/plugin"
	"github.com/packcook/packcook/internal/sys/paths"
	"github.com/packcook/packcook/pack"
)

// A project is the settings, the plugins and the watcher of one session, kept in step with the files.
// One pass at a time uses it. Meanwhile the loop may use the watcher, backlog and isReconfigured.
type project struct {
	*session
	watcher  *watch.Watcher
	settings config.Config
	// registry is nil until the settings and the plugins have loaded.
	registry *registry.Registry

	// mu guards the rest against the loop. A pass needs it only to write them.
	mu   sync.Mutex
	live *live.Live
	jobs int
	// configuration has the names of the files whose change means loading again.
	configuration map[string]bool
}

// name returns what the watcher calls a path of the project.
func (p *project) name(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Join(paths.Real(filepath.Dir(path)), filepath.Base(path))
	}
	return paths.Join(p.dir, path)
}

// watchConfiguration watches the settings, the plugins, and some more of the plugins' code.
func (p *project) watchConfiguration(code []string) {
	configuration := map[string]bool{}
	settings := []string{config.File, config.PackageFile, config.ForgeFile}
	for _, path := range slices.Concat(settings, p.settings.Runtime.Plugins, code) {
		configuration[p.name(path)] = true
		p.watcher.Observe(p.name(path))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.configuration = configuration
}

// isReconfigured reports whether a change of some files means loading again.
func (p *project) isReconfigured(changed []string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(changed, func(name string) bool { return p.configuration[name] })
}

// A backlog is the cooks that passes are waiting for, and how many one pass runs at once.
type backlog struct {
	live.Backlog
	Jobs int
}

func (p *project) backlog() backlog {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.live == nil {
		return backlog{}
	}
	return backlog{Backlog: p.live.Backlog(slowAfter), Jobs: p.jobs}
}

// load reads the settings and starts the plugins. If that fails, the registry stays nil.
func (p *project) load(ctx context.Context) (diagnostics pack.Diagnostics, err error) {
	p.watchConfiguration(nil)
	p.settings, diagnostics = p.options.Settings(p.roots)
	if diagnostics.Blocked() {
		return diagnostics, nil
	}
	p.watchConfiguration(nil)
	// The watcher's baseline must be taken before anything is read for a cook.
	var baseline sync.WaitGroup
	defer baseline.Wait()
	baseline.Go(p.watchRoots)
	if err := p.openLive(); err != nil {
		return nil, err
	}
	opened := registry.New(p.dir, p.settings.Runtime, plugin.Hooks{Inline: p.options.Inline})
	if err := opened.Start(ctx); err != nil {
		p.watchConfiguration(opened.Code()) // The repair will be in one of those files.
		opened.Close()
		return nil, err
	}
	p.registry = opened
	p.watchConfiguration(opened.Code())
	return nil, nil
}

func (p *project) watchRoots() {
	roots := slices.Clone(p.settings.Roots)
	if len(roots) == 0 {
		roots = []string{config.DefaultRoot}
	}
	for i, root := range roots {
		roots[i] = p.name(root)
	}
	target := p.settings.Target
	ours := []string{paths.Real(p.ddcRoot), paths.Real(p.settings.BuildCacheRoot)}
	p.watcher.Cover(roots, func(folder string) bool {
		return source.Skipped(filepath.Base(folder), target) || slices.Contains(ours, folder)
	})
}

// openLive opens the caches and the scope at the first load. They last as long as the session.
func (p *project) openLive() error {
	driver := p.live
	if driver == nil {
		var err error
		if driver, err = live.Open(p.ctx, p.settings.Options, p.ddcRoot, p.binding.ScopeID); err != nil {
			return err
		}
		driver.OnDemand = p.options.OnDemand
		driver.Observe = p.watcher.Observe
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.live = driver
	p.jobs = cmp.Or(p.settings.Jobs, runtime.GOMAXPROCS(0))
	return nil
}

func (p *project) unload() {
	if p.registry == nil {
		return
	}
	p.live.StopCooks()
	p.registry.Close()
	p.registry = nil
}

// cook makes a whole pass, after loading the project again if some changed files call for that.
func (p *project) cook(ctx context.Context, changed []string, demand live.Demand) *outcome {
	if p.isReconfigured(changed) {
		p.unload()
	}
	if p.registry == nil {
		diagnostics, err := p.load(ctx)
		if err != nil {
			return failedOutcome(err)
		}
		if p.registry == nil {
			return &outcome{diagnostics: diagnostics}
		}
	}
	proposal, err := p.live.Cook(ctx, p.cookOptions(), demand)
	p.watchConfiguration(p.registry.Code())
	if err != nil {
		return failedOutcome(err)
	}
	p.reportCooks(proposal)
	p.doubtVanished(proposal.Diagnostics)
	return &outcome{proposal: proposal, diagnostics: proposal.Diagnostics, rebuilds: demand.Rebuild}
}

// cookOnly makes a pass for just some assets. Its outcome has no proposal if that does not work.
func (p *project) cookOnly(ctx context.Context, demand live.Demand, guids []pack.GUID) *outcome {
	if p.registry == nil {
		return new(outcome)
	}
	proposal, _ := p.live.CookOnly(ctx, p.cookOptions(), demand, guids) // The next whole pass reports any error.
	if proposal != nil {
		p.reportCooks(proposal)
	}
	return &outcome{proposal: proposal}
}

func (p *project) cookOptions() config.Options {
	options := p.settings.Options
	options.Base = p.binding.assetBase()
	options.Producers = p.registry.Producers
	options.Cookers = p.registry.Cookers
	return options
}

func (p *project) reportCooks(proposal *live.Proposal) {
	if p.options.Cooked != nil && len(proposal.Cooked) > 0 {
		p.options.Cooked(proposal.Cooked)
	}
}

// doubtVanished asks for another pass if a declaration came and went during this one. It is in none of the watcher's
// snapshots, so no change would ever clear its fault.
func (p *project) doubtVanished(diagnostics pack.Diagnostics) {
	for _, d := range diagnostics {
		if d.Code != diag.SourceUnreadable || pack.SuffixOf(d.File) == "" {
			continue
		}
		if _, err := os.Lstat(p.name(d.File)); errors.Is(err, fs.ErrNotExist) {
			p.watcher.Doubt()
		}
	}
}

// failedOutcome words the error of a pass. One that has no words of its own is the DDC's.
func failedOutcome(err error) *outcome {
	if fault, worded := errors.AsType[*pack.Diagnostic](err); worded {
		return &outcome{diagnostics: pack.Diagnostics{fault}}
	}
	return &outcome{diagnostics: commitFailure(err)}
}

func commitFailure(err error) pack.Diagnostics {
	fault := pack.Fault(diag.CommitFailed, "the project's DDC", "a writable folder with free space", err.Error(),
		"free some space or correct its permissions, and save any asset; packcook ddc status tells more")
	return pack.Diagnostics{fault.Saying("the project's DDC could not be written: %v", err)}
}

func (p *project) close() {
	p.unload()
	if p.live != nil {
		_ = p.live.Close() // A lease that stays behind expires.
	}
	p.watcher.Close()
}
