package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/internal/sys/probe"
	"github.com/packcook/packcook/pack/authored"
)

// mostTaints is how many processes one part may taint before its cooks stop getting untainted ones. A part that starts
// a worker for one asset in a hundred keeps the rest cached, and one that always does so costs only a few starts.
const mostTaints = 3

// processes is the runner of a plugin in a file. It keeps processes alive between requests. Each serves one request
// at a time, so one that crashes or hangs harms no other cook.
type processes struct {
	plugin *Plugin

	mu   sync.Mutex
	idle []*process
	// taints counts, by the name of a part, the processes that were untainted until it ran in them.
	taints map[string]int
	// startsTainted says that loading the plugin is enough to taint a process.
	startsTainted bool
}

// A process is one running copy of the plugin. Only the cook that has taken it may use it.
type process struct {
	*js.Process
	description Description
	knowledge
	// loaded has what it learned as it started, until a cook brings a view that can answer it.
	loaded []probe.Finding
	// taint is the first thing that it did which cannot be recorded. It may remember the outcome, so no later result
	// of it is cached either, unless the part vouches for that.
	taint string
}

func (r *processes) isModule() bool {
	ending := strings.ToLower(filepath.Ext(r.plugin.name))
	return slices.Contains([]string{".mjs", ".js", ".cjs", ".ts", ".mts"}, ending)
}

// command runs in the project with the user's environment, where a version manager's shim chooses the project's Node.
func (r *processes) command() *exec.Cmd {
	options := r.plugin.options
	dir, _ := filepath.Abs(options.Dir) // If the working directory is gone, the process fails to start.
	file := r.plugin.name
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, strings.ReplaceAll(file, `\`, "/"))
	}
	file = disk.AsStored(file)
	var command *exec.Cmd
	if r.isModule() {
		command = js.Node(cmp.Or(options.Node, "node"), js.Bridge(), nil, file)
	} else {
		command = js.Program(file)
	}
	command.Dir = dir
	return command
}

// start starts a process, and has it describe itself. If it answers with an error, there is no process.
func (r *processes) start(ctx context.Context) (*process, reply, error) {
	command := r.command()
	request := authored.NewObject("op", "describe")
	if r.isModule() {
		if command.Err != nil {
			return nil, reply{}, producer.Transiently(r.plugin.cannotRun(fmt.Errorf("no Node.js: %w", command.Err)))
		}
		request.Set("hooks", js.ImportHooks())
	}
	running, err := js.Start(command)
	if err != nil {
		return nil, reply{}, err
	}
	started := &process{Process: running}
	answer, err := started.ask(ctx, request, func(call *authored.Object) (*authored.Object, error) {
		return nil, r.plugin.fault("a description", "the call "+authored.Describe(call))
	})
	if err != nil || answer.Text("op") != "result" {
		started.Stop()
		return nil, answer, err
	}
	learned := reportOf(answer.Object)
	started.description = descriptionOf(answer.Object)
	started.loaded = learned.remembered
	started.taint = learned.unrecorded
	return started, answer, nil
}

// ask makes one request. If the process ends meanwhile, the reply has its last words, or no frame.
func (p *process) ask(ctx context.Context, request *authored.Object, answer js.Answerer) (reply, error) {
	var lastWords *authored.Object
	last, printed, err := p.Ask(ctx, request, func(call *authored.Object) (*authored.Object, error) {
		if call.Text("op") != "exiting" {
			return answer(call)
		}
		lastWords = call
		return authored.NewObject(), nil
	})
	return reply{Object: cmp.Or(last, lastWords), printed: printed}, err
}

// isCurrent reports whether all that the process has learned is still so in a view.
func (p *process) isCurrent(view *probe.View) bool {
	if view == nil {
		return true
	}
	if !p.holdsIn(view) {
		return false
	}
	if p.loaded == nil {
		return true
	}
	p.remember(view, p.loaded)
	p.loaded = nil
	return p.doubt == nil
}

func (r *processes) describe(ctx context.Context) (reply, error) {
	started, answer, err := r.start(ctx)
	if started != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.startsTainted = started.taint != ""
		r.idle = append(r.idle, started)
	}
	return answer, err
}

func (r *processes) work(ctx context.Context, t task) (reply, error) {
	p, err := r.take(ctx, t)
	if err != nil {
		return reply{}, err
	}
	t.request.Set("remembered", float64(p.received))
	answer, err := p.ask(ctx, t.request, t.answer)
	learned := reportOf(answer.Object)
	// After a failure too, since that is how a dev server comes to watch what the plugin has read.
	if view := t.job.View(); view != nil {
		p.remember(view, learned.remembered)
		p.charge(t.job, learned.own)
	}
	if err != nil {
		return answer, err
	}
	if p.doubt != nil {
		t.job.DoNotCache(p.doubt.Error())
	}
	t.cannotRecord(cmp.Or(p.taint, learned.unrecorded))
	r.release(p, t.part, learned.unrecorded)
	return answer, nil
}

var errOtherIdentity = errors.New("the plugin's identity changed during the build")

// take returns a process for a task. It ends each idle one that it finds to remember something that has changed.
func (r *processes) take(ctx context.Context, t task) (*process, error) {
	view := t.job.View()
	p := r.takeIdle(t.part)
	for p != nil && !p.isCurrent(view) {
		p.Stop()
		p = r.takeIdle(t.part)
	}
	if p == nil {
		var err error
		if p, err = r.startFor(ctx, view); err != nil {
			return nil, err
		}
	}
	if r.plugin.newPart(p.description, t.part.op, t.part.key) != t.part {
		t.job.DoNotCache(errOtherIdentity.Error())
	}
	return p, nil
}

// startFor returns a new process even if the view cannot confirm what it has loaded, since no other would do better.
func (r *processes) startFor(ctx context.Context, view *probe.View) (*process, error) {
	started, answer, err := r.start(ctx)
	if started != nil {
		started.isCurrent(view)
		return started, nil
	}
	r.plugin.noteCode(answer.Object)
	if err == nil {
		err = producer.Transiently(r.plugin.failedToStart(answer.Object))
	}
	return nil, err
}

// takeIdle returns the process that was used last among those that suit a part, or nil.
func (r *processes) takeIdle(asker part) *process {
	r.mu.Lock()
	defer r.mu.Unlock()
	mindsTaint := !asker.vouched && !r.startsTainted && r.taints[asker.name()] < mostTaints
	chosen := -1
	for i, p := range slices.Backward(r.idle) {
		isTainted := p.taint != ""
		if isTainted != mindsTaint {
			chosen = i
			break
		}
		// A part that does not mind takes an untainted process only if there is no other.
		if !mindsTaint && chosen < 0 {
			chosen = i
		}
	}
	if chosen < 0 {
		return nil
	}
	p := r.idle[chosen]
	r.idle = slices.Delete(r.idle, chosen, chosen+1)
	return p
}

// release makes a process idle after a part has used it, and has perhaps done something that cannot be recorded.
func (r *processes) release(p *process, user part, unrecorded string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if p.taint == "" && unrecorded != "" {
		p.taint = unrecorded
		if r.taints == nil {
			r.taints = map[string]int{}
		}
		r.taints[user.name()]++
	}
	r.idle = append(r.idle, p)
}

func (r *processes) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.idle {
		p.Stop()
	}
	r.idle = nil
}
