package cook

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/engine/cooked"
)

// A Closure is what the cook of one declaration will read, as far as can be told beforehand.
type Closure struct {
	Files []string // sorted paths, without the declaration's own
	// Parents gives the declaration of each packageId that an instance descends from.
	Parents map[string]string
	// PackageID is the declaration's own, which a script tells only by running its definition.
	PackageID string
}

// Closure explores a declaration. A fault of the content is left for its cook to meet again.
func (p *Pipeline) Closure(ctx context.Context, d *Declaration) (Closure, error) {
	files, closure := p.newReader(d), Closure{Parents: map[string]string{}}
	explores := !d.Imported()
	if d.Imported() {
		content := files.fetch(cooked.Read{Ref: d.Source}).Data
		if importer, ok := p.producers.byName[d.Producer].(producer.Importer); ok {
			outline, _ := importer.Outline(d.Source, content)
			explores = outline.Explore
			for _, ref := range outline.Files {
				closure.add(files.locate(cooked.Read{Ref: ref})) // there is no need to read them
			}
		}
	}
	if explores {
		product, err := p.cook(ctx, d, files, true)
		if err != nil {
			return closure, err
		}
		defer product.Release()
		closure.PackageID = product.Facts.PackageID
	}
	for _, read := range slices.SortedFunc(maps.Keys(files.answers), cooked.Read.Compare) {
		closure.add(files.locate(read))
		if found := files.answers[read]; found.err == nil && read.Kind == cooked.ReadPackage {
			closure.Parents[read.Ref] = found.path
		} else if found.err == nil && (read.Kind == cooked.ReadModule || read.Kind == cooked.ReadNearbyModule) {
			closure.Files = append(closure.Files, path.Join(found.path, "package.json"))
		}
	}
	slices.Sort(closure.Files)
	closure.Files = slices.DeleteFunc(slices.Compact(closure.Files), func(name string) bool { return name == d.stored })
	return closure, nil
}

func (c *Closure) add(path string, isFile bool, err error) {
	if isFile && err == nil {
		c.Files = append(c.Files, path)
	}
}
