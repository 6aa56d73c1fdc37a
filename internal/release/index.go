package release

import (
	"path"
	"strings"

	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// parse reads the rows of the index, or the assets of a baseline. It returns the first fault.
func (r *Release) parse() error {
	c := &pack.Checker{Code: diag.CatalogInvalid, Hint: rebuild}
	root, plain := parseIndexText(c, r.index)
	r.root = root
	r.Target = pack.Studio // until a row shows otherwise
	r.byGUID = map[pack.GUID]*Asset{}

	schema := root.Get("schemaVersion").Text()
	switch {
	case !root.Exists():
	case strings.HasPrefix(schema, baselineFamily):
		r.parseBaseline(c, root)
	case !plain:
		const extras = "comments, trailing commas or a byte order mark"
		c.Diagnostics = pack.Diagnostics{pack.Fault(c.Code, "the index", "plain JSON", extras, rebuild).
			Saying("the index has %s, which a browser refuses", extras)}
	case root.Get("entries").Exists() && !strings.HasPrefix(schema, "pack-index-"):
		r.parseRows(c, root.Get("entries")) // a dev server's catalog
	default:
		r.parseRows(c, root)
	}
	if len(c.Diagnostics) > 0 {
		return c.Diagnostics.In(r.indexLocation())[0]
	}
	return nil
}

// parseIndexText reports whether the text is as plain as a browser needs it. If it is not, it is read leniently,
// because a baseline is checked in and so passes through editors.
func parseIndexText(c *pack.Checker, text []byte) (root jsondoc.Value, plain bool) {
	root, err := jsondoc.Generated(text)
	if err == nil {
		return root, true
	}
	file, err := source.NewFile(pack.IndexFile, text)
	if err != nil {
		c.Add(pack.Fault(c.Code, "the document", "JSON", err.Error(), "run git lfs pull"), pack.Position{})
		return jsondoc.Value{}, false
	}
	root, _ = c.Parse(file.Data)
	return root, false
}

// indexLocation names the index for a person.
func (r *Release) indexLocation() string {
	if r.Dir == r.Location || r.unpacked != "" {
		return path.Join(r.Location, pack.IndexFile)
	}
	return r.Location
}

// parseRows reads an array of rows, or an object that has them beside their tables.
func (r *Release) parseRows(c *pack.Checker, rows jsondoc.Value) {
	var publications, projections table
	if rows.Get("schemaVersion").Text() == packfile.IndexTablesSchema {
		c.Closed(rows, "schemaVersion", "entries", "publications", "projections")
		publications = readTable(c, rows.Get("publications"))
		projections = readTable(c, rows.Get("projections"))
		rows = rows.Get("entries")
	}
	c.Array(rows)
	bodies := map[string]*body{}
	for _, row := range rows.Items() {
		a := &Asset{
			Kind:        c.Text(row.Get("kind")),
			SourcePath:  row.Get("sourcePath").Text(),
			SourceKey:   row.Get("sourceKey").Text(),
			Fingerprint: row.Get("inputFingerprint").Text(),
			Inputs:      row.Get("inputDigests"),
			Refs:        guids(row.Get("refs")),
			row:         row,
			publication: publications.of(c, row, "publication"),
			projection:  projections.of(c, row, "projection"),
		}
		a.Name = ownName(row.Get("name").Text(), a.Kind, a.SourceKey, a.SourcePath)
		r.add(c, row.Get("guid"), a)
		if a.publication.Exists() { // only the current era has publications
			r.Target = pack.Current
			a.Digest = a.published().Get("digest").Text()
		}
		name := r.files.locate(row.Get("packageUrl").Text())
		if bodies[name] == nil {
			bodies[name] = &body{File: File{Name: name}}
			r.bodies = append(r.bodies, bodies[name])
		}
		a.body = bodies[name]
		a.body.assets = append(a.body.assets, a)
	}
	publications.checkAllUsed(c)
	projections.checkAllUsed(c)
}

func (r *Release) add(c *pack.Checker, guid jsondoc.Value, a *Asset) {
	a.GUID, _ = c.GUID(guid)
	c.Need(r.byGUID[a.GUID] == nil, guid, "a GUID that no other row has")
	r.Assets = append(r.Assets, a)
	r.byGUID[a.GUID] = a
}

// published returns the asset's own item among the outputs of its publication.
func (a *Asset) published() jsondoc.Value {
	guid := a.row.Get("guid").Text()
	for _, output := range a.publication.Get("outputs").Items() {
		if strings.EqualFold(output.Get("guid").Text(), guid) {
			return output
		}
	}
	return jsondoc.Value{}
}

func texts(object jsondoc.Value) map[string]string {
	members := map[string]string{}
	for name, value := range object.Members() {
		members[name] = value.Text()
	}
	return members
}

// guidOf returns the zero GUID for anything that is none.
func guidOf(value jsondoc.Value) pack.GUID {
	guid, _ := pack.ParseGUID(value.Text())
	return guid
}

func guids(list jsondoc.Value) (all []pack.GUID) {
	for _, item := range list.Items() {
		all = append(all, guidOf(item))
	}
	return all
}
