package catalog

import (
	"strings"

	"github.com/packcook/packcook/pack"
)

// checkLineages reports the values of a child that its root does not declare, or declares otherwise.
func (g *Graph) checkLineages() {
	roots := map[*node]*node{}
	for i := range g.nodes {
		child := &g.nodes[i]
		if child.output == nil || child.output.Lineage.Parent == (pack.GUID{}) {
			continue
		}
		root := g.rootOf(child, roots)
		if root == nil || !root.output.Lineage.Closed {
			continue
		}
		declared := map[string]string{}
		for _, parameter := range root.output.Lineage.Fields {
			declared[parameter.Name] = parameter.Shapes
		}
		for _, value := range child.output.Lineage.Fields {
			subject, hint := "values."+value.Name, "match the parameters of the root at "+root.place()
			if shapes, ok := declared[value.Name]; !ok {
				g.report(child.owner, value.At, pack.Fault(pack.CodePayloadMismatch, subject, "a value that the root declares", "an undeclared one", hint))
			} else if shapes != "" && !pack.Among(shapes, value.Shapes) {
				g.report(child.owner, value.At, pack.Fault(pack.CodePayloadMismatch, subject, strings.ReplaceAll(shapes, "|", " or "), value.Shapes, hint))
			}
		}
	}
}

// rootOf returns nil where the chain breaks or loops. roots remembers each answer.
func (g *Graph) rootOf(n *node, roots map[*node]*node) *node {
	var chain []*node
	for n != nil && n.output != nil && n.output.Lineage.Parent != (pack.GUID{}) {
		if root, seen := roots[n]; seen {
			n = root
			break
		}
		chain, roots[n] = append(chain, n), nil
		parent, declared := g.byGUID[n.output.Lineage.Parent]
		if n = nil; declared && g.nodes[parent].output != nil {
			n = &g.nodes[parent]
		}
	}
	for _, member := range chain {
		roots[member] = n
	}
	return n
}
