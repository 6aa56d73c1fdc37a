package cook

import "slices"

// Closure returns the sorted paths of the existing files that a cook of d will
// read besides the declaration, as far as its importer can tell beforehand.
func (p *Pipeline) Closure(d *Declaration) []string {
	if !d.Imported() {
		return nil
	}
	refs := []string{d.Source}
	if importer, ok := p.producers.byName[d.Producer].(Importer); ok {
		outline, _ := importer.Outline(d.Source, p.newReader(d).load(d.Source).Data) // the cook meets any fault again
		refs = append(refs, outline.Files...)
	}
	var paths []string
	for _, ref := range refs {
		if path, err := p.sources.Resolve(d.stored, ref); err == nil {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
