package sidecar

import (
	"cmp"
	"errors"
	"io/fs"
	"path"

	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A file is a sidecar that exists. It is read more leniently than a build reads it, because a refresh is the repair
// for missing and repeated keys.
type file struct {
	text     []byte
	root     jsondoc.Value
	importer string
	// source is the path of the file that it describes.
	source string
	// newSource is the name to write as its source, if that was renamed along with the sidecar.
	newSource string
	subAssets []subAsset
}

// A subAsset is one item of a sidecar's subAssets. It gives an object of the source its GUID.
type subAsset struct {
	GUID        string `json:"guid"`
	Kind        string `json:"kind"`
	SourceIndex int    `json:"sourceIndex"`
	SourceKey   string `json:"sourceKey,omitempty"`
	Name        string `json:"name,omitempty"`
}

func isSidecar(name string) bool { return pack.SuffixOf(name) == pack.SuffixSidecar }

// stemOf returns the path of the file that a sidecar is named after.
func stemOf(sidecar string) string { return sidecar[:len(sidecar)-len(pack.SuffixSidecar)] }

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
		text:      content.Data,
		root:      root,
		importer:  c.Text(root.Get("importer")),
		subAssets: readSubAssets(c, root.Get("subAssets")),
	}
	if err := f.findSource(project, name); err != nil {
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

// findSource resolves the source that the sidecar names. If that is gone and there is a file that the sidecar is
// named after, the two were renamed together.
func (f *file) findSource(project *source.Project, name string) (err error) {
	stem := path.Base(stemOf(name))
	f.source, err = project.Resolve(name, cmp.Or(f.root.Get("source").Text(), stem))
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	namesake, namesakeErr := project.Resolve(name, stem)
	if namesakeErr != nil {
		return err
	}
	f.source = namesake
	f.newSource = stem
	return nil
}
