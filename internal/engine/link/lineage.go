package link

import (
	"strings"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack"
)

func (a *asset) hasParent() bool { return a.output != nil && a.output.Lineage.Parent != pack.GUID{} }

// checkLineages reports the values of a child that its root does not declare, or declares with another shape.
func (t *assetTable) checkLineages() {
	knownRoots := map[*asset]*asset{}
	for i := range t.assets {
		child := &t.assets[i]
		if !child.hasParent() {
			continue
		}
		if root := t.rootOf(child, knownRoots); root != nil && root.output.Lineage.Closed {
			t.checkValues(child, root)
		}
	}
}

func (t *assetTable) checkValues(child, root *asset) {
	parameterShapes := map[string]string{}
	for _, parameter := range root.output.Lineage.Fields {
		parameterShapes[parameter.Name] = parameter.Shapes
	}
	for _, value := range child.output.Lineage.Fields {
		shapes, declared := parameterShapes[value.Name]
		if declared && (shapes == "" || wording.Among(shapes, value.Shapes)) {
			continue
		}
		subject := "values." + value.Name
		hint := "match the parameters of the root at " + root.place()
		fault := pack.Fault(diag.PayloadMismatch, subject, strings.ReplaceAll(shapes, "|", " or "), value.Shapes, hint)
		if !declared {
			fault = pack.Fault(diag.PayloadMismatch, subject, "a value that the root declares", "an undeclared one", hint).
				Saying("%s: the root material declares no parameter of this name", subject)
		}
		t.report(child.owner, value.At, fault)
	}
}

// rootOf follows parents to an asset that has none. It returns nil where the chain breaks or loops.
// knownRoots remembers each answer, so that a long chain is followed only once.
func (t *assetTable) rootOf(child *asset, knownRoots map[*asset]*asset) *asset {
	var chain []*asset
	at := child
	for at != nil && at.hasParent() {
		if root, seen := knownRoots[at]; seen {
			at = root
			break
		}
		// Until the root is found the answer is nil, which is also the right answer if the chain comes back here.
		knownRoots[at] = nil
		chain = append(chain, at)
		at = t.cookedParentOf(at)
	}
	for _, member := range chain {
		knownRoots[member] = at
	}
	return at
}

func (t *assetTable) cookedParentOf(child *asset) *asset {
	parent := t.find(child.output.Lineage.Parent)
	if parent == nil || parent.output == nil {
		return nil
	}
	return parent
}
