package js

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/packcook/packcook/pack/authored"
)

// A Process is a running program that speaks frames on its standard streams. It holds one conversation at a time.
type Process struct {
	frames  frames
	command *exec.Cmd
	stderr  tail
	stopped sync.Once
}

// Start runs a command whose standard streams are not set. The error is a Failure.
func Start(command *exec.Cmd) (*Process, error) {
	p := &Process{command: command}
	command.Stderr = &p.stderr
	command.WaitDelay = time.Second // A child of the process may keep its streams open.
	stdin, stdinErr := command.StdinPipe()
	stdout, stdoutErr := command.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr, command.Start()); err != nil {
		return nil, Failure{error: err}
	}
	p.frames = newFrames(stdout, stdin)
	return p, nil
}

// Ask sends a request, answers calls, and returns the last frame with what the process printed.
// The error is a Failure, the answerer's own, or the context's cause. After an error, the process has ended.
func (p *Process) Ask(
	ctx context.Context, request *authored.Object, answer Answerer,
) (last *authored.Object, printed string, err error) {
	stopWatching := context.AfterFunc(ctx, p.Stop)
	last, err = converse(p.exchange, request, answer)
	if stopWatching() && err == nil {
		return last, p.stderr.take(), nil
	}
	p.Stop()
	printed = p.stderr.take()
	if ctx.Err() != nil {
		return nil, printed, context.Cause(ctx)
	}
	if failure, ok := errors.AsType[Failure](err); ok && isHangUp(failure.error) {
		return nil, "", Failure{error: fmt.Errorf("its process ended (%s): %s", p.command.ProcessState, printed)}
	}
	return nil, printed, err
}

func (p *Process) exchange(frame *authored.Object) (*authored.Object, error) {
	if err := p.frames.send(frame); err != nil {
		return nil, err
	}
	return p.frames.receive()
}

func isHangUp(err error) bool {
	// Each system has its own error for a write to a pipe whose reader has gone, and nothing else fails one.
	failed, isOfPipe := errors.AsType[*fs.PathError](err)
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || isOfPipe && failed.Op == "write"
}

// Stop ends the process, and waits for that. It may be called more than once, and during Ask.
func (p *Process) Stop() {
	p.stopped.Do(func() {
		_ = p.command.Process.Kill() // It may have ended by itself.
		_ = p.command.Wait()         // Ask reports how it ended, if that matters.
	})
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(data []byte) (int, error) {
	const keptBytes = 2000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, data...)
	t.text = t.text[max(0, len(t.text)-keptBytes):]
	return len(data), nil
}

// take empties the tail, and returns its words on one line.
func (t *tail) take() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := strings.Join(strings.Fields(string(t.text)), " ")
	t.text = nil
	return text
}
