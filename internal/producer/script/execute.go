package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// slowAfter is how long a script may take in the embedded executor before it is told of Node.
const slowAfter = 2 * time.Second

const useNode = "build with --js node, or set \"js\": \"node\" in packcook.json"

var (
	errTimeout = errors.New("time limit")
	errMemory  = errors.New("memory limit")

	// onlyInNode matches the error for a global that only the Node executor has.
	onlyInNode = regexp.MustCompile(`^'?(WebAssembly|Buffer|URL|node:\S+?)'? is not defined`)
)

// execute runs the script, and returns what its build gave.
func (p *Producer) execute(ctx context.Context, r *run) (*authored.Object, error) {
	start := time.Now()
	limited, cancel := context.WithTimeoutCause(ctx, p.options.Timeout, errTimeout)
	defer cancel()
	last, err := p.executor().run(limited, r.bundle.Code, r.answer)
	subject := "the module-load phase"
	if r.definition != nil {
		subject = "the build phase"
	}
	exceeded := func(expected, actual, hint string) error {
		return producer.Transiently(pack.Fault(pack.CodeScriptFailed, subject, expected, actual, hint))
	}
	switch failure, crashed := errors.AsType[js.Failure](err); {
	case errors.Is(err, errTimeout):
		hint := "look for an endless loop, or raise --script-timeout"
		if !p.options.UseNode {
			hint += "; heavy arithmetic is several times faster if you " + useNode
		}
		return nil, exceeded("an end within "+p.options.Timeout.String(), "a time-out", hint)
	case errors.Is(err, errMemory):
		return nil, exceeded("at most "+humanize.IBytes(uint64(p.options.Memory))+" of memory", "a script that ran out of it", "allocate less, or raise --script-memory")
	case crashed:
		return nil, exceeded("a working Node.js", failure.Error(), "install Node.js 20 or later, or build without --js node")
	case err != nil:
		return nil, err
	case last.Text("op") == "stuck":
		return nil, pack.Fault(pack.CodeScriptFailed, subject, "an end", "a promise that never settles", "a script has no timers, and no events to wait for")
	case last.Text("op") == "error":
		r.report(r.bundle.Place(thrown(subject, last.Object("error")), r.trace(last.Object("error").Text("stack"))))
		return nil, nil
	}
	if taken := time.Since(start); taken > slowAfter && !p.options.UseNode {
		r.Notice(pack.Fault(pack.CodeScriptSlow, "the script", "a quick build", fmt.Sprintf("%.0f seconds in the embedded executor", taken.Seconds()), "heavy arithmetic is several times faster if you "+useNode).AsWarning())
	}
	if outputs := last.Get("outputs"); r.definition != nil && authored.As[*authored.Object](outputs) == nil {
		return nil, pack.Fault(pack.CodeOutputInvalid, "the result of build", "an object of assets by source key", authored.Describe(outputs), "return ok({ key: asset })")
	}
	return last.Object("outputs"), nil
}

// thrown words a JavaScript error. One of the engine's structured errors keeps its code and its words.
func thrown(subject string, fields *authored.Object) *pack.Diagnostic {
	if code := fields.Text("code"); code != "" && fields.Text("expected") != "" {
		actual := cmp.Or(fields.Text("actual"), fields.Text("detail"), fields.Text("message"), "something else")
		return pack.Fault(pack.Code(code), subject, fields.Text("expected"), actual, cmp.Or(fields.Text("hint"), "correct the script"))
	}
	hint, message := "correct the code at this position", fields.Text("message")
	if onlyInNode.MatchString(message) {
		hint = "the script needs Node: " + useNode
	} else if strings.HasSuffix(message, "is not defined") {
		hint += "; a script has no process, network or timers"
	}
	return pack.Fault(pack.CodeScriptFailed, subject, "no error", strings.TrimPrefix(fields.Text("name")+": "+message, ": "), hint)
}

// answer serves the harness's calls.
func (r *run) answer(call *authored.Object) (*authored.Object, error) {
	reply := authored.NewObject()
	switch call.Text("op") {
	case "define":
		return r.define(call.Object("definition")), nil
	case "print":
		line := &pack.Diagnostic{Code: pack.CodeConsole, Severity: pack.Info, Message: strings.Clone(call.Text("text"))}
		if r.Checker.Takes(pack.Info) {
			r.report(r.bundle.Place(line, r.trace(call.Text("stack"))))
		}
	case "derive":
		id, isID := authored.GUID(call.Get("packageId"))
		if guid, valid := pack.Derive(id, call.Text("sourceKey")); isID && valid {
			r.Derived(guid, id)
			reply.Set("guid", authored.GUIDBytes(guid))
		}
		reply.Set("expected", "a packageId and "+pack.SourceKeyForm)
	case "read":
		guid, ok := authored.GUID(call.Get("guid"))
		if reply.Set("text", authored.Describe(call.Get("guid"))); !ok {
			break
		}
		reply.Set("text", guid)
		r.read[guid] = true
		asset, err := r.ReadAsset(guid)
		return found(reply, "asset", asset, err)
	case "file":
		data, err := r.bundle.ReadFile(call.Text("path"))
		return found(reply, "data", authored.Binary{Class: authored.Uint8, Data: data}, err)
	}
	return reply, nil
}

// found adds what was read to a reply, unless it is absent.
func found(reply *authored.Object, name string, value any, err error) (*authored.Object, error) {
	if err == nil {
		reply.Set(name, value)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return reply, nil
}
