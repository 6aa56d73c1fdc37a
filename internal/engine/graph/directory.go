package graph

import (
	"iter"
	"slices"

	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// A directory says which nodes have each asset and each package, and who waits for what.
type directory struct {
	// makers has every node that has declared or made a thing in this pass, even in a result that was withdrawn since.
	// It only grows, so no reader is misled twice by the same guess, and the evaluation ends.
	makers map[want][]*Node
	// forThing and forNode list the nodes to wake when a thing appears, and when a node finishes. They may also hold
	// nodes that have gone on since, and waking those by mistake only makes them look again.
	forThing map[want][]*Node
	forNode  map[*Node][]*Node
	// scriptsDemanded says that no script is deferred any more.
	scriptsDemanded bool
}

func newDirectory(nodes []*Node) *directory {
	d := &directory{
		makers:   make(map[want][]*Node, len(nodes)),
		forThing: map[want][]*Node{},
		forNode:  map[*Node][]*Node{},
	}
	for _, node := range nodes {
		d.list(node, node.declared)
		if node.state == finished {
			d.list(node, node.result.Manifest)
		}
	}
	return d
}

// list notes the things of a manifest under a node, and returns the nodes that were waiting for any of them.
func (d *directory) list(node *Node, manifest *cooked.Manifest) (waiters []*Node) {
	for thing := range thingsOf(manifest) {
		if !slices.Contains(d.makers[thing], node) {
			d.makers[thing] = append(d.makers[thing], node)
		}
		waiters = append(waiters, d.forThing[thing]...)
		delete(d.forThing, thing)
	}
	return waiters
}

// thingsOf yields the assets and the package of a manifest, which may be nil.
func thingsOf(manifest *cooked.Manifest) iter.Seq[want] {
	return func(yield func(want) bool) {
		if manifest == nil {
			return
		}
		for _, asset := range manifest.Assets {
			if !yield(want{guid: asset.GUID}) {
				return
			}
		}
		if packageID, ok := pack.ParseGUID(manifest.Facts.PackageID); ok {
			yield(want{guid: packageID, isPackage: true})
		}
	}
}

// publish notes the result of a node, and returns the nodes to wake.
func (d *directory) publish(node *Node) []*Node {
	waiters := append(d.list(node, node.result.Manifest), d.forNode[node]...)
	delete(d.forNode, node)
	return waiters
}

// enlist notes the wait of a node.
func (d *directory) enlist(node *Node) {
	if maker := node.wait.maker; maker != nil {
		d.forNode[maker] = append(d.forNode[maker], node)
		return
	}
	d.forThing[node.wait.want] = append(d.forThing[node.wait.want], node)
}

// lookUp returns the node that has a thing, or else one that may have it once it is finished, or else neither.
// It notes that the reader depends on each result that it looks at.
func (g *Graph) lookUp(reader *Node, wanted want) (owner, unfinished *Node) {
	if g.directory == nil {
		g.directory = newDirectory(g.nodes)
	}
	for _, maker := range g.directory.makers[wanted] {
		// An instance needs only its parent's text, and a packageId does not depend on what a script reads.
		if wanted.isPackage {
			return maker, nil
		}
		if maker.state != finished {
			return nil, maker
		}
		maker.readers = append(maker.readers, reader)
		if _, made := maker.position(wanted.guid); made {
			return maker, nil
		}
	}
	return nil, nil
}

// demandScripts starts the deferred scripts, since any of them may make a thing that nobody has declared.
func (g *Graph) demandScripts() {
	if g.directory.scriptsDemanded {
		return
	}
	g.directory.scriptsDemanded = true
	for _, node := range g.nodes {
		if node.state == deferred && node.declared.Scripted() {
			g.demand(node)
		}
	}
}
