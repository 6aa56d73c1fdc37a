package release

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
)

// A Change is an asset that differs between two releases.
type Change struct {
	Link
	SourcePath string `json:"sourcePath"`
	// From is the earlier source of an asset that has moved.
	From string `json:"from,omitzero"`
	// Was is the earlier kind of a retyped asset.
	Was   string `json:"was,omitzero"`
	Bytes int64  `json:"bytes"`
	// Causes are among "source", "settings", "rules", "dependency" and "producer", or "unknown" for another tool's
	// release, and then "moved".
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
	// PatchSentBytes is the same as sent, and PatchSentIsEstimate says that its large files were sampled.
	PatchSentBytes      int64 `json:"patchSentBytes"`
	PatchSentIsEstimate bool  `json:"patchSentIsEstimate"`
	// PatchIsUpperBound says that the baseline is only an index, so artifacts that a changed body keeps count as new.
	PatchIsUpperBound bool `json:"patchIsUpperBound"`
	// Scenes are those that load a file which the baseline lacks, apart from the index.
	Scenes []Scene `json:"scenes"`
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
	download := SentSize(d.PatchSentBytes, d.PatchSentIsEstimate) + " as sent (" + Size(d.PatchBytes) + " stored)"
	if d.PatchIsUpperBound {
		download = "at most " + download
	}
	return fmt.Sprintf("%d added, %d changed, %d removed, %d retyped; a returning player downloads %s",
		len(d.Added), len(d.Changed), len(d.Removed), len(d.Retyped), download)
}

// Diff compares a release with a baseline. It reads only the bodies that may differ, and those that scenes load.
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

	d := &Diff{PatchIsUpperBound: !complete}
	if err := d.listChanges(ctx, baseline, r, fresh); err != nil {
		return nil, err
	}

	patch := filesToFetch(fresh, had)
	if !bytes.Equal(r.index, baseline.index) && !had(r.indexIdentity()) {
		patch = append(patch, r.indexFile())
	}
	download, err := r.scale.weigh(ctx, r, patch)
	if err != nil {
		return nil, err
	}
	d.PatchBytes = storedBytes(patch)
	d.PatchSentBytes = download.bytes
	d.PatchSentIsEstimate = download.estimated
	if d.Scenes, err = r.changedScenes(ctx, baseline, fresh); err != nil {
		return nil, err
	}
	return d, nil
}

// listChanges compares the assets of the fresh bodies, and of those whose source has moved.
func (d *Diff) listChanges(ctx context.Context, baseline, r *Release, fresh []*body) error {
	isFresh := setOf(fresh)
	hasMoved := func(a *Asset) bool { return moved(baseline.byGUID[a.GUID], a) }
	suspects := slices.DeleteFunc(slices.Clone(r.bodies), func(b *body) bool {
		return !isFresh[b] && !slices.ContainsFunc(b.assets, hasMoved)
	})
	if err := r.loadAll(ctx, suspects); err != nil {
		return err
	}
	for _, b := range suspects {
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
	return nil
}

func setOf(bodies []*body) map[*body]bool {
	set := make(map[*body]bool, len(bodies))
	for _, b := range bodies {
		set[b] = true
	}
	return set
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

// filesToFetch lists each file of some loaded bodies once, unless the player had it.
func filesToFetch(bodies []*body, had func(identity string) bool) (files []File) {
	counted := map[string]bool{}
	for _, b := range bodies {
		for _, file := range b.downloads() {
			if !had(file.identity()) && !counted[file.Name] {
				counted[file.Name] = true
				files = append(files, file)
			}
		}
	}
	return files
}

// identity is the same for a file that a browser need not fetch again.
func (f File) identity() string {
	if namedByContent(f.Name) {
		return f.Name
	}
	return f.Name + " " + f.Digest
}

func (r *Release) indexIdentity() string { return "index " + r.indexFile().Digest }

func shortDigest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}
