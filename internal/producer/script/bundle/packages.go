package bundle

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

// An npmPackage is one installed copy of an npm package. Two copies have separate modules, as they do in Node, even if
// their files are the same: each has its own state, and may find other packages beside it.
type npmPackage struct {
	files extended.Module
	name  string
	// release is the start of the digest of its package.json, which tells its versions apart.
	release string
	// ordinal tells apart the copies of one release, from zero.
	ordinal int
	// description is its package.json.
	description *authored.Object
}

// id starts the ids of the copy's modules. It tells nothing of where the copy lies.
func (p *npmPackage) id() string {
	if p.ordinal == 0 {
		return "package/" + p.release + "/" + p.name
	}
	return fmt.Sprintf("package/%s-%d/%s", p.release, p.ordinal, p.name)
}

// numberCopies gives the copies of each release their ordinals, in the order of their paths, and reports whether any
// release has several. While esbuild ran, they were numbered in the order in which it met them, which varies.
func (b *Bundle) numberCopies() (hasCopies bool) {
	counts := map[string]int{}
	for _, path := range slices.Sorted(maps.Keys(b.packages)) {
		installed := b.packages[path]
		installed.ordinal = counts[installed.release]
		counts[installed.release]++
		hasCopies = hasCopies || installed.ordinal > 0
	}
	return hasCopies
}

// isPure reports whether the package says that importing it has no side effects.
func (p *npmPackage) isPure() bool { return p.description.Get("sideEffects") == false }

// fromPackage resolves a bare name as Node does. It returns nil if there is no such module.
func (b *Bundle) fromPackage(importer *module, specifier string, required bool) (*module, error) {
	if importer.owner != nil && strings.HasPrefix(specifier, "#") {
		target := lookUp(importer.owner.description.Object("imports"), specifier, required)
		if !strings.HasPrefix(target, "./") {
			return nil, nil
		}
		return b.probe(importer.owner, path.Clean(target))
	}
	name, subpath := splitPackageName(specifier)
	owner, err := b.findPackage(importer, name)
	if owner == nil {
		return nil, err
	}
	target := owner.exported(subpath, required)
	if target == "" {
		return nil, nil
	}
	return b.probe(owner, path.Clean(target))
}

// splitPackageName parts "@scope/name/a/b" into "@scope/name" and "./a/b". The subpath of a name alone is ".".
func splitPackageName(specifier string) (name, subpath string) {
	parts := strings.Split(specifier, "/")
	length := 1
	if strings.HasPrefix(specifier, "@") && len(parts) > 1 {
		length = 2
	}
	name = strings.Join(parts[:length], "/")
	return name, "." + strings.TrimPrefix(specifier, name)
}

// findPackage returns the npm package that a module means by a name, or nil.
func (b *Bundle) findPackage(importer *module, name string) (*npmPackage, error) {
	owner := importer.owner
	if owner == nil {
		if files, isInstalled := b.folder.Module(path.Dir(importer.name), name); isInstalled {
			return b.openPackage(files, name)
		}
		return nil, nil
	}
	// A package with exports means itself by its own name. One without may depend on another version of itself.
	isOwnName := owner.name == name
	if isOwnName && owner.description.Has("exports") {
		return owner, nil
	}
	if files, isInstalled := owner.files.Module(name); isInstalled {
		return b.openPackage(files, name)
	}
	if isOwnName {
		return owner, nil
	}
	return nil, nil
}

// openPackage returns the one npmPackage of an installed copy.
func (b *Bundle) openPackage(files extended.Module, name string) (*npmPackage, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if known := b.packages[files.Path()]; known != nil {
		return known, nil
	}
	text, err := files.Read("package.json")
	if err != nil {
		return nil, err
	}
	root, err := jsondoc.Parse(text)
	if err != nil {
		subject := name + "/package.json"
		return nil, pack.Fault(diag.ModuleMissing, subject, "JSON", err.Error(), "install the package again")
	}
	digest := pack.DigestOf(text)
	description := authored.As[*authored.Object](authored.From(root))
	opened := &npmPackage{
		files:       files,
		name:        cmp.Or(description.Text("name"), name), // Links may give one copy several names.
		release:     hex.EncodeToString(digest[:6]),
		description: description,
	}
	for _, other := range b.packages {
		if other.release == opened.release {
			opened.ordinal++
		}
	}
	b.packages[files.Path()] = opened
	return opened, nil
}

// exported returns the file that the package offers at a subpath, or "" if it offers none.
func (p *npmPackage) exported(subpath string, required bool) string {
	exports := p.description.Get("exports")
	if exports == nil && subpath == "." {
		return cmp.Or(p.description.Text("main"), p.description.Text("module"), "index")
	}
	if exports == nil {
		return subpath
	}
	table := authored.As[*authored.Object](exports)
	keys := table.Names()
	if len(keys) == 0 || !strings.HasPrefix(keys[0], ".") { // A target or conditions alone are those of ".".
		table = authored.NewObject(".", exports)
	}
	return lookUp(table, subpath, required)
}

// lookUp returns the target of a key in a table of exports or imports, or "". Of the patterns with a star that match,
// the one with the longest prefix wins.
func lookUp(table *authored.Object, key string, required bool) (target string) {
	if table.Has(key) {
		return chooseTarget(table.Get(key), required)
	}
	longest := -1
	for pattern, value := range table.All() {
		middle, matches := matchStar(pattern, key)
		prefixLength := strings.IndexByte(pattern, '*')
		if matches && prefixLength > longest {
			longest = prefixLength
			target = strings.ReplaceAll(chooseTarget(value, required), "*", middle)
		}
	}
	return target
}

// matchStar returns the part of a name that the star in a pattern stands for.
func matchStar(pattern, name string) (middle string, matches bool) {
	prefix, suffix, hasStar := strings.Cut(pattern, "*")
	rest, hasPrefix := strings.CutPrefix(name, prefix)
	middle, hasSuffix := strings.CutSuffix(rest, suffix)
	return middle, hasStar && hasPrefix && hasSuffix
}

// chooseTarget returns the first path among a value's alternatives and the conditions that Node meets, or "".
func chooseTarget(value any, required bool) (target string) {
	form := "import"
	if required {
		form = "require"
	}
	switch value := value.(type) {
	case string:
		return value
	case []any:
		for _, alternative := range value {
			target = cmp.Or(target, chooseTarget(alternative, required))
		}
	case *authored.Object:
		for condition, choice := range value.All() {
			if condition == "node" || condition == form || condition == "default" {
				target = cmp.Or(target, chooseTarget(choice, required))
			}
		}
	}
	return target
}
