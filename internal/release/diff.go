package release

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
)

// A Change is an asset that differs between two releases.
type Change struct {
	Link
	SourcePath string `json:"sourcePath"`
	// Was is the earlier kind of a retyped asset.
	Was   string `json:"was,omitzero"`
	Bytes int64  `json:"bytes"`
	// Causes are among "source", "settings", "dependency" and "producer", or "unknown" for another tool's release.
	Causes []string `json:"causes,omitzero"`
}

// A Diff is what changed since a baseline.
type Diff struct {
	Added   []Change `json:"added"`
	Changed []Change `json:"changed"`
	Removed []Change `json:"removed"`
	Retyped []Change `json:"retyped"`
	// PatchBytes is what a player who has all of the baseline downloads.
	PatchBytes int64 `json:"patchBytes"`
	// PatchIsUpperBound says that the baseline is only an index, so artifacts that a changed body keeps count as new.
	PatchIsUpperBound bool `json:"patchIsUpperBound"`
}

func causes(before, after map[string]string) (found []string) {
	if len(before) == 0 || len(after) == 0 {
		return []string{"unknown"}
	}
	for _, name := range []string{"source", "settings", "dependency", "producer"} {
		if before[name] != after[name] {
			found = append(found, name)
		}
	}
	if found == nil {
		return []string{"producer"} // nothing else is left
	}
	return found
}

// identity is the same for a file that a browser need not fetch again.
func (f File) identity() string {
	if namedByContent(f.Name) {
		return f.Name
	}
	return f.Name + " " + f.Digest
}

// Diff compares a release with a baseline. It reads only the bodies that may differ.
func (r *Release) Diff(ctx context.Context, baseline *Release) (*Diff, error) {
	d, had := new(Diff), func(name string) bool { return baseline.recorded[shortDigest([]byte(name))] }
	if baseline.recorded == nil {
		old, kept := map[string]bool{}, map[string]bool{}
		for _, b := range r.bodies {
			kept[b.Name] = namedByContent(b.Name)
		}
		if err := each(ctx, baseline.bodies, func(_ int, b *body) {
			if !kept[b.Name] {
				_ = baseline.load(b) // it may be only an index
			}
		}); err != nil {
			return nil, err
		}
		for _, b := range baseline.bodies {
			for _, file := range b.downloads() {
				old[file.identity()] = true
			}
			d.PatchIsUpperBound = d.PatchIsUpperBound || b.err != nil
		}
		had = func(identity string) bool { return old[identity] }
	}
	fresh := slices.DeleteFunc(slices.Clone(r.bodies), func(b *body) bool { return namedByContent(b.Name) && had(b.Name) })
	if err := r.loadAll(ctx, fresh); err != nil {
		return nil, err
	}
	counted := map[string]bool{}
	for _, b := range fresh {
		for _, file := range b.downloads() {
			if !had(file.identity()) && !counted[file.Name] {
				counted[file.Name], d.PatchBytes = true, d.PatchBytes+file.Bytes
			}
		}
		for _, a := range b.assets {
			d.note(baseline.byGUID[a.GUID], a)
		}
	}
	if !bytes.Equal(r.index, baseline.index) && !had(indexIdentity(r.index)) {
		d.PatchBytes += int64(len(r.index))
	}
	for _, a := range baseline.Assets {
		if r.byGUID[a.GUID] == nil {
			d.Removed = append(d.Removed, a.change())
		}
	}
	for _, changes := range [][]Change{d.Added, d.Changed, d.Removed, d.Retyped} {
		slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(b.Bytes, a.Bytes) })
	}
	return d, nil
}

func shortDigest(data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:8])
}

func indexIdentity(index []byte) string { return "index " + shortDigest(index) }

func (a *Asset) change() Change {
	return Change{Link: a.link(), SourcePath: a.SourcePath, Bytes: a.Bytes}
}

func (d *Diff) note(before, after *Asset) {
	change := after.change()
	if before == nil {
		d.Added = append(d.Added, change)
		return
	}
	same := before.Digest != "" && len(after.Digest) >= len(before.Digest) && after.Digest[:len(before.Digest)] == before.Digest // a baseline has only its start
	if before.Digest == "" && before.body != nil {
		same = path.Base(before.body.Name) == path.Base(after.body.Name) && namedByContent(after.body.Name)
	}
	if change.Causes = causes(before.Inputs, after.Inputs); before.Kind != after.Kind {
		change.Was = before.Kind
		d.Retyped = append(d.Retyped, change)
	} else if !same {
		d.Changed = append(d.Changed, change)
	}
}
