package sidecar

import (
	"cmp"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A file is a sidecar that exists. It is read more leniently than a build reads it, because an import is the repair
// for missing and repeated keys, and for a source that has gone elsewhere.
type file struct {
	path string
	document
	importer  string
	subAssets []subAsset

	// source is the path of the file that it describes. If there is none, source is where that file was, and lost
	// has the fault.
	source string
	lost   *pack.Diagnostic
	// renamed says that source is the file that the sidecar is named after, although its text names another.
	renamed bool

	// recorded is what the sidecar itself says of its source's content.
	recorded signatures
	// noted is what the last import on this machine saw. It is zero if none did.
	noted sighting
}

// A subAsset is one item of a sidecar's subAssets. It gives an object of the source its GUID.
type subAsset struct {
	GUID        string `json:"guid"`
	Kind        string `json:"kind"`
	SourceIndex int    `json:"sourceIndex"`
	SourceKey   string `json:"sourceKey,omitempty"`
	Name        string `json:"name,omitempty"`
}

// guid returns the GUID in one spelling, whatever its letter case.
func (s subAsset) guid() pack.GUID { return pack.MustGUID(s.GUID) }

func isSidecar(name string) bool { return pack.SuffixOf(name) == pack.SuffixSidecar }

// asideSuffix ends the name of a sidecar that is on its way to another name. Only a failed import leaves one behind.
const asideSuffix = ".packcook-moving" + pack.SuffixSidecar

// stemOf returns the path of the file that a sidecar is named after.
func stemOf(sidecar string) string {
	if stem, isAside := strings.CutSuffix(sidecar, asideSuffix); isAside {
		return stem
	}
	return sidecar[:len(sidecar)-len(pack.SuffixSidecar)]
}

// read returns nil for a sidecar that is broken, or that is not for a build.
func read(project *source.Project, name string) (*file, pack.Diagnostics) {
	content, err := project.Load(name)
	if err != nil {
		return nil, pack.Diagnostics{pack.Diagnose(err)}
	}
	c := &pack.Checker{
		Code: pack.CodeMalformedMeta,
		Hint: "repair the sidecar, or restore it from version control; deleting it would lose its GUIDs",
	}
	root, ok := c.Parse(content.Data)
	if !ok || pack.LeftOut(root) {
		return nil, c.Diagnostics
	}
	f := &file{
		path:      name,
		document:  document{text: content.Data, root: root},
		importer:  c.Text(root.Get("importer")),
		subAssets: readSubAssets(c, root.Get("subAssets")),
	}
	refuseOldKinds(c, f.importer, root.Get("subAssets"))
	f.recorded = readSignatures(f.setting(signaturesSetting))
	if err := f.findSource(project); err != nil {
		c.Add(pack.Diagnose(err), root.Get("source").Position())
	}
	if c.Diagnostics.Blocked() {
		return nil, c.Diagnostics
	}
	return f, nil
}

func readSubAssets(c *pack.Checker, list jsondoc.Value) (subAssets []subAsset) {
	c.Array(list)
	seen := map[pack.GUID]bool{}
	for _, item := range list.Items() {
		guid, valid := c.GUID(item.Get("guid"))
		c.Need(!valid || !seen[guid], item.Get("guid"), "a GUID that no other sub-asset has")
		seen[guid] = true
		index, _ := item.Get("sourceIndex").Int()
		subAssets = append(subAssets, subAsset{
			GUID:        item.Get("guid").Text(),
			Kind:        c.Text(item.Get("kind")),
			SourceIndex: index,
			SourceKey:   item.Get("sourceKey").Text(),
			Name:        item.Get("name").Text(),
		})
	}
	return subAssets
}

// refuseOldKinds keeps an import from taking a sub-asset of an old kind for one that is gone, and dropping its GUID.
func refuseOldKinds(c *pack.Checker, importer string, subAssets jsondoc.Value) {
	for _, item := range subAssets.Items() {
		if written := item.Get("kind"); kind.IsOldImage(importer, written.Text()) {
			c.Fail(written, "a kind of today's engines", kind.MigrateHint)
		}
	}
}

// findSource resolves the source that the sidecar names. If that is gone and there is a file that the sidecar is
// named after, the two were renamed together. A source that is gone is no error here, but one that is refused is.
func (f *file) findSource(project *source.Project) (err error) {
	ref := cmp.Or(f.root.Get("source").Text(), path.Base(stemOf(f.path)))
	if strings.HasSuffix(f.path, asideSuffix) {
		return f.lose(project, ref, pack.Fault(diag.OrphanMeta, "source", "a file", "none, since it has moved", ""))
	}
	if f.source, err = project.Resolve(f.path, ref); err == nil {
		return nil
	}
	// A name that differs only in letter case has this code too.
	fault := pack.Diagnose(err)
	if fault.Code != diag.SourceUnreadable {
		return err
	}
	if f.adoptNamesake(project) {
		return nil
	}
	return f.lose(project, ref, fault)
}

// lose notes that the source is no longer where ref leads.
func (f *file) lose(project *source.Project, ref string, fault *pack.Diagnostic) (err error) {
	fault.Code = diag.OrphanMeta
	f.lost = fault.At(f.path, f.root.Get("source").Position())
	f.source, err = project.Locate(f.path, ref)
	return err
}

// namesake returns the path of the file that the sidecar is named after, if there is one.
func (f *file) namesake(project *source.Project) (string, bool) {
	found, err := project.Resolve(f.path, path.Base(stemOf(f.path)))
	return found, err == nil
}

// adoptNamesake makes the file that the sidecar is named after its source, if there is one.
func (f *file) adoptNamesake(project *source.Project) bool {
	found, ok := f.namesake(project)
	if ok {
		f.source = found
		f.renamed = true
	}
	return ok
}

// isBesideSource reports whether the sidecar is named after its source, and so should go wherever that goes.
func (f *file) isBesideSource() bool { return fold(stemOf(f.path)) == fold(f.source) }

// fold gives one spelling to the names that some disks do not tell apart.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }
