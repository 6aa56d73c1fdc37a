// Package worker runs the actions of the Bazel rules, one per process or as a
// multiplex persistent worker. Either way an action reads only what it declares.
package worker

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/packcook/packcook/cook"
)

// Main runs `action @FILE`, or serves requests after --persistent_worker. It returns the exit status.
func Main(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	common := &shared{producers: cook.NewProducers(cook.Options{})}
	var err error
	if slices.Contains(args, "--persistent_worker") {
		context.AfterFunc(ctx, func() { os.Exit(1) }) // a read of stdin cannot be interrupted
		err = serve(ctx, common, bufio.NewReader(stdin), stdout)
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

// serve answers requests, each on its own goroutine, until Bazel closes the input.
func serve(ctx context.Context, common *shared, requests *bufio.Reader, responses io.Writer) error {
	var running sync.WaitGroup
	defer running.Wait()
	var writing sync.Mutex
	for {
		request, err := readRequest(requests)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		running.Go(func() {
			var log strings.Builder
			status := 0
			a := &action{shared: common, sandbox: request.sandboxDir, declared: request.inputs, log: &log}
			if err := a.run(ctx, request.arguments); err != nil {
				log.WriteString(err.Error())
				status = 1
			}
			writing.Lock()
			defer writing.Unlock()
			_, _ = responses.Write(encodeResponse(request.id, status, log.String())) // if Bazel is gone, the next read ends the loop
		})
	}
}
