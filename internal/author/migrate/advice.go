package migrate

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// advise tells of the two settings that an older game needs before it builds. Its code fetched scenes from wherever
// they lay, and registered some assets itself.
func (r *run) advise(files []*file) pack.Diagnostics {
	if strays := r.findStrays(files); len(strays) > 0 {
		// A stray may well declare what the others lack, so refs are judged once there is none.
		return r.adviseRoots(strays)
	}
	return r.adviseExternal(files)
}

// findStrays returns the declarations in the project's folder that no root reaches, and that a build would cook.
func (r *run) findStrays(files []*file) []string {
	whole, err := source.Open(r.Project.Project, []string{"."}, nil, new(source.Index))
	if err != nil {
		return nil // The project was open a moment ago.
	}
	isReached := map[string]bool{}
	for _, f := range files {
		isReached[f.path] = true
	}
	// What is wrong outside the roots is no fault of the project's.
	all, _ := whole.Scan(r.Project.Target)
	return slices.DeleteFunc(all, func(at string) bool { return isReached[at] || !isCooked(whole, at) })
}

// isCooked is false for a shader's sidecar, and for the bodies of an output, which are named as Packs are.
func isCooked(project *source.Project, at string) bool {
	folder := path.Dir(at)
	if path.Base(folder) == pack.AssetsDir && project.Has(path.Join(path.Dir(folder), pack.IndexFile)) {
		return false
	}
	content, err := project.Load(at)
	if err != nil {
		return false
	}
	root, _ := jsondoc.Parse(content.Data) // A script is no JSON, and is cooked.
	return !pack.LeftOut(root)
}

func (r *run) adviseRoots(strays []string) (advice pack.Diagnostics) {
	roots := slices.Clone(r.Project.Roots)
	for _, at := range strays {
		folder, _, _ := strings.Cut(at, "/")
		if !slices.Contains(roots, folder) {
			roots = append(roots, folder)
		}
	}
	hint := "to cook it, put " + setting("roots", roots) + " in packcook.json, and migrate again"
	for _, at := range strays {
		fault := pack.Fault(diag.OutsideRoots, at, "a declaration under a root", "one outside them", hint)
		fault.Saying("this declaration lies outside the roots, so it is neither migrated nor cooked")
		advice = append(advice, fault.AsWarning().At(at, pack.Position{}))
	}
	return advice
}

// adviseExternal names the GUIDs that Packs refer to and that nothing declares.
func (r *run) adviseExternal(files []*file) pack.Diagnostics {
	isKnown := map[pack.GUID]bool{}
	for _, guid := range r.Project.ExternalGUIDs {
		isKnown[guid] = true
	}
	for _, f := range files {
		// Only a build tells what a script, an instance or a keyed Pack declares, or what a broken file was meant to.
		if f.root.Get("assets").Type() != jsondoc.Array && f.root.Get("subAssets").Type() != jsondoc.Array {
			return nil
		}
		for _, list := range present(f.root, "assets", "subAssets") {
			for _, asset := range list.Items() {
				guid, _ := pack.ParseGUID(asset.Get("guid").Text())
				isKnown[guid] = true
			}
		}
	}
	firstUser := map[string]string{}
	for _, f := range slices.Backward(files) {
		for _, guid := range refsOf(f.root) {
			if !isKnown[guid] && !kind.IsSupplied(r.Project.Target, guid) {
				firstUser[guid.String()] = f.path
			}
		}
	}
	return r.danglingRefs(firstUser)
}

func refsOf(root jsondoc.Value) (refs []pack.GUID) {
	for _, asset := range root.Get("assets").Items() {
		for _, ref := range asset.Get("refs").Items() {
			if guid, ok := pack.ParseGUID(ref.Text()); ok {
				refs = append(refs, guid)
			}
		}
	}
	return refs
}

// danglingRefs warns once of each GUID, at the first file that uses it.
func (r *run) danglingRefs(firstUser map[string]string) (advice pack.Diagnostics) {
	dangling := slices.Sorted(maps.Keys(firstUser))
	var external []string
	for _, guid := range r.Project.ExternalGUIDs {
		external = append(external, guid.String())
	}
	line := setting("externalGuids", slices.Concat(external, dangling))
	hint := "if the game's code supplies these assets, put " + line + " in packcook.json"
	for _, guid := range dangling {
		fault := pack.Fault(diag.RefMissing, "a ref", "a declared asset", guid, hint)
		fault.Saying("this Pack refers to %s, which nothing declares", guid)
		advice = append(advice, fault.AsWarning().At(firstUser[guid], pack.Position{}))
	}
	return advice
}

// setting writes a member of packcook.json whose value is a list of texts.
func setting(name string, items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = jsondoc.Quote(item)
	}
	return jsondoc.Quote(name) + ": [" + strings.Join(quoted, ", ") + "]"
}
