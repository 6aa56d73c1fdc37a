package js

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/internal/format/transit"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

// frames are the two streams to another program. A frame is a line of JSON, whose member `blobs` lists lengths,
// followed by that many bytes for each. One goroutine may send while another receives.
type frames struct {
	from *bufio.Reader
	to   io.Writer
}

func newFrames(from io.Reader, to io.Writer) frames {
	return frames{from: bufio.NewReaderSize(from, 64<<10), to: to}
}

func (f frames) send(frame *authored.Object) error {
	message := transit.Encode(frame)
	sizes := make([]any, len(message.Blobs))
	for i, blob := range message.Blobs {
		sizes[i] = float64(len(blob))
	}
	// The sizes come first, so that the other side can find them without parsing the whole line.
	line := fmt.Appendf(nil, `{"blobs":%s`, authored.JSON(sizes))
	if len(frame.Names()) > 0 {
		line = append(line, ',')
	}
	line = append(line, message.JSON[len("{"):]...)
	line = append(line, '\n')
	if _, err := f.to.Write(line); err != nil {
		return err
	}
	for _, blob := range message.Blobs {
		if _, err := f.to.Write(blob); err != nil {
			return err
		}
	}
	return nil
}

// errStray reports output that is not a frame.
var errStray = errors.New("text on its standard output, which is for the protocol alone")

func (f frames) receive() (*authored.Object, error) {
	line, err := f.readLine()
	if err != nil {
		return nil, err
	}
	message := transit.Message{JSON: line}
	sizes, err := message.BlobSizes()
	if syntax, ok := errors.AsType[*jsondoc.SyntaxError](err); ok && syntax.Cause == jsondoc.TooDeep {
		return nil, errors.New("a value with " + syntax.Cause)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %.200q", errStray, line)
	}
	for _, size := range sizes {
		if size > packfile.MaxArtifactBytes {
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

// readLine refuses stray text at its first byte, because such text may never end in a line break.
func (f frames) readLine() ([]byte, error) {
	first, err := f.from.Peek(1)
	if err != nil {
		return nil, err
	}
	if first[0] != '{' {
		stray, _ := f.from.Peek(min(f.from.Buffered(), 200))
		stray, _, _ = bytes.Cut(stray, []byte("\n"))
		return nil, fmt.Errorf("%w: %q", errStray, stray)
	}
	return f.from.ReadBytes('\n')
}
