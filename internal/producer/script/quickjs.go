package script

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"modernc.org/quickjs"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/format/transit"
	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/pack/authored"
)

// quickJS is the embedded executor. Each script has a virtual machine of its own.
type quickJS struct{ memory int64 }

// identity is constant, because QuickJS is part of packcook, whose own identity is in every key.
func (quickJS) identity() string { return "quickjs" }
func (quickJS) close()           {}

// run gives the machine a goroutine of its own. Some of QuickJS's built-in functions cannot be interrupted, and the
// caller must not wait for one of those once ctx has ended.
func (q quickJS) run(ctx context.Context, code string, answer js.Answerer) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	m := &machine{calls: make(chan *authored.Object), replies: make(chan *authored.Object, 1), stop: stop}
	ended := make(chan error, 1)
	go func() { ended <- m.evaluate(ctx, code, q.memory) }()
	for {
		select {
		case call := <-m.calls:
			if thrown := call.Object("error"); thrown != nil && isOutOfMemory(thrown.Text("message")) {
				return errMemory
			}
			reply, err := answer(call)
			if err != nil {
				return err
			}
			m.replies <- reply
		case err := <-ended:
			if err == nil || ctx.Err() != nil {
				return context.Cause(ctx)
			}
			return finishUncaught(err, answer)
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// isOutOfMemory tests the message of an exception. With no memory left even for an error, QuickJS throws null.
func isOutOfMemory(message string) bool { return message == "out of memory" || message == "null" }

// finishUncaught makes the harness's last call for it, after an error that it could not catch, such as one of syntax.
func finishUncaught(err error, answer js.Answerer) error {
	thrown, isThrown := errors.AsType[*quickjs.Error](err)
	if !isThrown || thrown.Message == "" || isOutOfMemory(thrown.Message) {
		return errMemory
	}
	fields := authored.NewObject("name", thrown.Name, "message", thrown.Message, "stack", thrown.Stack)
	_, err = answer(authored.NewObject("op", "finish", "error", fields))
	return err
}

// A machine is one run of QuickJS. It sends the harness's calls on one channel, and takes the replies from another.
type machine struct {
	calls   chan *authored.Object
	replies chan *authored.Object
	// stop ends the run with an error. The script may catch an exception, but not this.
	stop context.CancelCauseFunc
}

// evaluate runs the harness and the bundle, and then every promise job that they queue.
func (m *machine) evaluate(ctx context.Context, code string, memory int64) error {
	defer func() {
		if cause := recover(); cause != nil {
			m.stop(producer.Transiently(fmt.Errorf("QuickJS crashed: %v\n%s", cause, debug.Stack())))
		}
	}()
	vm, err := quickjs.NewVM()
	if err != nil {
		return err
	}
	defer vm.Close()
	vm.SetMemoryLimit(uintptr(memory))
	release := haltWhenDone(ctx, vm)
	defer release()

	exchange := func(args []any) (any, error) { return m.exchange(ctx, args) }
	if err := vm.RegisterHostFunc("packcookExchange", exchange); err != nil {
		return err
	}
	if err := loadHarness(vm, memory); err != nil {
		return err
	}
	if _, err := vm.Eval(code, quickjs.EvalGlobal); err != nil {
		return err
	}
	for ctx.Err() == nil {
		if jobs, err := vm.ExecutePendingJobs(); jobs == 0 || err != nil {
			return err
		}
	}
	return nil
}

// harnessBytecode is compiled once, since compiling the harness takes longer than running most scripts.
var harnessBytecode = sync.OnceValues(func() ([]byte, error) {
	vm, err := quickjs.NewVM()
	if err != nil {
		return nil, err
	}
	defer vm.Close()
	// Both stay on line 1, where a bundle has no code of the script's.
	program := strings.TrimSpace(js.QuickJSHost()) + js.Harness()
	return vm.Compile(program, quickjs.EvalGlobal)
})

func loadHarness(vm *quickjs.VM, memory int64) error {
	bytecode, err := harnessBytecode()
	if err != nil {
		return err
	}
	if _, err := vm.Eval(fmt.Sprint("globalThis.packcookMemory = ", memory), quickjs.EvalGlobal); err != nil {
		return err
	}
	_, err = vm.EvalBytecode(bytecode)
	return err
}

// haltWhenDone stops the JavaScript of a machine once ctx ends. Call release before the machine is closed.
//
// One interrupt is not enough. QuickJS forgets it whenever Go enters the machine, so it is repeated. And a promise
// turns it into a rejection, after which an outer loop goes on, so every further call is made to overflow the stack.
func haltWhenDone(ctx context.Context, vm *quickjs.VM) (release func()) {
	released := make(chan struct{})
	var halting sync.WaitGroup
	halting.Go(func() {
		select {
		case <-ctx.Done():
		case <-released:
			return
		}
		vm.SetMaxStackSize(1)
		for {
			vm.Interrupt()
			select {
			case <-time.After(time.Millisecond):
			case <-released:
				return
			}
		}
	})
	return func() {
		close(released)
		halting.Wait()
	}
}

// exchange is the harness's one way out of the machine. internal/js/src/script/quickjs.ts is its other side.
func (m *machine) exchange(ctx context.Context, args []any) (string, error) {
	frame, err := decodeArguments(args)
	if err != nil {
		m.stop(err)
		return "", err
	}
	select {
	case m.calls <- frame:
	case <-ctx.Done():
		return "", ctx.Err()
	}
	select {
	case reply := <-m.replies:
		return encodeReply(reply), nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// decodeArguments reads a frame that is given as its JSON, and then each of its blobs in Base64.
func decodeArguments(args []any) (*authored.Object, error) {
	message := transit.Message{JSON: []byte(authored.As[string](args[0]))}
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

// encodeReply writes a frame as a line of JSON, and then a line of Base64 for each blob.
func encodeReply(frame *authored.Object) string {
	message := transit.Encode(frame)
	lines := []string{string(message.JSON)}
	for _, blob := range message.Blobs {
		lines = append(lines, base64.StdEncoding.EncodeToString(blob))
	}
	return strings.Join(lines, "\n")
}
