package release

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"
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

// A Diff is what changed since a baseline. Each list has the largest asset first.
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

// A Line is one change, with its sort as a word.
type Line struct {
	Change
	Sort string
}

// Lines returns every change, beginning with the sorts that can break a game.
func (d *Diff) Lines() (lines []Line) {
	add := func(sort string, changes []Change) {
		for _, change := range changes {
			lines = append(lines, Line{Change: change, Sort: sort})
		}
	}
	add("removed", d.Removed)
	add("retyped", d.Retyped)
	add("added", d.Added)
	add("changed", d.Changed)
	return lines
}

// Summary counts the changes.
func (d *Diff) Summary() string {
	download := Size(d.PatchBytes)
	if d.PatchIsUpperBound {
		download = "at most " + download
	}
	return fmt.Sprintf("%d added, %d changed, %d removed, %d retyped; a returning player downloads %s",
		len(d.Added), len(d.Changed), len(d.Removed), len(d.Retyped), download)
}

// Diff compares a release with a baseline. It reads only the bodies that may differ.
func (r *Release) Diff(ctx context.Context, baseline *Release) (*Diff, error) {
	had, complete, err := baseline.downloaded(ctx, r)
	if err != nil {
		return nil, err
	}
	unchanged := func(b *body) bool { return namedByContent(b.Name) && had(b.Name) }
	fresh := slices.DeleteFunc(slices.Clone(r.bodies), unchanged)
	if err := r.loadAll(ctx, fresh); err != nil {
		return nil, err
	}

	d := &Diff{PatchBytes: bytesToFetch(fresh, had), PatchIsUpperBound: !complete}
	if !bytes.Equal(r.index, baseline.index) && !had(indexIdentity(r.index)) {
		d.PatchBytes += int64(len(r.index))
	}
	for _, b := range fresh {
		for _, a := range b.assets {
			d.compare(baseline.byGUID[a.GUID], a)
		}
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

// downloaded returns a test for whether a player of this release has the file with some identity. Bodies that the
// later release keeps are not read. complete is false if another could not be, as when the release is only an index.
func (r *Release) downloaded(ctx context.Context, later *Release) (had func(string) bool, complete bool, err error) {
	if r.recorded != nil {
		return func(identity string) bool { return r.recorded[shortDigest([]byte(identity))] }, true, nil
	}
	kept := map[string]bool{}
	for _, b := range later.bodies {
		kept[b.Name] = namedByContent(b.Name)
	}
	replaced := slices.DeleteFunc(slices.Clone(r.bodies), func(b *body) bool { return kept[b.Name] })
	if err := r.tryLoading(ctx, replaced); err != nil {
		return nil, false, err
	}
	identities := map[string]bool{}
	for _, b := range r.bodies {
		for _, file := range b.downloads() {
			identities[file.identity()] = true
		}
	}
	complete = !slices.ContainsFunc(r.bodies, func(b *body) bool { return b.err != nil })
	return func(identity string) bool { return identities[identity] }, complete, nil
}

// bytesToFetch counts each file of some loaded bodies once, unless the player had it.
func bytesToFetch(bodies []*body, had func(identity string) bool) (total int64) {
	counted := map[string]bool{}
	for _, b := range bodies {
		for _, file := range b.downloads() {
			if !had(file.identity()) && !counted[file.Name] {
				counted[file.Name] = true
				total += file.Bytes
			}
		}
	}
	return total
}

// identity is the same for a file that a browser need not fetch again.
func (f File) identity() string {
	if namedByContent(f.Name) {
		return f.Name
	}
	return f.Name + " " + f.Digest
}

func indexIdentity(index []byte) string { return "index " + shortDigest(index) }

func shortDigest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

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
	change.Causes = causes(before.Inputs, after.Inputs)
	switch {
	case before.Kind != after.Kind:
		change.Was = before.Kind
		d.Retyped = append(d.Retyped, change)
	case !sameContent(before, after):
		d.Changed = append(d.Changed, change)
	}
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
