package release

import (
	"path"
	"strings"
)

func (a *Asset) change() Change {
	return Change{Link: a.link(), SourcePath: a.SourcePath, Bytes: a.Bytes}
}

// compare files an asset under what happened to it, if anything did. before is nil for a new one.
func (d *Diff) compare(before, after *Asset) {
	change := after.change()
	if before == nil {
		d.Added = append(d.Added, change)
		return
	}
	recooked := before.Kind != after.Kind || !sameContent(before, after)
	if recooked {
		change.Causes = causes(texts(before.Inputs), texts(after.Inputs))
	}
	if moved(before, after) {
		change.From = before.SourcePath
		change.Causes = append(change.Causes, "moved")
	}
	if recooked && change.Causes == nil {
		change.Causes = []string{"producer"} // nothing else is left
	}
	switch {
	case before.Kind != after.Kind:
		change.Was = before.Kind
		d.Retyped = append(d.Retyped, change)
	case change.Causes != nil:
		d.Changed = append(d.Changed, change)
	}
}

// moved reports whether an asset has another source than before, which is nil for a new one.
func moved(before, after *Asset) bool {
	return before != nil && before.SourcePath != "" && after.SourcePath != "" && before.SourcePath != after.SourcePath
}

func sameContent(before, after *Asset) bool {
	if before.Digest != "" {
		return strings.HasPrefix(after.Digest, before.Digest) // a baseline has only the start of a digest
	}
	// A row of studio-0.3 has no digest, so without its body only the body's name can tell.
	if before.body == nil || !namedByContent(after.body.Name) {
		return false
	}
	return path.Base(before.body.Name) == path.Base(after.body.Name)
}

// causes names the inputs that differ between two cooks of an asset whose content does.
func causes(before, after map[string]string) (found []string) {
	if len(before) == 0 || len(after) == 0 {
		return []string{"unknown"}
	}
	for _, name := range []string{"source", "settings", "rules", "dependency", "producer"} {
		if before[name] != after[name] {
			found = append(found, name)
		}
	}
	return found
}

// Source words where the asset comes from, and where it came from if it has moved.
func (c Change) Source() string {
	if c.From == "" {
		return c.SourcePath
	}
	return c.From + " → " + c.SourcePath
}
