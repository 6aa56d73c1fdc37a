package script

import (
	"errors"
	"io/fs"

	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A lineage is the script that a declaration stands for, and the instances on the way to it.
type lineage struct {
	script []byte
	root   pack.GUID // its packageId; zero if it is the declaration itself
	// overrides are the instances' values, nearest first.
	overrides []jsondoc.Value
}

func climb(job extended.Job) (*lineage, error) {
	l, document, seen := new(lineage), job.Document, map[string]bool{}
	fault := func(code pack.Code, expected, actual, hint string) error {
		return pack.Fault(code, "parent", expected, actual, hint).At("", job.Document.ProducerAt)
	}
	for document.Root.Exists() {
		seen[document.Facts.PackageID] = true
		l.overrides, l.root = append(l.overrides, document.Root.Get("values")), pack.MustGUID(document.Root.Get("parent").Text())
		if seen[l.root.String()] {
			return nil, fault(pack.CodeParentCycle, "parents that end in a script", "a chain that leads back to "+l.root.String(), "give one of the instances a script as its parent")
		}
		var err error
		if document, err = job.ReadPackage(l.root); errors.Is(err, fs.ErrNotExist) {
			return nil, fault(pack.CodeParentMissing, "the packageId of a script or an instance", l.root.String()+", which no working declaration has", "correct the id, or repair the parent")
		} else if err != nil {
			return nil, err
		} else if !document.Scripted() {
			return nil, fault(pack.CodeParentPlain, "a script or an instance", l.root.String()+", which is neither", "correct the id")
		}
	}
	l.script = document.Text
	return l, nil
}
