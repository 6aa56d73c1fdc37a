package graph

import (
	"context"
	"sync"

	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// A Result is what a node gives its readers.
type Result struct {
	// Manifest has assets that can be read only if it has bodies.
	Manifest *cooked.Manifest
	// Open returns one of the manifest's files.
	Open func(name string) ([]byte, error)
}

// An Evaluator brings one node up to date. It may be called again for the same node, if its result is withdrawn or if
// its cook had to step back, and must then start afresh. An error ends the whole run.
type Evaluator func(ctx context.Context, node *Node) (Result, error)

// A Graph is the nodes of one pass. Add them, and then Run it once.
type Graph struct {
	// width is how many nodes may be at work at once. A node that waits for another is not at work.
	width    int
	evaluate Evaluator
	ctx      context.Context
	stop     context.CancelCauseFunc
	workers  sync.WaitGroup

	// mu guards the rest, and the state of every node.
	mu    sync.Mutex
	nodes []*Node
	// queue has nodes in the order in which they were added, and urgent is a stack of those that others wait for, or
	// whose own wait is over. Either may also hold nodes that have been started through the other.
	queue, urgent []*Node
	working       int
	// openScripts counts the unfinished nodes that may make assets which they have not declared.
	openScripts int
	// waiting has the nodes that are in a wait, and suspendedCooks counts the running producers among them.
	waiting        map[*Node]bool
	suspendedCooks int
	// guessers are the nodes that have ever been told, on a guess, that something is absent.
	guessers []*Node
	// directory is made at the first read, because most projects have none.
	directory *directory
}

// New returns an empty graph in which at most width nodes are at work at once.
func New(width int) *Graph { return &Graph{width: width, waiting: map[*Node]bool{}} }

// Add makes a node for a declaration, given its path and the manifest of its inventory. Nodes start in the order in
// which they are added, unless a read asks for one sooner. The index is the driver's own, to know the node by.
func (g *Graph) Add(index int, path string, declared *cooked.Manifest) {
	node := g.add(index, path, declared, queued)
	g.queue = append(g.queue, node)
}

// Defer makes a node that is evaluated only if a read may need it.
func (g *Graph) Defer(index int, path string, declared *cooked.Manifest) {
	g.add(index, path, declared, deferred)
}

// AddFinished makes a node for a declaration that was cooked elsewhere.
func (g *Graph) AddFinished(path string, result Result) {
	g.add(-1, path, result.Manifest, finished).result = result
}

func (g *Graph) add(index int, path string, declared *cooked.Manifest, state state) *Node {
	node := &Node{Index: index, graph: g, path: path, declared: declared, state: state}
	g.nodes = append(g.nodes, node)
	if declared.Scripted() && state != finished {
		g.openScripts++
	}
	return node
}

// Run evaluates every node that is not deferred, and any that those read. It returns when no evaluator is running,
// with the first error of one, or the cause of the end of ctx.
func (g *Graph) Run(ctx context.Context, evaluate Evaluator) error {
	g.ctx, g.stop = context.WithCancelCause(ctx)
	defer g.stop(errEnded)
	g.evaluate = evaluate
	g.mu.Lock()
	g.dispatch()
	g.mu.Unlock()
	g.workers.Wait()
	return context.Cause(g.ctx)
}

// dispatch fills the free places with nodes. The caller holds the lock.
func (g *Graph) dispatch() {
	for {
		node := g.next()
		if node == nil {
			return
		}
		g.workers.Go(func() { g.work(node) })
	}
}

// next resumes the nodes whose waits are over, and returns one to start, while there are free places.
// It returns nil if there is no place or no such node. The caller holds the lock.
func (g *Graph) next() *Node {
	for g.working < g.width && g.ctx.Err() == nil {
		node := g.pop()
		switch {
		case node == nil && g.working == 0 && g.resolveStall():
		case node == nil:
			return nil
		case node.state == resumable:
			g.working++
			node.resume()
		case node.state == queued:
			g.working++
			node.state = running
			return node
		}
	}
	return nil
}

func (g *Graph) pop() (node *Node) {
	if last := len(g.urgent) - 1; last >= 0 {
		node, g.urgent = g.urgent[last], g.urgent[:last]
	} else if len(g.queue) > 0 {
		node, g.queue = g.queue[0], g.queue[1:]
	}
	return node
}

// work evaluates a node, and then further ones for as long as there are any to start.
func (g *Graph) work(node *Node) {
	for node != nil {
		result, err := node.run()
		if err != nil {
			g.stop(err)
			return
		}
		g.mu.Lock()
		g.finish(node, result)
		node = g.next()
		g.dispatch()
		g.mu.Unlock()
	}
}

// finish publishes a node's result to its readers, unless it was withdrawn while it was being made.
func (g *Graph) finish(node *Node, result Result) {
	g.working--
	if node.withdrawn {
		g.requeue(node)
		return
	}
	node.state = finished
	node.result = result
	if node.declared.Scripted() {
		g.openScripts--
	}
	if g.directory == nil {
		return
	}
	for _, waiter := range g.directory.publish(node) {
		g.wake(waiter)
	}
}

// requeue makes a node start afresh.
func (g *Graph) requeue(node *Node) {
	node.state = queued
	node.result = Result{}
	node.withdrawn = false
	node.refusals = nil
	node.positions = nil
	g.urgent = append(g.urgent, node)
}

// demand moves a node that has not started to the front.
func (g *Graph) demand(node *Node) {
	if node.state == queued || node.state == deferred {
		node.state = queued
		g.urgent = append(g.urgent, node)
	}
}

// wake lets a waiting node look again, once there is a place for it.
func (g *Graph) wake(node *Node) {
	if node.state == waiting {
		node.state = resumable
		delete(g.waiting, node)
		g.urgent = append(g.urgent, node)
	}
}

// A want is an asset or a package that a node has asked for.
type want struct {
	guid      pack.GUID
	isPackage bool
}
