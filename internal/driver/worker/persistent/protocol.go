// Package persistent speaks the protocol of Bazel's multiplex workers.
//
// Bazel writes WorkRequests to a worker's standard input, and reads WorkResponses from its standard output. Each is a
// protocol buffer with its length before it. Many requests run at once, and a response names its request by id.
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
	// Inputs has Bazel's digest of each input, by its path.
	Inputs map[string]string
	// SandboxDir is what the paths are relative to. It is empty if there is no sandbox.
	SandboxDir string

	id uint64
}

// A Handler runs one action. Bazel shows the user what it writes to log, and then its error.
type Handler func(request *Request, log io.Writer) error

// Serve answers requests, each on its own goroutine, until Bazel closes the input.
func Serve(input io.Reader, responses io.Writer, handle Handler) error {
	var running sync.WaitGroup
	defer running.Wait()
	var writing sync.Mutex
	requests := bufio.NewReader(input)
	for {
		request, err := readRequest(requests)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		running.Go(func() {
			response := respond(request, handle)
			writing.Lock()
			defer writing.Unlock()
			_, _ = responses.Write(response) // If Bazel is gone, the next read ends the loop.
		})
	}
}

// respond runs a request, and returns its encoded response.
func respond(request *Request, handle Handler) []byte {
	var log strings.Builder
	exitCode := 0
	if err := handle(request, &log); err != nil {
		fmt.Fprintln(&log, strings.TrimSpace(err.Error()))
		exitCode = 1
	}
	return encodeResponse(request.id, exitCode, log.String())
}

// readRequest reads one length-prefixed WorkRequest.
func readRequest(stream *bufio.Reader) (*Request, error) {
	size, err := binary.ReadUvarint(stream)
	if err != nil {
		return nil, err
	}
	if size > maxRequestBytes {
		return nil, fmt.Errorf("a work request of %d bytes is past the limit of %d", size, maxRequestBytes)
	}
	message := make([]byte, size)
	if _, err := io.ReadFull(stream, message); err != nil {
		// The error is not wrapped, because Serve takes io.EOF for a clean end.
		return nil, errors.New("a work request is cut short: " + err.Error())
	}
	return decodeRequest(message)
}

func decodeRequest(message []byte) (*Request, error) {
	r := &Request{Inputs: map[string]string{}}
	err := protofields.Each(message, func(field protowire.Number, number uint64, content []byte) error {
		switch field {
		case requestArguments:
			r.Arguments = append(r.Arguments, string(content))
		case requestID:
			r.id = number
		case requestSandboxDir:
			r.SandboxDir = string(content)
		case requestInputs:
			return r.addInput(content)
		}
		return nil
	})
	return r, err
}

func (r *Request) addInput(message []byte) error {
	var path, digest string
	err := protofields.Each(message, func(field protowire.Number, _ uint64, content []byte) error {
		switch field {
		case inputPath:
			path = string(content)
		case inputDigest:
			digest = string(content)
		}
		return nil
	})
	r.Inputs[path] = digest
	return err
}

// encodeResponse returns one length-prefixed WorkResponse.
func encodeResponse(id uint64, exitCode int, output string) []byte {
	message := protofields.AppendNumber(nil, responseExitCode, uint64(exitCode))
	message = protofields.AppendBytes(message, responseOutput, []byte(strings.ToValidUTF8(output, "\uFFFD")))
	message = protofields.AppendNumber(message, responseID, id)
	return protowire.AppendBytes(nil, message)
}
