package release

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// NameOf returns what a person calls the asset of a row.
func NameOf(row *catalog.Entry) string {
	return ownName(cmp.Or(row.Name, row.DisplayName()), row.Kind, row.SourceKey, row.Source.SourcePath)
}

// ownName prefers the name in an object's key, "kind:name", to that of its file. A row is named after its file if
// its sidecar gives no name, and then all the clips of a model would be called alike.
func ownName(rowName, kind, sourceKey, sourcePath string) string {
	name, keyed := strings.CutPrefix(sourceKey, kind+":")
	namedAfterFile := rowName == "" || rowName == path.Base(sourcePath)
	if namedAfterFile && keyed && name != kind { // "font:font" is a role, and no name
		return name
	}
	return rowName
}

// A findable is an asset, built or only declared, with everything that a person may call it.
type findable struct {
	guid                    pack.GUID
	sourcePath, declaration string
	name, sourceKey         string
}

// Find returns the assets that a query stands for: a GUID, the path of a source or a declaration, a name or a source
// key. A path is relative to the project in projectDir, or else as a shell completes it. sources may be nil.
func (r *Release) Find(sources *Sources, projectDir, query string) ([]pack.GUID, error) {
	all := r.findables(sources)
	guid, isGUID := pack.ParseGUID(strings.TrimSpace(query))
	tests := []func(findable) bool{
		func(f findable) bool { return isGUID && f.guid == guid },
		isAt(query),
		isAt(relativeTo(projectDir, query)),
		isCalled(query, func(a, b string) bool { return a == b }),
		isCalled(query, strings.EqualFold),
	}
	for _, test := range tests {
		if found := guidsWhere(all, test); len(found) > 0 {
			return found, nil
		}
	}
	expected := "the GUID or the name of an asset, or the path of a source in the project"
	hint := "correct it, or give the right --catalog and --project"
	return nil, pack.Fault(diag.AssetNotFound, query, expected, "none of these", hint).
		Saying("no asset has %q as its GUID, its name or its source", query)
}

func (r *Release) findables(sources *Sources) []findable {
	all := make([]findable, 0, 2*len(r.Assets)) // nearly every asset is both built and declared
	for _, a := range r.Assets {
		all = append(all, findable{
			guid:        a.GUID,
			sourcePath:  a.SourcePath,
			declaration: a.SourcePath + pack.SuffixSidecar,
			name:        a.Name,
			sourceKey:   a.SourceKey,
		})
	}
	if sources == nil {
		return all
	}
	for _, row := range sources.Entries {
		all = append(all, findable{
			guid:        row.GUID,
			sourcePath:  row.Source.SourcePath,
			declaration: row.Source.Path,
			name:        NameOf(&row),
			sourceKey:   row.SourceKey,
		})
	}
	return all
}

// guidsWhere lists an asset once, even if it is both built and declared.
func guidsWhere(all []findable, test func(findable) bool) (found []pack.GUID) {
	listed := map[pack.GUID]bool{}
	for _, f := range all {
		if test(f) && !listed[f.guid] {
			listed[f.guid] = true
			found = append(found, f.guid)
		}
	}
	return found
}

func isAt(name string) func(findable) bool {
	name = norm.NFC.String(path.Clean(strings.ReplaceAll(name, `\`, "/")))
	return func(f findable) bool { return name == f.sourcePath || name == f.declaration }
}

// isCalled also finds the objects whose keys add "@clue" or "#2" to a name that they share.
func isCalled(query string, equal func(a, b string) bool) func(findable) bool {
	query = norm.NFC.String(query)
	is := func(name string) bool { return name != "" && equal(norm.NFC.String(name), query) }
	return func(f findable) bool {
		suffix := strings.LastIndexAny(f.name, "@#")
		fromKey := strings.HasSuffix(f.sourceKey, ":"+f.name)
		return is(f.name) || is(f.sourceKey) || fromKey && suffix > 0 && is(f.name[:suffix])
	}
}

// relativeTo returns "" if there is no such path.
func relativeTo(dir, name string) string {
	dir, _ = filepath.Abs(dir)
	name, _ = filepath.Abs(name)
	relative, _ := filepath.Rel(dir, name)
	return relative
}
