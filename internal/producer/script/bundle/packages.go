package bundle

import (
	"cmp"
	"encoding/hex"
	"path"
	"strings"

	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

// An installed package.
type installed struct {
	extended.Module
	name     string
	id       string // the same for two copies of one version, which then share their modules
	pure     bool   // it has no side effects
	manifest *authored.Object
}

// fromPackage resolves a bare name as Node does. It returns nil if there is no such module.
func (b *Bundle) fromPackage(importer *module, specifier string, required bool) (*module, error) {
	conditions := "node|import|default"
	if required {
		conditions = "node|require|default"
	}
	if owner := importer.owner; owner != nil && strings.HasPrefix(specifier, "#") {
		target := mapped(owner.manifest.Object("imports"), specifier, conditions)
		if !strings.HasPrefix(target, "./") {
			return nil, nil
		}
		return b.probe(owner, path.Clean(target))
	}
	parts, length := strings.Split(specifier, "/"), 1
	if strings.HasPrefix(specifier, "@") && len(parts) > 1 {
		length = 2
	}
	owner, err := b.findPackage(importer, strings.Join(parts[:length], "/"))
	if owner == nil {
		return nil, err
	}
	subpath, exports := strings.Join(append([]string{"."}, parts[length:]...), "/"), owner.manifest.Get("exports")
	if exports == nil {
		if subpath == "." {
			subpath = cmp.Or(owner.manifest.Text("main"), owner.manifest.Text("module"), "index")
		}
		return b.probe(owner, path.Clean(subpath))
	}
	table := authored.As[*authored.Object](exports)
	if names := table.Names(); len(names) == 0 || !strings.HasPrefix(names[0], ".") {
		table = authored.NewObject(".", exports)
	}
	if target := mapped(table, subpath, conditions); target != "" {
		return b.probe(owner, path.Clean(target))
	}
	return nil, nil
}

func (b *Bundle) findPackage(importer *module, name string) (*installed, error) {
	var found extended.Module
	var ok bool
	switch {
	case importer.owner == nil:
		found, ok = b.folder.Module(path.Dir(importer.name), name)
	case importer.owner.name == name:
		return importer.owner, nil
	default:
		found, ok = importer.owner.Module.Module(name)
	}
	if !ok {
		return nil, nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if known := b.packages[found.Path()]; known != nil {
		return known, nil
	}
	text, err := found.Read("package.json")
	if err != nil {
		return nil, err
	}
	root, err := jsondoc.Parse(text)
	if err != nil {
		return nil, pack.Fault(pack.CodeModuleMissing, name+"/package.json", "JSON", err.Error(), "install the package again")
	}
	digest, manifest := pack.DigestOf(text), authored.As[*authored.Object](authored.From(root))
	b.packages[found.Path()] = &installed{found, name, "package/" + hex.EncodeToString(digest[:6]) + "/" + name, manifest.Get("sideEffects") == false, manifest}
	return b.packages[found.Path()], nil
}

// mapped looks a key up in a table of exports or imports, where the longest pattern with a star wins.
func mapped(table *authored.Object, key, conditions string) string {
	if table.Has(key) {
		return conditional(table.Get(key), conditions)
	}
	best, target := -1, ""
	for pattern, value := range table.All() {
		prefix, suffix, hasStar := strings.Cut(pattern, "*")
		rest, starts := strings.CutPrefix(key, prefix)
		if middle, ends := strings.CutSuffix(rest, suffix); hasStar && starts && ends && len(prefix) > best {
			best, target = len(prefix), strings.ReplaceAll(conditional(value, conditions), "*", middle)
		}
	}
	return target
}

func conditional(value any, conditions string) (target string) {
	for _, choice := range authored.As[[]any](value) {
		target = cmp.Or(target, conditional(choice, conditions))
	}
	for condition, choice := range authored.As[*authored.Object](value).All() {
		if pack.Among(conditions, condition) {
			target = cmp.Or(target, conditional(choice, conditions))
		}
	}
	return cmp.Or(target, authored.As[string](value))
}
