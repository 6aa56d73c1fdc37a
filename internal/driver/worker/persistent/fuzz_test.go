package persistent

import (
	"bytes"
	"io"
	"sync/atomic"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/packcook/packcook/internal/codec/protofields"
)

func FuzzServe(f *testing.F) {
	input := protofields.AppendBytes(nil, inputPath, []byte("a.png"))
	input = protofields.AppendBytes(input, inputDigest, []byte("digest"))
	request := protofields.AppendBytes(nil, requestArguments, []byte("cook"))
	request = protofields.AppendBytes(request, requestInputs, input)
	numbered := protofields.AppendNumber(request, requestID, 7)
	f.Add(protowire.AppendBytes(protowire.AppendBytes(nil, request), numbered))
	f.Fuzz(func(t *testing.T, stream []byte) {
		var responses bytes.Buffer
		var unanswered atomic.Int64
		_ = Serve(bytes.NewReader(stream), &responses, func(request *Request, log io.Writer) error {
			unanswered.Add(1)
			_, err := io.WriteString(log, request.SandboxDir)
			return err
		})
		for rest := responses.Bytes(); len(rest) > 0; unanswered.Add(-1) {
			_, size := protowire.ConsumeBytes(rest)
			rest = rest[size:]
		}
		if unanswered.Load() != 0 {
			t.Errorf("%d requests have no response", unanswered.Load())
		}
	})
}
