package graph

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime/debug"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// mostSuspendedCooks bounds the producers that wait in the middle of their work, since each script among them holds a
// JavaScript engine. Any further one steps back: its cook ends, and starts again when its answer is known.
const mostSuspendedCooks = 8

var (
	errEnded     = producer.Transiently(errors.New("the pass has ended"))
	errWithdrawn = producer.Transiently(errors.New("something that the cook has read was withdrawn"))
	errStepBack  = producer.Transiently(errors.New("too many cooks are waiting"))
	errMiss      = producer.Transiently(errors.New("the look-up would wait for its own declaration"))
)

type state int

const (
	deferred  state = iota // It starts only if a read may need it.
	queued                 // It is to start.
	running                // Its evaluator is at work.
	waiting                // Its evaluator is blocked in a read.
	resumable              // Its wait is over, and it needs a place to go on.
	finished               // It has a result.
)

// A Node is one declaration in a graph. It is also the action.Library through which that declaration reads others.
type Node struct {
	// Index is what the driver added the node with.
	Index int

	graph    *Graph
	path     string
	declared *cooked.Manifest

	state  state
	result Result
	// positions finds the assets of the result. It is made when the first of them is read.
	positions map[pack.GUID]int
	// readers are the nodes that have looked at the result.
	readers []*Node
	// refusals are the answers that stalls have given this evaluation. They hold until it is withdrawn.
	refusals map[want]error
	// withdrawn marks an evaluation that is still unwinding, and whose result is to be dropped.
	withdrawn bool
	// steppedBack is what the node's cook was refused, because too many others were waiting.
	steppedBack *want
	guessed     bool

	wait *wait
}

// A wait is a blocked read.
type wait struct {
	want    want
	purpose action.Purpose
	// maker is the node that is known to make the thing, or nil.
	maker *Node
	// interrupted makes a look-up give up.
	interrupted bool
	resumed     chan struct{}
}

// run calls the evaluator until the node's cook no longer has to step back.
func (n *Node) run() (result Result, err error) {
	g := n.graph
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a crash in %s: %v\n%s", n.path, cause, debug.Stack())
		}
	}()
	for {
		result, err = g.evaluate(g.ctx, n)
		if err != nil || !n.awaitRefused() {
			return result, err
		}
	}
}

// awaitRefused waits for what the node's cook stepped back from, and reports whether to evaluate the node again.
func (n *Node) awaitRefused() bool {
	g := n.graph
	g.mu.Lock()
	defer g.mu.Unlock()
	refused := n.steppedBack
	if refused == nil {
		return false
	}
	n.steppedBack = nil
	_, _ = n.find(g.ctx, *refused, action.Cooking, false) // The next cook is given the same answer.
	return !n.withdrawn && g.ctx.Err() == nil
}

// Certain reports whether the node's present evaluation is sure to be its last.
func (n *Node) Certain() bool {
	n.graph.mu.Lock()
	defer n.graph.mu.Unlock()
	return len(n.graph.guessers) == 0 && n.steppedBack == nil
}

// Asset implements action.Library.
func (n *Node) Asset(ctx context.Context, guid pack.GUID, purpose action.Purpose) (action.Shelved, error) {
	n.graph.mu.Lock()
	defer n.graph.mu.Unlock()
	maker, err := n.find(ctx, want{guid: guid}, purpose, purpose == action.Cooking)
	if err != nil {
		return action.Shelved{}, err
	}
	return maker.shelve(guid), nil
}

// shelve returns one of the assets of the node's result.
func (n *Node) shelve(guid pack.GUID) action.Shelved {
	position, _ := n.position(guid)
	return action.Shelved{Manifest: n.result.Manifest, Position: position, Open: n.result.Open}
}

// Package implements action.Library.
func (n *Node) Package(ctx context.Context, packageID pack.GUID, purpose action.Purpose) (string, error) {
	n.graph.mu.Lock()
	defer n.graph.mu.Unlock()
	owner, err := n.find(ctx, want{guid: packageID, isPackage: true}, purpose, purpose == action.Cooking)
	if err != nil {
		return "", err
	}
	return owner.path, nil
}

// find returns the node that has something, and waits until that is known. suspends says that a producer is in the
// middle of its work. The caller holds the lock.
func (n *Node) find(ctx context.Context, wanted want, purpose action.Purpose, suspends bool) (*Node, error) {
	g := n.graph
	for {
		if err := n.refusal(ctx, wanted); err != nil {
			return nil, err
		}
		owner, unfinished := g.lookUp(n, wanted)
		switch {
		case owner != nil:
			return owner, nil
		case unfinished != nil:
			g.demand(unfinished)
		case g.openScripts == 0 && len(g.guessers) == 0:
			return nil, fs.ErrNotExist // Every script has finished for good, so this is no guess.
		default:
			g.demandScripts()
		}
		if suspends && g.suspendedCooks >= mostSuspendedCooks {
			n.steppedBack = &wanted
			return nil, errStepBack
		}
		blocked := &wait{want: wanted, purpose: purpose, maker: unfinished, resumed: make(chan struct{})}
		n.block(ctx, blocked, suspends)
		if blocked.interrupted {
			return nil, errMiss
		}
	}
}

// refusal returns the error of a read whose answer does not depend on the other nodes.
func (n *Node) refusal(ctx context.Context, wanted want) error {
	switch {
	case n.graph.ctx.Err() != nil:
		return errEnded
	case ctx.Err() != nil:
		return producer.Transiently(context.Cause(ctx))
	case n.withdrawn:
		return errWithdrawn
	case n.steppedBack != nil:
		return errStepBack
	default:
		return n.refusals[wanted]
	}
}

// block gives the node's place to another until the wait is over. It lets go of the lock meanwhile.
func (n *Node) block(ctx context.Context, blocked *wait, suspends bool) {
	g := n.graph
	if suspends {
		g.suspendedCooks++
		defer func() { g.suspendedCooks-- }()
	}
	n.state = waiting
	n.wait = blocked
	g.waiting[n] = true
	g.directory.enlist(n)
	g.working--
	g.dispatch()

	g.mu.Unlock()
	select {
	case <-blocked.resumed:
	case <-ctx.Done():
	case <-g.ctx.Done():
	}
	g.mu.Lock()
	if n.state != running {
		// The wait was cut short, so the node goes on with no place of its own, only to fail.
		delete(g.waiting, n)
		g.working++
		n.resume()
	}
}

func (n *Node) resume() {
	n.state = running
	close(n.wait.resumed)
	n.wait = nil
}

// position returns the place of an asset in the node's result.
func (n *Node) position(guid pack.GUID) (int, bool) {
	manifest := n.result.Manifest
	if n.positions == nil && len(manifest.Bodies) > 0 {
		n.positions = make(map[pack.GUID]int, len(manifest.Assets))
		for i, asset := range manifest.Assets {
			n.positions[asset.GUID] = i
		}
	}
	position, ok := n.positions[guid]
	return position, ok
}
