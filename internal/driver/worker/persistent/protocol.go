// Package persistent speaks the protocol of Bazel's multiplex workers.
package persistent

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/packcook/packcook/internal/codec/protofields"
)

// Field numbers of Bazel's worker_protocol.proto.
const (
	requestArguments  = 1
	requestInputs     = 2
	requestID         = 3
	requestSandboxDir = 6
	inputPath         = 1
	inputDigest       = 2
	responseExitCode  = 1
	responseOutput    = 2
	responseID        = 3
)

const maxRequestBytes = 1 << 30

// A Request is one action.
type Request struct {
	Arguments []string
	Inputs    map[string]string // digests by path
	// SandboxDir is what its paths are relative to.
	SandboxDir string
	id         uint64
}

// Serve answers requests, each on its own goroutine, until Bazel closes the input. Bazel shows the log and the error.
func Serve(input io.Reader, responses io.Writer, run func(request *Request, log io.Writer) error) error {
	var running sync.WaitGroup
	defer running.Wait()
	var writing sync.Mutex
	for requests := bufio.NewReader(input); ; {
		request, err := readRequest(requests)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		running.Go(func() {
			var log strings.Builder
			status := 0
			if err := run(request, &log); err != nil {
				fmt.Fprintln(&log, strings.TrimSpace(err.Error()))
				status = 1
			}
			writing.Lock()
			defer writing.Unlock()
			_, _ = responses.Write(encodeResponse(request.id, status, log.String())) // if Bazel is gone, the next read ends the loop
		})
	}
}

// readRequest reads one length-prefixed WorkRequest.
func readRequest(stream *bufio.Reader) (*Request, error) {
	size, err := binary.ReadUvarint(stream)
	if err != nil {
		return nil, err
	}
	if size > maxRequestBytes {
		return nil, fmt.Errorf("a work request of %d bytes, past the limit of %d", size, maxRequestBytes)
	}
	message := make([]byte, size)
	if _, err := io.ReadFull(stream, message); err != nil {
		return nil, fmt.Errorf("a work request that is cut short: %v", err) //nolint:errorlint // io.EOF would mean a clean end
	}
	r := &Request{Inputs: map[string]string{}}
	return r, protofields.Each(message, func(field protowire.Number, number uint64, content []byte) error {
		switch field {
		case requestArguments:
			r.Arguments = append(r.Arguments, string(content))
		case requestID:
			r.id = number
		case requestSandboxDir:
			r.SandboxDir = string(content)
		case requestInputs:
			input := map[protowire.Number]string{}
			err := protofields.Each(content, func(field protowire.Number, _ uint64, content []byte) error {
				input[field] = string(content)
				return nil
			})
			r.Inputs[input[inputPath]] = input[inputDigest]
			return err
		}
		return nil
	})
}

// encodeResponse returns one length-prefixed WorkResponse.
func encodeResponse(id uint64, exitCode int, output string) []byte {
	message := protofields.AppendNumber(nil, responseExitCode, uint64(exitCode))
	message = protofields.AppendBytes(message, responseOutput, []byte(strings.ToValidUTF8(output, "\uFFFD")))
	message = protofields.AppendNumber(message, responseID, id)
	return protowire.AppendBytes(nil, message)
}
