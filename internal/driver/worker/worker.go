// Package worker runs the actions of the Bazel rules, either one to a process or as a multiplex persistent worker.
//
// An action is one of these steps, and rules/private/actions.bzl writes its arguments:
//
//   - settings copies what all cooks depend on out of packcook.json.
//   - inventory copies the closures of some declarations out of a wide set of inputs, into one file each.
//   - cook makes the files and the manifest of one declaration, from that declaration and its closure.
//   - finalize checks all the manifests together, and writes the index.
//   - assemble makes the shipped folder.
//   - archive, report and receipts describe a finished release.
//
// An action reads only the inputs that it declares, so Bazel's key for it is complete, and it uses no other cache.
// A fault of the content travels in the manifest and fails finalize, so that one run reports them all. Any other
// error fails its own action, which Bazel then does not cache.
package worker

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/driver/worker/persistent"
	"github.com/packcook/packcook/internal/engine/action"
)

// memoBytes bounds the pieces that a worker keeps. Bazel caches only whole cooks, so this memo is all that lets many
// models share the work on one texture.
const memoBytes = 256 << 20

// A worker holds what the actions of one process share. None of it can change an output.
type worker struct {
	memory *action.Budget
	memo   *action.Memo
	// descriptions remembers what each version of a plugin offers, so that only the cooks which need one start it.
	descriptions sync.Map
}

// Main runs `action @FILE`, or serves requests after --persistent_worker. It returns the exit status.
func Main(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	w := &worker{memory: action.NewBudget(config.DefaultMemoryBudget), memo: action.NewMemo(memoBytes, nil)}
	var err error
	if slices.Contains(args, "--persistent_worker") {
		err = w.serve(ctx, stdin, stdout)
	} else {
		err = w.runOnce(ctx, args[len(args)-1], stderr)
	}
	if err != nil {
		fmt.Fprintln(stderr, strings.TrimSpace(err.Error()))
		return 1
	}
	return 0
}

func (w *worker) serve(ctx context.Context, requests io.Reader, responses io.Writer) error {
	context.AfterFunc(ctx, func() { os.Exit(1) }) // A read of the standard input cannot be interrupted.
	return persistent.Serve(requests, responses, func(request *persistent.Request, log io.Writer) error {
		digests := make(map[string]string, len(request.Inputs))
		for file, digest := range request.Inputs {
			digests[unconfigured(file)] = digest
		}
		t := &task{worker: w, disk: &disk{sandbox: request.SandboxDir, digests: digests}, log: log}
		return t.run(ctx, request.Arguments)
	})
}

// runOnce runs the action whose arguments are the lines of a file.
func (w *worker) runOnce(ctx context.Context, flagFile string, log io.Writer) error {
	text, err := os.ReadFile(strings.TrimPrefix(flagFile, "@"))
	if err != nil {
		return err
	}
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	t := &task{worker: w, disk: new(disk), log: log}
	return t.run(ctx, lines)
}
