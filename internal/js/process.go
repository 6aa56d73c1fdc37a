package js

import (
	"errors"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// A process speaks frames on its standard streams.
type process struct {
	frames
	command *exec.Cmd
	log     tail
	stop    func()
}

// A tail keeps the end of what a process says on its standard error.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(data []byte) (int, error) {
	const kept = 2000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, data...)
	t.text = t.text[max(0, len(t.text)-kept):]
	return len(data), nil
}

func (t *tail) take() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := strings.Join(strings.Fields(string(t.text)), " ")
	t.text = nil
	return text
}

func start(command *exec.Cmd) (*process, error) {
	p := &process{command: command}
	command.Stderr, command.WaitDelay = &p.log, time.Second
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return nil, err
	}
	p.frames = newFrames(out, in)
	p.stop = sync.OnceFunc(func() {
		_ = command.Process.Kill() // it may have ended by itself
		_ = command.Wait()
	})
	return p, nil
}
