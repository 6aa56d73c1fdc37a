package js

import (
	"context"
	"os/exec"
	"sync"

	"github.com/packcook/packcook/pack/authored"
)

// A Pool keeps processes of one program alive between requests. Each serves one request at a time, so one that
// crashes or hangs harms no other. A Pool needs only its Command, and is safe for concurrent use.
type Pool struct {
	Command func() *exec.Cmd

	mu   sync.Mutex
	idle []*Process
}

// Ask is Process.Ask on an idle process, or else on a new one.
func (pool *Pool) Ask(
	ctx context.Context, request *authored.Object, answer Answerer,
) (last *authored.Object, printed string, err error) {
	process := pool.take()
	if process == nil {
		process, err = Start(pool.Command())
		if err != nil {
			return nil, "", err
		}
	}
	last, printed, err = process.Ask(ctx, request, answer)
	if err == nil {
		pool.put(process)
	}
	return last, printed, err
}

// take returns the process that was used last, whose code is the warmest, or nil if none is idle.
func (pool *Pool) take() *Process {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	last := len(pool.idle) - 1
	if last < 0 {
		return nil
	}
	process := pool.idle[last]
	pool.idle = pool.idle[:last]
	return process
}

func (pool *Pool) put(process *Process) {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	pool.idle = append(pool.idle, process)
}

// Close ends the idle processes.
func (pool *Pool) Close() {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	for _, process := range pool.idle {
		process.Stop()
	}
	pool.idle = nil
}
