// Package worker runs the actions of the Bazel rules, one per process or as a
// multiplex persistent worker. Either way an action reads only what it declares.
package worker

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/driver/worker/persistent"
	engine "github.com/packcook/packcook/internal/engine/action"
)

// Main runs `action @FILE`, or serves requests after --persistent_worker. It returns the exit status.
func Main(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	common := &shared{memory: engine.NewBudget(config.DefaultMemoryBudget), memo: engine.NewMemo(memoBytes, nil)}
	var err error
	if slices.Contains(args, "--persistent_worker") {
		context.AfterFunc(ctx, func() { os.Exit(1) }) // a read of stdin cannot be interrupted
		err = persistent.Serve(stdin, stdout, func(request *persistent.Request, log io.Writer) error {
			a := &action{shared: common, sandbox: request.SandboxDir, declared: make(map[string]string, len(request.Inputs)), log: log}
			for file, digest := range request.Inputs {
				a.declared[unconfigured(file)] = digest
			}
			return a.run(ctx, request.Arguments)
		})
	} else {
		err = runOnce(ctx, common, args[len(args)-1], stderr)
	}
	if err != nil {
		fmt.Fprintln(stderr, strings.TrimSpace(err.Error()))
		return 1
	}
	return 0
}

func runOnce(ctx context.Context, common *shared, flagFile string, stderr io.Writer) error {
	text, err := os.ReadFile(strings.TrimPrefix(flagFile, "@"))
	if err != nil {
		return err
	}
	a := &action{shared: common, log: stderr}
	return a.run(ctx, strings.Split(strings.TrimSuffix(string(text), "\n"), "\n"))
}
