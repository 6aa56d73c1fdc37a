package release

import (
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/packcook/packcook/pack"
)

// A findable is an asset, built or only declared, with everything that a person may call it.
type findable struct {
	guid                    pack.GUID
	sourcePath, declaration string
}

// Find returns the assets that a query stands for: a GUID, or the path of a source or a declaration. A path is
// relative to the project in projectDir, or else as a shell completes it. sources may be nil.
func (r *Release) Find(sources *Sources, projectDir, query string) ([]pack.GUID, error) {
	all := r.findables(sources)
	guid, isGUID := pack.ParseGUID(strings.TrimSpace(query))
	tests := []func(findable) bool{
		func(f findable) bool { return isGUID && f.guid == guid },
		isAt(query),
		isAt(relativeTo(projectDir, query)),
	}
	for _, test := range tests {
		if found := guidsWhere(all, test); len(found) > 0 {
			return found, nil
		}
	}
	expected := "the GUID of an asset, or the path of a source in the project"
	hint := "correct it, or give the right --catalog and --project"
	return nil, pack.Fault(pack.CodeAssetNotFound, query, expected, "neither", hint).
		Saying("no asset has %q as its GUID or its source", query)
}

func (r *Release) findables(sources *Sources) (all []findable) {
	for _, a := range r.Assets {
		all = append(all, findable{guid: a.GUID, sourcePath: a.SourcePath, declaration: a.SourcePath + pack.SuffixSidecar})
	}
	if sources == nil {
		return all
	}
	for _, row := range sources.Entries {
		all = append(all, findable{guid: row.GUID, sourcePath: row.Source.SourcePath, declaration: row.Source.Path})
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

// relativeTo returns "" if there is no such path.
func relativeTo(dir, name string) string {
	dir, _ = filepath.Abs(dir)
	name, _ = filepath.Abs(name)
	relative, _ := filepath.Rel(dir, name)
	return relative
}
