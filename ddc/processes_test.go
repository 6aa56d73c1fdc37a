//go:build unix

package ddc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"golang.org/x/sys/unix"

	"github.com/packcook/packcook/ddc/store"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// An event is one operation on the head. A writer prints it before the call, and again with its outcome, so an
// operation that was killed has no Return.
type event struct {
	Op                   string
	Call, Return         int64
	Key                  Key
	Generation, Revision uint64
	State                State
}

// monotonic is a clock that all processes share.
func monotonic() int64 {
	var now unix.Timespec
	Check(unix.ClockGettime(unix.CLOCK_MONOTONIC, &now))
	return now.Nano()
}

// TestMain lets the test binary run as one of the writers.
func TestMain(m *testing.M) {
	if root := os.Getenv("DDC_TEST_ROOT"); root != "" {
		contend(root, Must(strconv.ParseUint(os.Args[1], 10, 64)))
		return
	}
	m.Run()
}

func logEvent(e event, work func(*event)) {
	out := json.NewEncoder(os.Stdout)
	e.Call = monotonic()
	Check(out.Encode(e))
	work(&e)
	e.Return = monotonic()
	Check(out.Encode(e))
}

func contend(root string, seed uint64) {
	sc := Must(OpenScope(root, "editor/main"))
	sc.leaseTTL = time.Hour
	random := rand.New(rand.NewPCG(seed, 0))
	for range 12 {
		name := []string{"shared", "shared", fmt.Sprint(seed)}[random.IntN(3)]
		c := &Candidate{GUID: "a", Key: NewKey(name)}
		logEvent(event{Op: "begin", Key: c.Key}, func(e *event) {
			Check(sc.begin(c))
			e.Generation = c.lease.Generation
			e.Revision = c.lease.ExpectedRevision
		})
		if Must(sc.entries.Write(entry(name, name, sharedBlob)))[0] == store.Conflict {
			panic("a conflict between equal entries")
		}
		logEvent(event{Op: "commit", Key: c.Key, Generation: c.lease.Generation}, func(e *event) {
			err := sc.commit(c)
			if errors.Is(err, ErrHeadConflict) || errors.Is(err, ErrLeaseExpired) {
				e.State = Stale
				return
			}
			Check(err)
			e.State = Current
		})
		logEvent(event{Op: "inspect"}, func(e *event) {
			head := Must(sc.Inspect("a", Key{}))
			e.Key = head.Current.Key
			e.Revision = head.Revision
			e.State = head.State
		})
		time.Sleep(time.Duration(random.IntN(20)) * time.Millisecond)
	}
}

// A modelHead is what one head must look like from outside.
type modelHead struct {
	generation, revision uint64
	leased               bool
	current              Key
}

// step returns the head after an event, and whether the event's outcome is possible.
func (before modelHead) step(e event) (after modelHead, legal bool) {
	after = before
	switch {
	case e.Op == "begin":
		after.generation++
		after.leased = true
		return after, e.Generation == after.generation && e.Revision == before.revision
	case e.Op == "commit" && before.leased && before.generation == e.Generation:
		after.leased = false
		after.current = e.Key
		after.revision++
		return after, e.State == Current
	case e.Op == "commit":
		return after, e.State == Stale
	default:
		return after, e.Key == before.current && e.Revision == before.revision && e.State != Failed
	}
}

var headModel = porcupine.NondeterministicModel{
	Init: func() []any { return []any{modelHead{}} },
	Step: func(before, input, _ any) []any {
		e := input.(event)
		after, legal := before.(modelHead).step(e)
		switch {
		case e.Return == 0: // It was killed, and may or may not have happened.
			return []any{before, after}
		case legal:
			return []any{after}
		}
		return nil
	},
}

// runWriters returns what each writer printed. It kills half of them early, and collects the scope meanwhile.
func runWriters(r rig) []bytes.Buffer {
	random := rand.New(rand.NewPCG(5, 6))
	logs := make([]bytes.Buffer, 16)
	var writers sync.WaitGroup
	for i := range logs {
		writer := exec.Command(os.Args[0], strconv.Itoa(i))
		writer.Env = append(os.Environ(), "DDC_TEST_ROOT="+r.root)
		writer.Stdout = &logs[i]
		writer.Stderr = os.Stderr
		Check(writer.Start())
		if i%2 == 0 {
			time.AfterFunc(time.Duration(20+random.IntN(200))*time.Millisecond, func() { _ = writer.Process.Kill() })
		}
		writers.Go(func() {
			if err := writer.Wait(); err != nil && writer.ProcessState.Exited() {
				r.t.Errorf("writer %d: %v", i, err)
			}
		})
	}
	done := make(chan struct{})
	go func() {
		writers.Wait()
		close(done)
	}()
	for {
		select {
		case <-done:
			Must(r.Collect(false))
			return logs
		case <-time.After(5 * time.Millisecond):
			Must(r.Collect(false))
		}
	}
}

func historyOf(logs []bytes.Buffer) (history []porcupine.Operation) {
	for writer := range logs {
		for lines := json.NewDecoder(&logs[writer]); lines.More(); {
			var e event
			Check(lines.Decode(&e))
			operation := porcupine.Operation{ClientId: writer, Input: e, Call: e.Call, Return: e.Return}
			if e.Return == 0 {
				operation.Return = math.MaxInt64
				history = append(history, operation)
			} else {
				history[len(history)-1] = operation
			}
		}
	}
	return history
}

func TestProcessesContendForOneHead(t *testing.T) {
	r := newRig(t)
	history := historyOf(runWriters(r))
	if !porcupine.CheckOperations(headModel.ToModel(), history) {
		t.Errorf("the %d operations are not linearizable", len(history))
	}
	begun := slices.IndexFunc(history, func(o porcupine.Operation) bool {
		return o.Input.(event).Op == "begin" && o.Return != math.MaxInt64
	})
	if porcupine.CheckOperations(headModel.ToModel(), append(history, history[begun])) {
		t.Error("the model accepts a generation that is used twice")
	}
	head := Must(r.Inspect("a", Key{}))
	if Must(r.Inspect("a", head.Current.Key)).State != Current {
		t.Errorf("the writers left %+v", head)
	}
	if entries := len(Must(r.entries.List())); entries > 3 || len(r.folder("staging")) > 0 {
		t.Errorf("the collection left %d entries, or something staged", entries)
	}
}
