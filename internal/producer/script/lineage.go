package script

import (
	"errors"
	"io/fs"

	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A lineage is the script that a declaration stands for, and the instances on the way to it.
type lineage struct {
	script []byte
	// scriptID is the script's packageId. It is zero if the script is the declaration being cooked.
	scriptID pack.GUID
	// overrides has the values of each instance, starting with the declaration being cooked.
	overrides []jsondoc.Value
}

func (l *lineage) isInstance() bool { return len(l.overrides) > 0 }

// traceLineage follows the parents of a declaration until it reaches a script.
func traceLineage(job extended.Job) (*lineage, error) {
	found := new(lineage)
	visited := map[string]bool{}
	document := job.Document
	for document.Root.Exists() { // An instance has a JSON root, and a script has none.
		visited[document.Facts.PackageID] = true
		found.overrides = append(found.overrides, document.Root.Get("values"))
		found.scriptID = pack.MustGUID(document.Root.Get("parent").Text())

		var err error
		document, err = readParent(job, found.scriptID, visited)
		if err != nil {
			return nil, err
		}
	}
	found.script = document.Text
	return found, nil
}

// readParent returns the script or the instance that has a packageId.
func readParent(job extended.Job, id pack.GUID, visited map[string]bool) (*pack.Document, error) {
	fault := func(code pack.Code, expected, actual, hint string) *pack.Diagnostic {
		return pack.Fault(code, "parent", expected, actual, hint).At("", job.Document.ProducerAt)
	}
	if visited[id.String()] {
		actual := "a chain that leads back to " + id.String()
		const hint = "give one of the instances a script as its parent"
		return nil, fault(diag.ParentCycle, "parents that end in a script", actual, hint).
			Saying("the parents of this instance lead back to %s, and never reach a script", id)
	}
	parent, err := job.ReadPackage(id)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		actual := id.String() + ", which no working declaration has"
		const hint = "correct the id, or repair the parent"
		return nil, fault(diag.ParentMissing, "the packageId of a script or an instance", actual, hint).
			Saying("no working declaration has the packageId of the parent, %s", id)
	case err != nil:
		return nil, err
	case !parent.Scripted():
		actual := id.String() + ", which is neither"
		return nil, fault(diag.ParentPlain, "a script or an instance", actual, "correct the id").
			Saying("the parent %s is neither a script nor an instance", id)
	}
	return parent, nil
}
