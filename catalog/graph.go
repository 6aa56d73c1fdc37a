package catalog

import (
	"fmt"
	"strings"

	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// A Graph is the assets of many packages, by GUID.
type Graph struct {
	nodes       []node
	byGUID      map[pack.GUID]int // the first declaration of each
	mentioned   map[pack.GUID]*Package
	Diagnostics pack.Diagnostics
}

type node struct {
	owner *Package
	*pack.Declared
	output *cooked.Output // nil if the cook did not get that far
}

func (n *node) refs() []pack.Ref {
	if n.output == nil {
		return nil
	}
	return n.output.Refs
}

func (n *node) place() string { return fmt.Sprintf("%s:%d:%d", n.owner.Path, n.At.Line, n.At.Column) }

// NewGraph indexes packages, cooked or not, and reports their collisions.
func NewGraph(packages []Package, target pack.Target) *Graph {
	g := &Graph{nodes: make([]node, 0, len(packages)), byGUID: make(map[pack.GUID]int, len(packages)), mentioned: map[pack.GUID]*Package{}}
	packageIDs := map[string]*Package{}
	for i := range packages {
		p := &packages[i]
		for j := range p.Assets {
			n := node{owner: p, Declared: &p.Assets[j]}
			if j < len(p.Outputs) {
				n.output = &p.Outputs[j]
			}
			if first, taken := g.byGUID[n.GUID]; taken {
				g.report(p, n.At, pack.Fault(pack.CodeGUIDCollision, "GUID "+n.GUID.String(), "one declaration",
					"both "+g.nodes[first].place()+" and "+n.place(), "give the copy a new GUID, or delete it"))
			} else {
				g.byGUID[n.GUID] = len(g.nodes)
			}
			g.nodes = append(g.nodes, n)
		}
		for _, guid := range p.Mentioned {
			g.mentioned[guid] = p
		}
		if id := strings.ToLower(p.Facts.PackageID); id != "" && (target == pack.Current || p.Scripted()) {
			if first, taken := packageIDs[id]; taken {
				g.report(p, p.Facts.PackageIDAt, pack.Fault(pack.CodeGUIDCollision, "packageId "+id, "one declaration",
					"both "+first.Path+" and "+p.Path, "give the copy a new packageId"))
			}
			packageIDs[id] = p
		}
	}
	return g
}

func (g *Graph) report(p *Package, at pack.Position, d *pack.Diagnostic) {
	g.Diagnostics = append(g.Diagnostics, d.At(p.Path, at))
}
