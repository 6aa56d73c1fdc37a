//go:build unix

package ddc

import (
	"bytes"
	"encoding/json"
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

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// An event is one operation on the head. A writer prints it before the call, and again with its outcome.
type event struct {
	Op                   string
	Call, Return         int64
	Key                  Key
	Generation, Revision uint64
	State                State
}

func monotonic() int64 {
	var now unix.Timespec
	Check(unix.ClockGettime(unix.CLOCK_MONOTONIC, &now))
	return now.Nano()
}

func TestMain(m *testing.M) {
	if root := os.Getenv("DDC_TEST_ROOT"); root != "" {
		contend(root, Must(strconv.ParseUint(os.Args[1], 10, 64)))
		return
	}
	m.Run()
}

func contend(root string, seed uint64) {
	sc, random, out := Must(OpenScope(root, "editor/main")), rand.New(rand.NewPCG(seed, 0)), json.NewEncoder(os.Stdout)
	sc.LeaseTTL = time.Hour
	log := func(e event, work func(*event)) {
		e.Call = monotonic()
		Check(out.Encode(e))
		work(&e)
		e.Return = monotonic()
		Check(out.Encode(e))
	}
	for range 12 {
		var lease Lease
		name := []string{"shared", "shared", fmt.Sprint(seed)}[random.IntN(3)]
		log(event{Op: "begin", Key: NewKey(name)}, func(e *event) {
			var err error
			lease, _, err = sc.Begin("a", e.Key)
			Check(err)
			e.Generation, e.Revision = lease.Generation, lease.ExpectedRevision
		})
		if Must(sc.Write(entry(name, name)))[0] == Conflict {
			panic("a conflict between equal entries")
		}
		log(event{Op: "commit", Key: lease.DesiredKey, Generation: lease.Generation}, func(e *event) { e.State = Must(sc.Commit(lease))[0].State })
		log(event{Op: "inspect"}, func(e *event) {
			head := Must(sc.Inspect("a", Key{}))
			e.Key, e.Revision, e.State = head.Current.Key, head.Revision, head.State
		})
		time.Sleep(time.Duration(random.IntN(20)) * time.Millisecond)
	}
}

type modelHead struct {
	generation, revision uint64
	leased               bool
	current              Key
}

// headModel is what one head must look like from outside. An operation that was killed has no Return, and may or may not have happened.
var headModel = porcupine.NondeterministicModel{
	Init: func() []any { return []any{modelHead{}} },
	Step: func(state, input, _ any) []any {
		before, e := state.(modelHead), input.(event)
		after := before
		var legal bool
		switch owns := before.leased && before.generation == e.Generation; {
		case e.Op == "begin":
			after.generation, after.leased = before.generation+1, true
			legal = e.Generation == after.generation && e.Revision == before.revision
		case e.Op == "commit" && owns:
			after.leased, after.current, after.revision = false, e.Key, before.revision+1
			legal = e.State == Current
		case e.Op == "commit":
			legal = e.State == Stale || e.State == LeaseLost
		default:
			legal = e.Key == before.current && e.Revision == before.revision && e.State != Failed
		}
		if e.Return == 0 {
			return []any{before, after}
		} else if legal {
			return []any{after}
		}
		return nil
	},
}

func TestProcessesContendForOneHead(t *testing.T) {
	r, random := newRig(t), rand.New(rand.NewPCG(5, 6))
	var writers sync.WaitGroup
	logs := make([]bytes.Buffer, 16)
	for i := range logs {
		writer := exec.Command(os.Args[0], strconv.Itoa(i))
		writer.Env, writer.Stdout, writer.Stderr = append(os.Environ(), "DDC_TEST_ROOT="+r.root), &logs[i], os.Stderr
		Check(writer.Start())
		if i%2 == 0 {
			time.AfterFunc(time.Duration(20+random.IntN(200))*time.Millisecond, func() { _ = writer.Process.Kill() })
		}
		writers.Go(func() {
			if err := writer.Wait(); err != nil && writer.ProcessState.Exited() {
				t.Errorf("writer %d: %v", i, err)
			}
		})
	}
	done := make(chan struct{})
	go func() {
		writers.Wait()
		close(done)
	}()
	for collecting := true; collecting; {
		select {
		case <-done:
			collecting = false
		case <-time.After(5 * time.Millisecond):
		}
		Must(r.Collect(false))
	}

	var history []porcupine.Operation
	generations, commits := map[uint64]bool{}, 0
	for i := range logs {
		var events []event
		for lines := json.NewDecoder(&logs[i]); lines.More(); {
			var e event
			if Check(lines.Decode(&e)); e.Return != 0 {
				events = events[:len(events)-1]
			}
			events = append(events, e)
		}
		for _, e := range events {
			operation := porcupine.Operation{ClientId: i, Input: e, Call: e.Call, Return: e.Return}
			if e.Return == 0 {
				operation.Return = math.MaxInt64
			} else if e.Op == "begin" && generations[e.Generation] {
				t.Errorf("generation %d was used twice", e.Generation)
			}
			if e.Op == "begin" {
				generations[e.Generation] = true
			} else if e.Op == "commit" && e.State == Current {
				commits++
			}
			history = append(history, operation)
		}
	}
	if !porcupine.CheckOperations(headModel.ToModel(), history) {
		t.Errorf("the %d operations are not linearizable", len(history))
	}
	forged := slices.Clone(history)
	twice := forged[slices.IndexFunc(forged, func(o porcupine.Operation) bool { return o.Input.(event).Op == "begin" && o.Return != math.MaxInt64 })]
	if porcupine.CheckOperations(headModel.ToModel(), append(forged, twice)) {
		t.Error("the model accepts a generation that is used twice")
	}
	head := Must(r.Inspect("a", Key{}))
	if commits == 0 || Must(r.Inspect("a", head.Current.Key)).State != Current || len(Must(r.List())) > 3 || len(r.store.files("staging")) > 0 {
		t.Errorf("%d commits left %+v and %d entries", commits, head, len(Must(r.List())))
	}
}
