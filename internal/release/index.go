package release

import (
	"path"
	"strings"

	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

const rebuild = "run packcook build, and ship its whole output"

// A Release is an index, and the files that it names.
type Release struct {
	Location string
	// Dir is the folder of the index, if it is on this machine.
	Dir    string
	Target pack.Target
	Assets []*Asset

	files     store
	temporary string
	index     []byte
	root      jsondoc.Value
	byGUID    map[pack.GUID]*Asset
	bodies    []*body
	// recorded are the files of a baseline, which has no others.
	recorded map[string]bool
}

// An Asset is one row. Load adds what its body says.
type Asset struct {
	GUID                   pack.GUID
	Kind, Name, SourcePath string
	Fingerprint            string
	// Digest identifies its content, or is "" until that is known.
	Digest string
	// Inputs has a digest for each cause of change.
	Inputs map[string]string
	Refs   []pack.GUID
	// Bytes counts its text in the body, and its artifacts.
	Bytes     int64
	Artifacts []File

	row, entry jsondoc.Value
	body       *body
}

// A File is one that a release ships.
type File struct {
	Name, Digest string
	Bytes        int64
}

func (r *Release) parse() error {
	c := &pack.Checker{Code: pack.CodeCatalogInvalid, Hint: rebuild}
	root, err := jsondoc.Generated(r.index) // as strict as a browser
	if err != nil {                         // a baseline is checked in, and so passes through editors
		if text, unusable := source.NewFile(pack.IndexFile, r.index); unusable != nil {
			c.Add(pack.Fault(c.Code, "the document", "JSON", unusable.Error(), "run git lfs pull"), pack.Position{})
		} else {
			root, _ = c.Parse(text.Data)
		}
	}
	r.root, r.Target, r.byGUID = root, pack.Studio, map[pack.GUID]*Asset{}
	switch {
	case strings.HasPrefix(root.Get("schemaVersion").Text(), baselineFamily):
		r.parseBaseline(c, root)
	case err != nil && root.Exists():
		c.Diagnostics = pack.Diagnostics{pack.Fault(c.Code, "the index", "plain JSON", "comments, trailing commas or a byte order mark", rebuild)}
	case err != nil:
	case root.Get("entries").Exists() && !strings.HasPrefix(root.Get("schemaVersion").Text(), "pack-index-"):
		r.parseRows(c, root.Get("entries"))
	default:
		r.parseRows(c, root)
	}
	if len(c.Diagnostics) > 0 {
		if r.Dir == r.Location || r.temporary != "" {
			return c.Diagnostics.In(path.Join(r.Location, pack.IndexFile))[0]
		}
		return c.Diagnostics.In(r.Location)[0]
	}
	return nil
}

func (r *Release) add(c *pack.Checker, guid jsondoc.Value, a *Asset) {
	a.GUID, _ = c.GUID(guid)
	c.Need(r.byGUID[a.GUID] == nil, guid, "a GUID that no other row has")
	r.Assets, r.byGUID[a.GUID] = append(r.Assets, a), a
}

func texts(object jsondoc.Value) map[string]string {
	members := map[string]string{}
	for name, value := range object.Members() {
		members[name] = value.Text()
	}
	return members
}

func guids(list jsondoc.Value) (all []pack.GUID) {
	for _, item := range list.Items() {
		guid, _ := pack.ParseGUID(item.Text())
		all = append(all, guid)
	}
	return all
}

func (r *Release) parseRows(c *pack.Checker, rows jsondoc.Value) {
	c.Array(rows)
	bodies := map[string]*body{}
	for _, row := range rows.Items() {
		a := &Asset{
			Kind: c.Text(row.Get("kind")), Name: row.Get("name").Text(), SourcePath: row.Get("sourcePath").Text(),
			Fingerprint: row.Get("inputFingerprint").Text(), Inputs: texts(row.Get("inputDigests")), Refs: guids(row.Get("refs")), row: row,
		}
		r.add(c, row.Get("guid"), a)
		if row.Get("publication").Exists() {
			r.Target, a.Digest = pack.Current, a.published().Get("digest").Text()
		}
		name := r.files.locate(row.Get("packageUrl").Text())
		if a.body = bodies[name]; a.body == nil {
			a.body = &body{File: File{Name: name}}
			bodies[name], r.bodies = a.body, append(r.bodies, a.body)
		}
		a.body.assets = append(a.body.assets, a)
	}
}

// published returns the asset's own entry among the outputs of its publication.
func (a *Asset) published() jsondoc.Value {
	guid := a.row.Get("guid").Text()
	for _, output := range a.row.Get("publication").Get("outputs").Items() {
		if strings.EqualFold(output.Get("guid").Text(), guid) {
			return output
		}
	}
	return jsondoc.Value{}
}

// Users returns, by GUID, the assets that refer to it.
func (r *Release) Users() map[pack.GUID][]*Asset {
	users := map[pack.GUID][]*Asset{}
	for _, a := range r.Assets {
		for _, ref := range a.Refs {
			if list := users[ref]; len(list) == 0 || list[len(list)-1] != a {
				users[ref] = append(list, a)
			}
		}
	}
	return users
}
