package link

import (
	"cmp"
	"io"
	"slices"
	"strconv"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Live is what a dev server knows of a declaration besides its manifest. Each generation needs Lives of its own,
// because Snapshot.Next writes the declaration's history into them.
type Live struct {
	// Open returns one of the manifest's files.
	Open func(name string) (io.ReadSeekCloser, error)
	// Failure says why the declaration's import failed. The manifest then has no outputs.
	Failure pack.Diagnostics

	revision catalog.Revision
	// lastKnownGood has, while the declaration is a failure, what each of its assets was published as before.
	lastKnownGood map[pack.GUID]goodState
}

// A goodState is the last state of an asset that cooked. Its declaration may have lain at another path.
type goodState struct {
	declaration *Declaration
	body        string
	// publication is the JSON of its row's member of that name, or "" if the target has none.
	publication string
}

// Generation rises each time that the declaration's assets are published anew.
func (d *Declaration) Generation() int {
	if d.Live == nil {
		return packfile.Generation
	}
	return d.Live.revision.Generation
}

// follow makes d the successor of what the last snapshot has of its assets. It reports whether that has the same rows.
// If it does not, the rows of d are observed at now.
//
// A page refuses a row whose publication changes unless its generation rises, and one that loses its publication.
// It knows rows only by their GUIDs, so both rules must hold when an asset moves to another declaration.
func (d *Declaration) follow(last *Snapshot, now int64) (unchanged bool) {
	if before := last.declarationAt(d.Path); before != nil && d.hasSameRows(before) {
		d.Live.revision = before.Live.revision
		d.Live.lastKnownGood = before.Live.lastKnownGood
		return true
	}
	generation := last.latestGenerationOf(d.Assets)
	if d.isCooked() {
		generation++
	} else if len(d.Live.Failure) > 0 {
		d.Live.lastKnownGood = last.goodStatesOf(d.Assets)
	}
	digest, rootID := d.revisionIdentity()
	d.Live.revision = catalog.Revision{
		Generation: generation,
		ObservedAt: now,
		Digest:     digest,
		RootID:     rootID,
		Failure:    d.Live.Failure,
	}
	return false
}

// latestGenerationOf returns a generation that none of some assets has been published beyond.
func (s *Snapshot) latestGenerationOf(assets []pack.Declared) (latest int) {
	for _, asset := range assets {
		generation := s.retired
		if row := s.Row(asset.GUID); row != nil {
			generation = row.Declaration.Generation()
		}
		latest = max(latest, generation)
	}
	return latest
}

// goodStatesOf returns the last good state of each of some assets that has had one.
func (s *Snapshot) goodStatesOf(assets []pack.Declared) map[pack.GUID]goodState {
	states := map[pack.GUID]goodState{}
	copies := map[*Declaration]*Declaration{}
	for _, asset := range assets {
		row := s.Row(asset.GUID)
		if row == nil {
			continue
		}
		owner := row.Declaration
		if good, hasFailed := owner.Live.lastKnownGood[asset.GUID]; hasFailed {
			states[asset.GUID] = good
		} else if owner.isCooked() {
			if copies[owner] == nil {
				copies[owner] = owner.detached()
			}
			states[asset.GUID] = goodState{declaration: copies[owner], body: row.Body.File, publication: row.publication()}
		}
	}
	return states
}

func (r *Row) publication() string {
	text, _ := jsondoc.Generated(r.JSON) // The row is our own.
	if publication := text.Get("publication"); publication.Exists() {
		return publication.JSON()
	}
	return ""
}

func (d *Declaration) hasSameRows(other *Declaration) bool {
	sameFault := func(a, b *pack.Diagnostic) bool { return *a == *b }
	return d.SourcePath == other.SourcePath &&
		d.Fingerprint == other.Fingerprint &&
		d.Inputs.Declaration == other.Inputs.Declaration &&
		d.Inputs.Loader == other.Inputs.Loader &&
		slices.Equal(d.Bodies, other.Bodies) &&
		slices.EqualFunc(d.Live.Failure, other.Live.Failure, sameFault)
}

// detached returns a copy that does not keep the other declarations of its generation in memory.
func (d *Declaration) detached() *Declaration {
	alone := *d
	alone.Live = new(*d.Live)
	return &alone
}

// revisionIdentity prefers a revision that the author wrote. A failure keeps the digest of the last good content.
func (d *Declaration) revisionIdentity() (digest, rootID string) {
	content := cmp.Or(d.Live.lastKnownGood[d.Assets[0].GUID].declaration, d)
	digest = cmp.Or(content.Fingerprint, content.Inputs.Declaration).String()
	rootID = d.SourcePath
	if d.Facts.Revision != "" {
		authored, _ := jsondoc.Generated([]byte(d.Facts.Revision)) // It was parsed before.
		digest = authored.Get("digest").Text()
		rootID = authored.Get("rootId").Text()
	}
	if len(d.Live.Failure) > 0 {
		digest = "failure:" + string(d.Live.Failure.FirstBlocking().Code) + ":produce:" + digest
	}
	return digest, rootID
}

// publish gives the declaration's rows their revision, and the URLs that a dev server answers at.
func (d *Declaration) publish(entries []catalog.Entry) {
	entries[0].Source.Revision = &d.Live.revision
	for i := range entries {
		entry := &entries[i]
		if d.isCooked() {
			entry.Body.File = d.bodyName(d.Outputs[i].Body)
			continue
		}
		good := d.Live.lastKnownGood[entry.GUID]
		entry.LastKnownGood = good.body
		entry.LastPublication = good.publication
		entry.Body = &catalog.Body{File: entry.GUID.String() + pendingSuffix, Entries: []*catalog.Entry{entry}}
		if good.publication != "" {
			entry.Body.File = good.body // Under one generation, a page takes no other URL.
		}
	}
}

// pendingSuffix follows a GUID in the name that stands for its asset's body until that is cooked.
const pendingSuffix = ".pending" + pack.SuffixPack

// bodyName names a cooked body in a dev server's URLs. It never stands for two contents.
func (d *Declaration) bodyName(position int) string {
	// A body of the current target is served with its generation in it.
	if d.Inputs.Target == pack.Current {
		return strconv.Itoa(d.Generation()) + "-" + d.Bodies[position].File
	}
	return d.Bodies[position].File
}

// A PublishedFile is one of a declaration's Files. The zero PublishedFile is none.
type PublishedFile struct {
	Owner    *Declaration
	Position int
}

// Info describes the file as it is stored.
func (f PublishedFile) Info() pack.FileInfo { return f.Owner.Files[f.Position] }

// Open returns the file as it is stored.
func (f PublishedFile) Open() (io.ReadSeekCloser, error) { return f.Owner.Live.Open(f.Info().Name) }

// cookedStates returns the declaration if it is cooked, and otherwise those in which its assets last were.
func (d *Declaration) cookedStates() (states []*Declaration) {
	if d.isCooked() {
		return []*Declaration{d}
	}
	for _, good := range d.Live.lastKnownGood {
		if !slices.Contains(states, good.declaration) {
			states = append(states, good.declaration)
		}
	}
	return states
}

// listFiles adds the declaration's files under the names that a dev server's URLs give them.
func (d *Declaration) listFiles(byName map[string]PublishedFile) {
	for position, file := range d.Files {
		byName[file.Name] = PublishedFile{Owner: d, Position: position}
	}
	for position, body := range d.Bodies {
		file := byName[body.File]
		delete(byName, body.File)
		byName[d.bodyName(position)] = file
	}
}
