package worker

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/packcook/packcook/internal/codec/protofields"
	"github.com/packcook/packcook/internal/testkit/fixture"
)

// Field numbers of Bazel's worker_protocol.proto.
const (
	requestArguments, requestInputs, requestID, requestSandboxDir = 1, 2, 3, 6
	inputPath, responseExitCode, responseID                       = 1, 1, 3
)

func encodeRequest(id uint64, sandbox, arguments string, inputs ...string) []byte {
	text := func(message []byte, field protowire.Number, value string) []byte {
		return protowire.AppendString(protowire.AppendTag(message, field, protowire.BytesType), value)
	}
	message := text(protowire.AppendVarint(protowire.AppendTag(nil, requestID, protowire.VarintType), id), requestSandboxDir, sandbox)
	for argument := range strings.FieldsSeq(arguments) {
		message = text(message, requestArguments, argument)
	}
	for _, input := range inputs {
		message = text(message, requestInputs, string(text(nil, inputPath, input)))
	}
	return protowire.AppendBytes(nil, message)
}

type response struct {
	status uint64
	output string
}

func exchange(t *testing.T, requests ...[]byte) map[uint64]response {
	var stream bytes.Buffer
	if status := Main(context.Background(), []string{"--persistent_worker"}, bytes.NewReader(bytes.Join(requests, nil)), &stream, io.Discard); status != 0 {
		t.Fatalf("exit status %d", status)
	}
	responses := map[uint64]response{}
	for rest := stream.Bytes(); len(rest) > 0; {
		message, size := protowire.ConsumeBytes(rest)
		numbers, output := map[protowire.Number]uint64{}, ""
		fixture.Check(protofields.Each(message, func(field protowire.Number, number uint64, content []byte) error {
			numbers[field], output = number, output+string(content)
			return nil
		}))
		responses[numbers[responseID]], rest = response{numbers[responseExitCode], output}, rest[size:]
	}
	return responses
}

func TestUndeclaredPathsAreRefused(t *testing.T) {
	sandbox := t.TempDir()
	fixture.Files{
		"a.wav": "a", "a.wav.meta.json": fixture.Sidecar(1, "audio", "audio", nil),
		"b.meta.json": fixture.Sidecar(2, "audio", "audio", fixture.Object{"source": "a.wav"}),
	}.Write(sandbox)
	const sidecar = "cook --target current --declaration a.wav.meta.json --path a.wav.meta.json --file a.wav.meta.json --path a.wav --file a.wav"
	responses := exchange(t,
		encodeRequest(1, sandbox, sidecar+" --out t1 --manifest m1", "a.wav.meta.json", "a.wav"),
		encodeRequest(2, sandbox, sidecar+" --out t2 --manifest m2", "a.wav.meta.json"),
		encodeRequest(3, sandbox, "cook --target current --declaration b.meta.json --path b.meta.json --file b.meta.json --out t3 --manifest m3", "b.meta.json"))
	if responses[1] != (response{}) || len(fixture.Read(filepath.Join(sandbox, "t1"), true)) != 3 {
		t.Errorf("declared inputs: %+v", responses[1])
	}
	if _, err := os.Stat(filepath.Join(sandbox, "m2")); err == nil || responses[2].status != 1 || !strings.Contains(responses[2].output, "a.wav is not a declared input") {
		t.Errorf("an argument that is no input: %+v", responses[2])
	}

	// A file that the content names is there on disk too, but the cook must not see it. That fault fails finalize.
	finalize := exchange(t, encodeRequest(4, sandbox, "finalize --target current --out b --index i --warnings w m1 m3", "m1", "m3"))[4]
	if responses[3].status != 0 || finalize.status != 1 || !strings.Contains(finalize.output, "b.meta.json:") || !strings.Contains(finalize.output, "undeclared read") {
		t.Errorf("an undeclared source: %+v, then %+v", responses[3], finalize)
	}
}
