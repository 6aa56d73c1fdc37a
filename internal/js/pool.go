package js

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"syscall"

	"github.com/packcook/packcook/pack/authored"
)

// An Answerer replies to a call that a program makes while it works. An error ends the conversation.
type Answerer func(call *authored.Object) (*authored.Object, error)

// IsLast reports whether a frame ends a conversation.
func IsLast(frame *authored.Object) bool {
	op := frame.Text("op")
	return op == "result" || op == "error" || op == "stuck"
}

// A Failure is the process's own: it crashed, or broke the protocol.
type Failure struct{ error }

// A Pool keeps processes alive between requests. Each serves one at a time, so
// one that crashes or hangs harms no other. The zero Pool needs only Command.
type Pool struct {
	Command func() *exec.Cmd

	mu   sync.Mutex
	idle []*process
}

// Node returns the command that runs one of this package's modules.
func Node(node, program string, options []string, args ...string) *exec.Cmd {
	return exec.Command(node, append(append(options, "--no-warnings", "--input-type=module", "--eval", program, "--"), args...)...)
}

// Ask sends a request, answers calls, and returns the last frame with what the
// process printed. The error is a Failure, the answerer's own, or the context's cause.
func (pool *Pool) Ask(ctx context.Context, request *authored.Object, answer Answerer) (last *authored.Object, printed string, err error) {
	p, err := pool.take()
	if err != nil {
		return nil, "", Failure{err}
	}
	watching := context.AfterFunc(ctx, p.stop)
	last, err = converse(p.exchange, request, answer)
	if watching() && err == nil {
		printed = p.log.take()
		pool.mu.Lock()
		defer pool.mu.Unlock()
		pool.idle = append(pool.idle, p)
		return last, printed, nil
	}
	p.stop()
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if failure, ok := errors.AsType[Failure](err); ok && isHangUp(failure.error) {
		err = Failure{fmt.Errorf("its process ended (%s): %s", p.command.ProcessState, p.log.take())}
	}
	return nil, p.log.take(), err
}

func isHangUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.EPIPE)
}

func (p *process) exchange(frame *authored.Object) (*authored.Object, error) {
	if err := p.send(frame); err != nil {
		return nil, err
	}
	return p.receive()
}

func (pool *Pool) take() (*process, error) {
	pool.mu.Lock()
	if last := len(pool.idle) - 1; last >= 0 {
		defer pool.mu.Unlock()
		p := pool.idle[last]
		pool.idle = pool.idle[:last]
		return p, nil
	}
	pool.mu.Unlock()
	return start(pool.Command())
}

// Close ends the idle processes.
func (pool *Pool) Close() {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	for _, p := range pool.idle {
		p.stop()
	}
	pool.idle = nil
}
