package js

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// A process speaks frames: a line of JSON, then the bytes of the blobs whose lengths it lists.
type process struct {
	command *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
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
	p.in, p.out = in, bufio.NewReaderSize(out, 64<<10)
	p.stop = sync.OnceFunc(func() {
		_ = command.Process.Kill() // it may have ended by itself
		_ = command.Wait()
	})
	return p, nil
}

func (p *process) send(frame *authored.Object) error {
	message := authored.Encode(frame)
	sizes := make([]any, len(message.Blobs))
	for i, blob := range message.Blobs {
		sizes[i] = float64(len(blob))
	}
	line := fmt.Appendf(nil, `{"blobs":%s`, authored.JSON(sizes))
	if len(frame.Names()) > 0 {
		line = append(line, ',')
	}
	_, err := p.in.Write(append(append(line, message.JSON[1:]...), '\n'))
	for i := 0; i < len(message.Blobs) && err == nil; i++ {
		_, err = p.in.Write(message.Blobs[i])
	}
	return err
}

// errStray reports output that is not a frame.
var errStray = errors.New("text on its standard output, which is for the protocol alone")

func (p *process) receive() (*authored.Object, error) {
	if first, err := p.out.Peek(1); err != nil {
		return nil, err
	} else if first[0] != '{' {
		stray, _ := p.out.Peek(min(p.out.Buffered(), 200))
		stray, _, _ = bytes.Cut(stray, []byte("\n"))
		return nil, fmt.Errorf("%w: %q", errStray, stray)
	}
	line, err := p.out.ReadBytes('\n')
	if err != nil {
		return nil, err
	}
	message := authored.Message{JSON: line}
	sizes, err := message.BlobSizes()
	if err != nil {
		return nil, fmt.Errorf("%w: %.200q", errStray, line)
	}
	for _, size := range sizes {
		if size > pack.MaxArtifactBytes {
			return nil, fmt.Errorf("a blob of %d bytes, past the limit of 4 GiB", size)
		}
		blob := make([]byte, size)
		if _, err := io.ReadFull(p.out, blob); err != nil {
			return nil, err
		}
		message.Blobs = append(message.Blobs, blob)
	}
	frame, err := message.Decode()
	return authored.As[*authored.Object](frame), err
}
