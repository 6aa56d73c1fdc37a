package script

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"

	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/pack/authored"
)

// node is the executor of --js node. Each of its processes runs one script at a time, and is kept for the next.
// internal/js/src/script/runner.ts tells how it keeps them apart.
type node struct {
	pool    js.Pool
	version string
}

// minHeapMiB is about the least heap with which Node starts.
const minHeapMiB = 16

func newNode(options Options) *node {
	// If there is no Node, the first script fails to start it, and that error names the script.
	version, _ := js.NodeVersion(options.Node, "")
	// A build may run no script.
	program := sync.OnceValue(func() string { return js.FindNode(options.Node, version) })
	newCommand := func() *exec.Cmd {
		heapLimit := fmt.Sprint("--max-old-space-size=", max(options.Memory>>20, minHeapMiB))
		flags := []string{"--zero-fill-buffers", heapLimit}
		command := js.Node(program(), js.Runner(), flags, fmt.Sprint(options.Memory), js.Runner())
		command.Env = []string{"TZ=UTC"}
		return command
	}
	return &node{version: "node " + version, pool: js.Pool{Command: newCommand}}
}

func (n *node) identity() string { return n.version }
func (n *node) close()           { n.pool.Close() }

func (n *node) run(ctx context.Context, code string, answer js.Answerer) error {
	answerRunner := func(call *authored.Object) (*authored.Object, error) {
		if call.Text("op") == "harness" { // Each of the runner's threads asks once.
			return authored.NewObject("code", js.Harness()), nil
		}
		return answer(call)
	}
	_, _, err := n.pool.Ask(ctx, authored.NewObject("op", "run", "code", code), answerRunner)
	failure, crashed := errors.AsType[js.Failure](err)
	if crashed && strings.Contains(failure.Error(), "signal: abort") {
		return errMemory // V8 aborts when its heap is full, and the runner does the same for typed arrays.
	}
	return err
}
