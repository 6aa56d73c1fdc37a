package cook

import "slices"

// Closure returns the sorted paths of the existing files that a cook of d will
// read, as far as its producer can tell beforehand. d must be fresh from Declare.
func (p *Pipeline) Closure(d *Declaration) []string {
	var refs []string
	if d.Imported() {
		refs = append(refs, d.Source)
	}
	if lister, ok := p.producers.byName[d.Producer].(Lister); ok && d.Cookable() {
		var source []byte
		if d.Imported() {
			source = p.newReader(d).load(d.Source).Data
		}
		refs = append(refs, lister.List(d.document, source)...)
	}
	paths := []string{d.stored}
	for _, ref := range refs {
		if path, err := p.sources.Resolve(d.stored, ref); err == nil {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
