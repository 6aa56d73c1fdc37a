// Package plugin runs a project's own importers and cookers in other programs, over the protocol of docs/plugins.md.
//
// Such code reads files for itself, and may remember them from one cook to the next. So with each result it reports
// what it has learned, and a result is cached only if all of that could be recorded, or if the importer or the cooker
// vouches for the rest with a cacheIdentity(). The plugin's own modules are among what it learns, so each process
// proves which code it runs.
//
// A Plugin is what one file of the project offers, and a part is one importer or cooker of it. A runner is where the
// code runs, and knowledge is what that place has learned.
package plugin

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// A Plugin is one entry of `plugins`, or all that a host was given inline. It is safe for concurrent use.
type Plugin struct {
	name    string
	options Options
	runner  runner
	// session stands in for the identity of a host's code, which cannot change while the host runs.
	// It is "" for a plugin that has processes of its own.
	session string

	mu sync.Mutex
	// code has the paths that Code returns.
	code []string
}

// A runner is where a plugin's code runs.
type runner interface {
	// describe returns the answer to the request `describe`.
	describe(ctx context.Context) (reply, error)
	// work returns the answer to a task's request, and makes the task's job depend on what the plugin had learned.
	work(ctx context.Context, t task) (reply, error)
	close()
}

// A reply is the last frame of a conversation, with what was printed outside the frames meanwhile.
type reply struct {
	*authored.Object
	printed string
}

// New returns the plugin in a file of the project. No process starts yet. Close it after the last cook.
func New(name string, options Options) *Plugin {
	p := &Plugin{name: name, options: options, code: []string{name}}
	p.runner = &processes{plugin: p}
	return p
}

// Hosted returns the importers and cookers that run inside a host.
func Hosted(host *js.Host, options Options) *Plugin {
	p := &Plugin{name: "given to pluginPack", options: options, session: rand.Text()}
	p.runner = &hosted{host: host}
	return p
}

// Close ends the plugin's processes.
func (p *Plugin) Close() { p.runner.close() }

// Code returns the files that the plugin read or looked for as it started, even if it then failed. A path is absolute
// or relative to the project, and "folder/*" stands for the names in a folder.
func (p *Plugin) Code() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.code)
}

// noteCode adds the files of a frame that the plugin sent as it started.
func (p *Plugin) noteCode(frame *authored.Object) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.code = append(p.code, texts(frame, "files")...)
	for _, finding := range reportOf(frame).remembered {
		if finding.IsOfFile() {
			p.code = append(p.code, finding.Watched())
		}
	}
	slices.Sort(p.code)
	p.code = slices.Compact(p.code)
}

// Describe asks the plugin what it offers.
func (p *Plugin) Describe(ctx context.Context) (Description, error) {
	description, _, err := p.describe(ctx)
	return description, err
}

// describe also returns what the plugin learned as it started.
func (p *Plugin) describe(ctx context.Context) (Description, report, error) {
	answer, err := p.run(ctx, p.runner.describe)
	p.noteCode(answer.Object)
	if err != nil {
		return Description{}, report{}, err
	}
	if answer.Text("op") != "result" {
		return Description{}, report{}, p.failedToStart(answer.Object)
	}
	description := descriptionOf(answer.Object)
	keys := slices.Concat(description.Importers, description.Cookers)
	offersNothing := len(keys) == 0 && p.session == ""
	if offersNothing || slices.Contains(keys, "") {
		const expected = "exports named importers or cookers, each an array of objects with a key"
		fault := p.fault(expected, authored.Describe(answer.Object))
		return Description{}, report{}, fault.Saying("the plugin %s must have %s", p.name, expected)
	}
	return description, reportOf(answer.Object), nil
}

// Producers returns the importers and cookers that a description names.
func (p *Plugin) Producers(d Description) (importers []producer.Producer, cookers []producer.Cooker) {
	for _, key := range d.Importers {
		made := importer{part: p.newPart(d, "import", key)}
		if slices.Contains(d.Standby, key) {
			importers = append(importers, standby{importer: made})
		} else {
			importers = append(importers, made)
		}
	}
	for _, key := range d.Cookers {
		cookers = append(cookers, cooker{part: p.newPart(d, "cook", key)})
	}
	return importers, cookers
}

var errTimeout = errors.New("time limit")

// run makes one request within the time limit. Whatever stops the plugin from answering is a transient error.
func (p *Plugin) run(ctx context.Context, request func(context.Context) (reply, error)) (reply, error) {
	if p.options.Prepare != nil {
		if err := p.options.Prepare(); err != nil {
			return reply{}, producer.Transiently(p.cannotRun(err))
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, p.options.Timeout, errTimeout)
	defer cancel()
	answer, err := request(ctx)
	if failure, crashed := errors.AsType[js.Failure](err); crashed {
		return answer, producer.Transiently(p.gaveNoAnswer(failure))
	}
	if errors.Is(err, errTimeout) {
		return answer, producer.Transiently(p.timedOut())
	}
	return answer, err
}

func (p *Plugin) fault(expected, actual string) *pack.Diagnostic {
	const hint = "correct the plugin; docs/plugins.md says what it must do"
	return pack.Fault(diag.PluginFailed, "the plugin "+p.name, expected, actual, hint)
}

func (p *Plugin) cannotRun(err error) *pack.Diagnostic {
	return p.fault("a way to run it", err.Error()).Saying("cannot run the plugin %s: %v", p.name, err)
}

func (p *Plugin) gaveNoAnswer(failure js.Failure) *pack.Diagnostic {
	return p.fault("an answer", failure.Error()).Saying("the plugin %s gave no answer: %v", p.name, failure)
}

func (p *Plugin) failedToStart(answer *authored.Object) *pack.Diagnostic {
	words := describeError(answer.Object("error"))
	return p.fault("a description", words).Saying("the plugin %s failed to start: %s", p.name, words)
}

func (p *Plugin) timedOut() *pack.Diagnostic {
	fault := p.fault("an answer within "+p.options.Timeout.String(), "a time-out")
	fault.Hint = "look for a hang in the plugin, or raise --script-timeout"
	return fault.Saying("the plugin %s was stopped by a time-out after %v", p.name, p.options.Timeout)
}
