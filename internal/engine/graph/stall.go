package graph

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/engine/action"
)

// resolveStall is called when no node can go on. It reports false if that is because the evaluation is complete, and
// otherwise makes at least one node ready. The caller holds the lock.
func (g *Graph) resolveStall() bool {
	return g.withdrawWrongGuesses() || g.guessAbsent() || g.breakCycles()
}

// withdrawWrongGuesses withdraws each node that was told that something is absent, which another has made since.
func (g *Graph) withdrawWrongGuesses() bool {
	var misled []*Node
	for _, node := range g.guessers {
		for wanted, refusal := range node.refusals {
			if errors.Is(refusal, fs.ErrNotExist) && g.exists(wanted) {
				misled = append(misled, node)
				break
			}
		}
	}
	for _, node := range misled {
		g.withdraw(node)
	}
	return len(misled) > 0
}

// exists reports whether a finished node has a thing.
func (g *Graph) exists(wanted want) bool {
	return slices.ContainsFunc(g.directory.makers[wanted], func(maker *Node) bool {
		if wanted.isPackage || maker.state != finished {
			return wanted.isPackage
		}
		_, made := maker.position(wanted.guid)
		return made
	})
}

// withdraw makes a node start afresh, and every node that has looked at its result.
func (g *Graph) withdraw(first *Node) {
	for pending := []*Node{first}; len(pending) > 0; pending = pending[1:] {
		node := pending[0]
		switch node.state {
		case waiting:
			node.withdrawn = true
			g.wake(node)
		case finished:
			pending = append(pending, node.readers...)
			node.readers = nil
			if node.declared.Scripted() {
				g.openScripts++
			}
			g.requeue(node)
		}
	}
}

// guessAbsent tells the nodes that wait for something unknown that it is absent.
//
// If all of them are only checking results that are unchanged so far, the last pass has shown which guesses hold. Only
// those are made again, so that a build with no change cooks nothing.
func (g *Graph) guessAbsent() bool {
	var all, asBefore []*Node
	unchanged := true
	for node := range g.waiting {
		if node.wait.maker != nil {
			continue
		}
		all = append(all, node)
		switch node.wait.purpose {
		case action.ExpectingAbsent:
			asBefore = append(asBefore, node)
		case action.Cooking, action.LookingUp:
			unchanged = false
		}
	}
	if unchanged && len(asBefore) > 0 {
		all = asBefore
	}
	for _, node := range all {
		if !node.guessed {
			node.guessed = true
			g.guessers = append(g.guessers, node)
		}
		g.refuse(node, fs.ErrNotExist)
	}
	return len(all) > 0
}

// refuse ends a node's wait with an error, which any later read of the same thing gets too.
func (g *Graph) refuse(node *Node, err error) {
	if node.refusals == nil {
		node.refusals = map[want]error{}
	}
	node.refusals[node.wait.want] = err
	g.wake(node)
}

// breakCycles is the last resort, when each waiting node waits for another. Following those waits must end in rings.
func (g *Graph) breakCycles() bool {
	var stuck []*Node
	for node := range g.waiting {
		stuck = append(stuck, node)
	}
	for _, ring := range rings(stuck, func(node *Node) (*Node, bool) { return node.wait.maker, true }) {
		g.breakRing(ring)
	}
	return len(stuck) > 0
}

func (g *Graph) breakRing(ring []*Node) {
	lookUps := slices.DeleteFunc(slices.Clone(ring), func(node *Node) bool { return node.wait.purpose == action.Cooking })
	for _, node := range lookUps {
		node.wait.interrupted = true
		g.wake(node)
	}
	if len(lookUps) > 0 {
		return
	}
	paths := make([]string, len(ring))
	for i, node := range ring {
		paths[i] = node.path
	}
	for i, node := range ring {
		g.refuse(node, producer.Transiently(cycleFault(node.wait.want.guid, paths, i)))
	}
}

// rings returns the cycles that are reached from some items, each of which leads to at most one other.
func rings[T comparable](items []T, next func(T) (T, bool)) (found [][]T) {
	visited := map[T]bool{}
	for _, item := range items {
		var trail []T
		more := true
		for more && !visited[item] {
			visited[item] = true
			trail = append(trail, item)
			item, more = next(item)
		}
		if start := slices.Index(trail, item); more && start >= 0 {
			found = append(found, trail[start:])
		}
	}
	return found
}
