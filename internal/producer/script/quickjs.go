package script

import (
	"context"
	"encoding/base64"
	"errors"
	"strings"

	"modernc.org/quickjs"

	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/pack/authored"
)

// quickJS is the embedded executor. It is part of packcook, so packcook's identity covers it.
type quickJS struct{ memory int64 }

func (quickJS) identity() string { return "quickjs" }
func (quickJS) close()           {}

func (q quickJS) run(ctx context.Context, code string, answer js.Answerer) (last *authored.Object, err error) {
	vm, err := quickjs.NewVM()
	if err != nil {
		return nil, err
	}
	defer vm.Close()
	vm.SetMemoryLimit(uintptr(q.memory))
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	defer context.AfterFunc(ctx, vm.Interrupt)()
	err = vm.RegisterHostFunc("packcookExchange", func(args []any) (any, error) {
		frame, err := decodeArguments(args)
		if err == nil && js.IsLast(frame) {
			last, frame = frame, authored.NewObject()
		} else if err == nil && ctx.Err() == nil {
			frame, err = answer(frame)
		}
		if err != nil {
			abort(err) // the script may catch an exception, but not this
		}
		return encodeAnswer(frame), err
	})
	for _, program := range []string{js.QuickJSHost(), js.Harness(), code} {
		if err == nil && ctx.Err() == nil {
			_, err = vm.Eval(program, quickjs.EvalGlobal)
		}
	}
	for jobs := 1; jobs > 0 && err == nil && last == nil && ctx.Err() == nil; {
		jobs, err = vm.ExecutePendingJobs()
	}
	return outcome(ctx, last, err)
}

func outcome(ctx context.Context, last *authored.Object, err error) (*authored.Object, error) {
	thrown, _ := errors.AsType[*quickjs.Error](err)
	switch message := last.Object("error").Text("message"); {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case message == "out of memory" || message == "null": // with no memory for an error, QuickJS throws null
		return nil, errMemory
	case last != nil:
		return last, nil
	case err == nil:
		return authored.NewObject("op", "stuck"), nil
	case thrown == nil || thrown.Message == "" || thrown.Message == "out of memory":
		return nil, errMemory
	default:
		return authored.NewObject("op", "error", "error", authored.NewObject("name", thrown.Name, "message", thrown.Message, "stack", thrown.Stack)), nil
	}
}

func decodeArguments(args []any) (*authored.Object, error) {
	message := authored.Message{JSON: []byte(authored.As[string](args[0]))}
	for _, text := range args[1:] {
		blob, err := base64.StdEncoding.DecodeString(authored.As[string](text))
		if err != nil {
			return nil, err
		}
		message.Blobs = append(message.Blobs, blob)
	}
	frame, err := message.Decode()
	return authored.As[*authored.Object](frame), err
}

func encodeAnswer(frame *authored.Object) string {
	message := authored.Encode(frame)
	lines := []string{string(message.JSON)}
	for _, blob := range message.Blobs {
		lines = append(lines, base64.StdEncoding.EncodeToString(blob))
	}
	return strings.Join(lines, "\n")
}
