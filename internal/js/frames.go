package js

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// frames are each a line of JSON, then the bytes of the blobs whose lengths it lists.
type frames struct {
	from *bufio.Reader
	to   io.Writer
}

func newFrames(from io.Reader, to io.Writer) frames {
	return frames{bufio.NewReaderSize(from, 64<<10), to}
}

func (f frames) send(frame *authored.Object) error {
	message := authored.Encode(frame)
	sizes := make([]any, len(message.Blobs))
	for i, blob := range message.Blobs {
		sizes[i] = float64(len(blob))
	}
	line := fmt.Appendf(nil, `{"blobs":%s`, authored.JSON(sizes))
	if len(frame.Names()) > 0 {
		line = append(line, ',')
	}
	_, err := f.to.Write(append(append(line, message.JSON[1:]...), '\n'))
	for i := 0; i < len(message.Blobs) && err == nil; i++ {
		_, err = f.to.Write(message.Blobs[i])
	}
	return err
}

// errStray reports output that is not a frame.
var errStray = errors.New("text on its standard output, which is for the protocol alone")

func (f frames) receive() (*authored.Object, error) {
	if first, err := f.from.Peek(1); err != nil {
		return nil, err
	} else if first[0] != '{' {
		stray, _ := f.from.Peek(min(f.from.Buffered(), 200))
		stray, _, _ = bytes.Cut(stray, []byte("\n"))
		return nil, fmt.Errorf("%w: %q", errStray, stray)
	}
	line, err := f.from.ReadBytes('\n')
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
		if _, err := io.ReadFull(f.from, blob); err != nil {
			return nil, err
		}
		message.Blobs = append(message.Blobs, blob)
	}
	frame, err := message.Decode()
	return authored.As[*authored.Object](frame), err
}

// converse sends a request, and answers calls until the last frame. An error of the exchange is a Failure.
func converse(exchange func(*authored.Object) (*authored.Object, error), frame *authored.Object, answer Answerer) (_ *authored.Object, err error) {
	for {
		if frame, err = exchange(frame); err != nil {
			return nil, Failure{err}
		} else if IsLast(frame) {
			return frame, nil
		}
		if frame, err = answer(frame); err != nil {
			return nil, err
		}
	}
}
