package worker

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/packcook/packcook/internal/protofields"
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

type request struct {
	arguments  []string
	inputs     map[string]string // digests by path
	id         uint64
	sandboxDir string
}

// readRequest reads one length-prefixed WorkRequest.
func readRequest(stream *bufio.Reader) (*request, error) {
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
	r := &request{inputs: map[string]string{}}
	return r, protofields.Each(message, func(field protowire.Number, number uint64, content []byte) error {
		switch field {
		case requestArguments:
			r.arguments = append(r.arguments, string(content))
		case requestID:
			r.id = number
		case requestSandboxDir:
			r.sandboxDir = string(content)
		case requestInputs:
			input := map[protowire.Number]string{}
			err := protofields.Each(content, func(field protowire.Number, _ uint64, content []byte) error {
				input[field] = string(content)
				return nil
			})
			r.inputs[input[inputPath]] = input[inputDigest]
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
