package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
)

// CheckRefs reports refs that dangle, lead to the wrong kind or form a cycle,
// and values that an asset's root does not take. external are the assets that
// the game supplies. It returns the builtin meshes that are used but not declared.
func (g *Graph) CheckRefs(external []pack.GUID) (builtins []kind.Builtin) {
	supplied, used := map[pack.GUID]bool{}, map[pack.GUID]bool{}
	for _, guid := range external {
		supplied[guid] = true
	}
	for i := range g.nodes {
		n := &g.nodes[i]
		for _, ref := range n.refs() {
			if to, declared := g.byGUID[ref.GUID]; declared {
				g.checkKind(n, ref, g.nodes[to].Kind, g.nodes[to].owner.Path)
			} else if kind.IsBuiltin(ref.GUID) {
				g.checkKind(n, ref, kind.Mesh, "the engine")
				used[ref.GUID] = true
			} else if !supplied[ref.GUID] && g.mentioned[ref.GUID] == nil {
				g.report(n.owner, ref.At, pack.Fault(pack.CodeRefMissing, "a ref of "+n.GUID.String(), "a declared asset", ref.GUID.String()+", which nothing declares",
					"restore that asset, correct the GUID, or list it under externalGuids in packcook.json if the game supplies it"))
			}
		}
	}
	g.checkCycles()
	g.checkLineages()
	return slices.DeleteFunc(slices.Clone(kind.Builtins), func(b kind.Builtin) bool { return !used[b.GUID] })
}

func (g *Graph) checkKind(n *node, ref pack.Ref, actual, where string) {
	if ref.Kinds != "" && !pack.Among(ref.Kinds, actual) && kind.Known(actual) {
		g.report(n.owner, ref.At, pack.Fault(pack.CodeRefKind, "a ref of "+n.GUID.String(), "the kind "+strings.ReplaceAll(ref.Kinds, "|", " or "),
			fmt.Sprintf("the %s %s from %s", actual, ref.GUID, where), "correct the GUID, or the position in refs that the payload gives"))
	}
}

// checkCycles searches depth first with its own stack, since a chain of refs may be very long.
func (g *Graph) checkCycles() {
	const finished = -1
	type frame struct{ node, nextRef int }
	var stack []frame
	depth := make([]int, len(g.nodes)) // from 1 while on the stack
	for start := range g.nodes {
		if depth[start] == 0 {
			stack, depth[start] = append(stack, frame{start, 0}), 1
		}
		for len(stack) > 0 {
			top := &stack[len(stack)-1]
			n := &g.nodes[top.node]
			if top.nextRef == len(n.refs()) {
				depth[top.node], stack = finished, stack[:len(stack)-1]
				continue
			}
			ref := n.refs()[top.nextRef]
			top.nextRef++
			switch to, declared := g.byGUID[ref.GUID]; {
			case !declared || depth[to] == finished || n.owner.Scripted(): // as in the engine, the outputs of scripts may refer to each other
			case depth[to] == 0:
				stack = append(stack, frame{to, 0})
				depth[to] = len(stack)
			default:
				cycle := stack[depth[to]-1:]
				g.reportCycle(n, ref, len(cycle), func(i int) *node { return &g.nodes[cycle[i].node] })
			}
		}
	}
}

func (g *Graph) reportCycle(n *node, ref pack.Ref, length int, member func(int) *node) {
	const longest = 16
	var text strings.Builder
	for i := range min(length, longest) {
		fmt.Fprintf(&text, "%s (%s) → ", member(i).GUID, member(i).owner.Path)
	}
	if length > longest {
		fmt.Fprintf(&text, "%d more → ", length-longest)
	}
	g.report(n.owner, ref.At, pack.Fault(pack.CodeCycle, "a ref of "+n.GUID.String(), "refs that never lead back",
		"the cycle "+text.String()+ref.GUID.String(), "remove one ref of the cycle"))
}
