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
	// lastKnownGood is the last state that cooked, while the present one is a failure.
	lastKnownGood *Declaration
}

// Generation counts the contents that the declaration has been published with.
func (d *Declaration) Generation() int {
	if d.Live == nil {
		return packfile.Generation
	}
	return d.Live.revision.Generation
}

// follow makes d the successor of before, which was at the same path in the last snapshot, or is nil.
// It reports whether the rows of the two are the same. If they are not, the rows of d are observed at now.
func (d *Declaration) follow(before *Declaration, now int64) (unchanged bool) {
	generation := 1
	if good := before.lastCooked(); good != nil {
		generation = good.Generation()
		if len(d.Live.Failure) > 0 {
			d.Live.lastKnownGood = good.detached()
		} else if !slices.Equal(d.Bodies, good.Bodies) {
			generation++
		}
	}
	if before != nil && d.hasSameRows(before) {
		d.Live.revision = before.Live.revision
		d.Live.revision.Generation = generation
		return true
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

// lastCooked returns the latest state of the declaration that has bodies, or nil. d may be nil.
func (d *Declaration) lastCooked() *Declaration {
	if d == nil || d.isCooked() {
		return d
	}
	return d.Live.lastKnownGood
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
	content := cmp.Or(d.Live.lastKnownGood, d)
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
		entry.Body = &catalog.Body{File: entry.GUID.String() + pendingSuffix, Entries: []*catalog.Entry{entry}}
		if good := d.Live.lastKnownGood; good != nil {
			entry.LastKnownGood = good.bodyNameOf(entry.GUID)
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

// bodyNameOf names the body that holds an asset. It returns "" if the declaration has no such asset.
func (d *Declaration) bodyNameOf(guid pack.GUID) string {
	position := slices.IndexFunc(d.Assets, func(asset pack.Declared) bool { return asset.GUID == guid })
	if position < 0 {
		return ""
	}
	return d.bodyName(d.Outputs[position].Body)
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
