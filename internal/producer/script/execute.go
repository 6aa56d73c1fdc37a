package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

// An executor runs bundles under the harness. It is safe for concurrent use.
type executor interface {
	// run passes each call of the harness to answer, on the caller's goroutine, until no JavaScript is left to run.
	// As soon as ctx ends, it returns the cause. Any other error is errMemory, a js.Failure, or one from answer.
	run(ctx context.Context, code string, answer js.Answerer) error
	// identity tells apart executors that might give different results.
	identity() string
	close()
}

var (
	errTimeout = errors.New("the script reached its time limit")
	errMemory  = errors.New("the script reached its memory limit")
)

// slowAfter is how long a script may run in the embedded executor before its author is told of Node.
const slowAfter = 2 * time.Second

const (
	useNode    = `build with --js node, or set "js": "node" in packcook.json`
	nodeIsFast = "heavy arithmetic is several times faster if you " + useNode
)

// execute runs the script, and returns what its build gave. It reports an error that the script threw, and then
// returns nothing.
func (r *run) execute(ctx context.Context, executor executor) (*authored.Object, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r.clock = startStopwatch(r.options.Timeout, func() { stop(errTimeout) })
	err := executor.run(ctx, r.bundle.Code, r.answer)
	taken := r.clock.pause()
	if err != nil {
		return nil, r.interruption(err)
	}

	if r.outcome == nil {
		const hint = "a script has no timers, and no events to wait for"
		return nil, pack.Fault(diag.ScriptFailed, r.phase(), "an end", "a promise that never settles", hint).
			Saying("%s waits for a promise that never settles", r.phase())
	}
	if thrown := r.outcome.Object("error"); thrown != nil {
		r.reportInScript(r.bundle.PlaceByStack(r.describeThrown(thrown), thrown.Text("stack")))
		return nil, nil
	}
	if taken > slowAfter && !r.options.UseNode {
		actual := fmt.Sprintf("%.0f seconds in the embedded executor", taken.Seconds())
		slow := pack.Fault(diag.ScriptSlow, "the script", "a quick build", actual, nodeIsFast)
		r.Notice(slow.Saying("the script took %s", actual).AsWarning())
	}
	outputs := r.outcome.Object("outputs")
	if r.definition != nil && outputs == nil {
		return nil, pack.Fault(diag.OutputInvalid, "the result of build", "an object of assets by source key",
			authored.Describe(r.outcome.Get("outputs")), "return ok({ key: asset })")
	}
	return outputs, nil
}

// phase names the part of the script that is running, as the engine's own errors do.
func (r *run) phase() string {
	if r.definition == nil {
		return "the module-load phase"
	}
	return "the build phase"
}

// interruption words an error that ended the executor's run. A limit or a crash says more about the machine and the
// options than about the script, so it is transient and never cached.
func (r *run) interruption(err error) error {
	var fault *pack.Diagnostic
	failure, crashed := errors.AsType[js.Failure](err)
	switch {
	case strings.HasSuffix(err.Error(), jsondoc.TooDeep): // From Node, this comes as the text of a Failure.
		return pack.Fault(diag.OutputInvalid, r.phase(), "a flatter value", jsondoc.TooDeep, "flatten the value").
			Saying("%s gave a value with %s", r.phase(), jsondoc.TooDeep)
	case errors.Is(err, errTimeout):
		hint := "look for an endless loop, or raise --script-timeout"
		if !r.options.UseNode {
			hint += "; " + nodeIsFast
		}
		limit := r.options.Timeout.String()
		fault = pack.Fault(diag.ScriptFailed, r.phase(), "an end within "+limit, "a time-out", hint).
			Saying("%s did not end within the time-out of %s", r.phase(), limit)
	case errors.Is(err, errMemory):
		const hint = "allocate and return less, or raise --script-memory"
		limit := humanize.IBytes(uint64(r.options.Memory)) + " of memory"
		fault = pack.Fault(diag.ScriptFailed, r.phase(), "at most "+limit, "a script that ran out of it", hint).
			Saying("%s needs more than the limit of %s", r.phase(), limit)
	case crashed:
		const hint = "install Node.js 20 or later, or build without --js node"
		fault = pack.Fault(diag.ScriptFailed, r.phase(), "a working Node.js", failure.Error(), hint).
			Saying("Node.js failed in %s: %v", r.phase(), failure)
	default:
		return err
	}
	return producer.Transiently(fault)
}

// onlyInNode matches the error for a global or a module that only the Node executor has.
var onlyInNode = regexp.MustCompile(`^'?(WebAssembly|Buffer|URL|node:\S+?)'? is not defined`)

// describeThrown words a JavaScript error. One of the engine's structured errors keeps its code and its fields.
func (r *run) describeThrown(thrown *authored.Object) *pack.Diagnostic {
	message := thrown.Text("message")
	if thrown.Text("code") != "" && thrown.Text("expected") != "" {
		actual := cmp.Or(thrown.Text("actual"), thrown.Text("detail"), message, "something else")
		hint := cmp.Or(thrown.Text("hint"), "correct the script")
		return pack.Fault(pack.Code(thrown.Text("code")), r.phase(), thrown.Text("expected"), actual, hint)
	}
	hint := "correct the code at this position"
	if onlyInNode.MatchString(message) {
		hint = "the script needs Node: " + useNode
	} else if strings.HasSuffix(message, "is not defined") {
		hint += "; a script has no process, network, timers or Intl"
	}
	actual := strings.TrimPrefix(thrown.Text("name")+": "+message, ": ")
	return pack.Fault(diag.ScriptFailed, r.phase(), "no error", actual, hint).
		Saying("%s threw %s", r.phase(), actual)
}
