package script

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/pack/authored"
)

// node is the executor of --js node.
type node struct {
	pool js.Pool
	id   string
}

func newNode(options Options) *node {
	program, identity, _ := js.FindNode(options.Node) // if there is none, starting it says so
	return &node{id: identity, pool: js.Pool{Command: func() *exec.Cmd {
		command := js.Node(program, js.Runner(), []string{"--zero-fill-buffers", fmt.Sprint("--max-old-space-size=", max(options.Memory>>20, 16))}, fmt.Sprint(options.Memory))
		command.Env = []string{"TZ=UTC"}
		return command
	}}}
}

func (n *node) identity() string { return n.id }
func (n *node) close()           { n.pool.Close() }

func (n *node) run(ctx context.Context, code string, answer js.Answerer) (*authored.Object, error) {
	last, _, err := n.pool.Ask(ctx, authored.NewObject("op", "run", "harness", js.Harness(), "code", code), answer)
	if failure, ok := errors.AsType[js.Failure](err); ok && strings.Contains(failure.Error(), "signal: abort") {
		return nil, errMemory // how V8 ends when its heap is full
	}
	return last, err
}
